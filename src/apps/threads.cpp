#include "apps/threads.hpp"

#ifndef SINEW_HEADERS_ONLY
#include <optional>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#endif

namespace sinew::app {

const ParallelFor& threads() {
  static const ParallelFor all{
#ifndef SINEW_HEADERS_ONLY
      [](size_t count, const std::function<void(size_t)>& work) {
        tbb::parallel_for(size_t{0}, count, work);
      }
#endif
  };
  return all;
}

void limit_threads([[maybe_unused]] size_t count) {
#ifndef SINEW_HEADERS_ONLY
  static std::optional<tbb::global_control> limit;
  limit.reset();
  if (count > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, count);
#endif
}

}  // namespace sinew::app
