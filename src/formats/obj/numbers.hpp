#pragma once

#include <filesystem>

namespace sinew::obj {

/// tinyobjloader takes what it can of a number and ignores the rest. This throws `LocatedError` for
/// any number of an OBJ or MTL file that it would not read whole.
void check_numbers(const std::filesystem::path& file);

}  // namespace sinew::obj
