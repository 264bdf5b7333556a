#include "scene/built_in.hpp"

namespace sinew {

std::span<const BuiltInFile> built_in_files() {
#include "scenes.inc"
  return embedded;
}

}  // namespace sinew
