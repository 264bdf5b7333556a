#include <array>

#include "scene/built_in.hpp"

namespace sinew {

std::span<const BuiltInFile> built_in_files() {
  using namespace std::string_view_literals;
  static constexpr auto files = std::to_array<BuiltInFile>({
#include "scenes.inc"
  });
  return files;
}

}  // namespace sinew
