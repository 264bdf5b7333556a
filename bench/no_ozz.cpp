#include "workload.hpp"

namespace sinew::bench {

std::unique_ptr<Contender> make_ozz(const Workload& /*workload*/, size_t /*characters*/) {
  return nullptr;
}

}  // namespace sinew::bench
