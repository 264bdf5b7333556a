// Stands in for the viewer, in a build that has no window.

#include "apps/commands.hpp"

void sinew::app::view(const ShowOptions& /*options*/, const std::string& /*record*/) {
  throw Error("this build of Sinew has no window");
}
