#include "apps/progress.hpp"

#include <cstdio>

#include <fmt/format.h>

#include "apps/platform.hpp"
#include "runtime/text.hpp"

namespace sinew::app {

Progress::Progress(std::string what, int total, std::chrono::seconds patience)
    : what_(one_line(std::move(what))),
      total_(total),
      terminal_(errors_go_to_a_terminal()),
      patience_(patience) {}

Progress::~Progress() {
  if (terminal_ && shown_) std::fputc('\n', stderr);
}

void Progress::step() {
  ++done_;
  if (!terminal_ && 10 * done_ / total_ == 10 * (done_ - 1) / total_) return;
  constexpr int width = 30;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  if (spent < patience_) return;
  shown_ = true;
  const std::string bar(static_cast<size_t>(width * done_ / total_), '#');
  const std::string line = fmt::format("{} [{:.<{}}] {}/{}, {:.0f} s left", what_, bar, width,
                                       done_, total_, spent.count() / done_ * (total_ - done_));
  // A closed standard error is no reason to lose the render.
  std::fputs((terminal_ ? "\r" + line + "\x1b[K" : line + "\n").c_str(), stderr);
}

}  // namespace sinew::app
