#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace sinew::test {

/// A parser, and what is done with its result.
struct FuzzTarget {
  std::string name;
  /// Valid inputs.
  std::function<std::vector<std::string>()> seeds;
  /// Whether the input was accepted. Any exception is a fault.
  std::function<bool(std::string_view)> run;
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace sinew::test
