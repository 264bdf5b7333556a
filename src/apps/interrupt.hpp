#pragma once

/// Turns Ctrl-C and its kin into an exception, so that unfinished output is cleaned up.
namespace sinew::app {

struct Interrupted {
  int signal;
};

/// From now on those signals are only noted, and a closed pipe is an error of the write.
void defer_interrupts();

/// Throws `Interrupted` if one was noted.
void check_interrupt();

}  // namespace sinew::app
