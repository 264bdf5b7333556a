#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace sinew::detail {

/// Which of a scene's expressions have come out as NaN. It is no part of a world's state, and any
/// thread may use it.
class NanLog {
 public:
  explicit NanLog(size_t expressions) : marks_(expressions) {}

  void note(size_t expression, double time) {
    Mark& mark = marks_[expression];
    if (mark.seen.load() || mark.seen.exchange(true)) return;
    mark.time = time;
    mark.untold = true;
    any_untold_ = true;
  }

  /// Calls `tell(expression, time)` for each that it has not been called for.
  template <class Tell>
  void take(Tell tell) {
    if (!any_untold_.exchange(false)) return;
    for (size_t e = 0; e < marks_.size(); ++e) {
      if (marks_[e].untold.exchange(false)) tell(e, marks_[e].time);
    }
  }

 private:
  struct Mark {
    std::atomic<bool> seen = false;
    std::atomic<bool> untold = false;
    double time = 0;
  };
  std::vector<Mark> marks_;
  std::atomic<bool> any_untold_ = false;
};

}  // namespace sinew::detail
