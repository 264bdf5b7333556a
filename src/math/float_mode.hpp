#pragma once

#include <cstdint>

namespace sinew::detail {

/// While one of these lives, its thread rounds to nearest and keeps denormal numbers. A program
/// that is linked with `-ffast-math` flushes those to zero on all its threads, which would change
/// bits.
class StandardFloats {
 public:
  StandardFloats() : hosts_(take_over()) {}
  ~StandardFloats() {
    if (hosts_ != 0) give_back(hosts_);
  }
  StandardFloats(const StandardFloats&) = delete;
  StandardFloats& operator=(const StandardFloats&) = delete;

 private:
  /// They are not inline, so no arithmetic is moved across them.
  static uint32_t take_over();
  static void give_back(uint32_t bits);

  /// The bits of the control register that were cleared.
  uint32_t hosts_;
};

}  // namespace sinew::detail
