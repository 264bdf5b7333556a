#pragma once

#include <string_view>

#include "sinew/export.hpp"

namespace SINEW_EXPORT sinew {

/// Returns the version of the library that is linked, such as "0.1.0".
std::string_view version();

}  // namespace sinew
