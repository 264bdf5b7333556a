#include "apps/interrupt.hpp"

#include <array>
#include <csignal>
#include <initializer_list>

namespace sinew::app {
namespace {

volatile std::sig_atomic_t noted = 0;

}  // namespace

void defer_interrupts() {
#ifdef _WIN32
  constexpr std::array stopping{SIGINT, SIGTERM, SIGBREAK};
#else
  constexpr std::array stopping{SIGINT, SIGTERM, SIGHUP};
  // These then fail the write that raised them.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
#endif
  for (const int signal : stopping) {
    // One that was ignored, as under nohup, stays ignored.
    if (std::signal(signal, [](int raised) { noted = raised; }) == SIG_IGN)
      std::signal(signal, SIG_IGN);
  }
}

void check_interrupt() {
  if (noted != 0) throw Interrupted{noted};
}

}  // namespace sinew::app
