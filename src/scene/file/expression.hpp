#pragma once

#include <functional>
#include <string_view>

#include "scene/formulas.hpp"

namespace sinew::detail {

/// Gives the number that a name stands for, or throws `Error` with the cause.
using NameLookup = std::function<Number(std::string_view)>;

/// Adds an expression such as "30*sin(4*t)" to `formulas`. Throws `Error` with the cause.
Number parse_expression(std::string_view text, Formulas& formulas, const NameLookup& look_up);

/// Whether expressions can use `name` as a name.
bool is_identifier(std::string_view name);

}  // namespace sinew::detail
