#include "render/font.hpp"

namespace sinew {

std::span<const unsigned char> font_file() {
#include "font.inc"
  return {reinterpret_cast<const unsigned char*>(embedded), sizeof embedded};
}

}  // namespace sinew
