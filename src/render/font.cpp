#include "render/font.hpp"

#include <string_view>

namespace sinew {

std::span<const unsigned char> font_file() {
  using namespace std::string_view_literals;
  static constexpr std::string_view bytes =
#include "font.inc"
      ;
  return {reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()};
}

}  // namespace sinew
