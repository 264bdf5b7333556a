// Stands in for `render`, in a build that has no renderer.

#include "apps/commands.hpp"

std::string sinew::app::describe_driver() { return "this build of Sinew has no renderer"; }

void sinew::app::render(const RenderOptions& /*options*/) { throw Error(describe_driver()); }
