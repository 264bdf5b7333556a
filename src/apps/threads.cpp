#include "apps/threads.hpp"

#ifndef __EMSCRIPTEN__
#include <optional>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#endif

namespace sinew::app {

const ParallelFor& threads() {
  static const ParallelFor all{
#ifndef __EMSCRIPTEN__
      [](size_t count, const std::function<void(size_t)>& work) {
        tbb::parallel_for(size_t{0}, count, work);
      }
#endif
  };
  return all;
}

void limit_threads([[maybe_unused]] size_t count) {
#ifndef __EMSCRIPTEN__
  static std::optional<tbb::global_control> limit;
  limit.reset();
  if (count > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, count);
#endif
}

}  // namespace sinew::app
