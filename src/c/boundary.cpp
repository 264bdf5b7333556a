#include "c/boundary.hpp"

namespace sinew::c {

ParallelFor from_c(SinewParallelFor parallel_for, void* user) {
  if (parallel_for == nullptr) return {};
  return [=](size_t count, const std::function<void(size_t)>& work) {
    struct Job {
      const std::function<void(size_t)>& work;
      std::mutex mutex;
      std::exception_ptr fault;
      size_t done = 0;
    } job{work};
    const SinewWork one = [](void* shared, size_t index) {
      Job& own_job = *static_cast<Job*>(shared);
      std::exception_ptr fault;
      try {
        own_job.work(index);
      } catch (...) {
        fault = std::current_exception();
      }
      const std::lock_guard lock(own_job.mutex);
      ++own_job.done;
      if (!own_job.fault) own_job.fault = fault;
    };
    parallel_for(user, count, one, &job);
    if (job.fault) std::rethrow_exception(job.fault);
    if (job.done != count) throw CallbackFailed{};
  };
}

Quat rotation_from_c(const float* xyzw) {
  const Quat rotation{xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
  require(std::isfinite(glm::length(rotation)), "a rotation is not finite");
  return glm::length(rotation) > 0 ? glm::normalize(rotation) : no_rotation;
}

WorldTransform from_c(const SinewPlacement& placement) {
  const WorldPoint position = from_c(placement.position);
  const Vec3 scale = from_c(placement.scale);
  require(std::isfinite(glm::length(position) + glm::length(scale)), "a placement is not finite");
  return {position, rotation_from_c(placement.rotation), scale == Vec3{0} ? Vec3{1} : scale};
}

Snapshot& thread_snapshot() {
  thread_local Snapshot snapshot;
  return snapshot;
}

}  // namespace sinew::c
