#pragma once

#include "apps/json.hpp"

namespace sinew::app {

/// Answers a request about a visitor's library of clips, which a Web Worker does so that the page
/// never waits. web/src/worker.ts is the other side. Progress goes to standard output, as a share
/// from 0 to 1 on each line.
Json work_on_library(const Json& request);

}  // namespace sinew::app
