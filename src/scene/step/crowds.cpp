// Starts and steers the members of crowds.

#include "scene/stepper.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {

void Stepper::gather_crowds() {
  for (size_t c = 0; c < scene_.crowds.size(); ++c) {
    const CrowdData& data = scene_.crowds[c];
    auto& [crowd, constants] = state_.crowds[c];
    std::vector<double> values;
    for (Index m = 0; m < data.count; ++m) {
      CrowdData::Own own{static_cast<double>(m)};
      const Moment moment{0, state_.slots, own};
      const auto number = [&](Number formula) { return scene_.formulas.evaluate(formula, moment); };
      for (size_t v = 0; v < data.values.size(); ++v)
        values.push_back(own[CrowdData::first_value + v] = number(data.values[v]));
      const Vec3 position = scene_.formulas.evaluate(data.place, moment);
      own[1] = position.x;
      own[2] = position.z;
      crowd.place(m, {position, radians(static_cast<float>(
                                    std::remainder(number(data.heading.value_or(zero)), 360)))});
      for (size_t v = 0; v < data.model.values.size(); ++v)
        crowd.set_value(m, v, static_cast<float>(number(data.model.values[v])));
      crowd.start(m, static_cast<float>(number(data.phase)));
    }
    constants = std::make_shared<std::vector<double>>(std::move(values));
  }
}

void Stepper::move_crowds(const ParallelFor& parallel_for) {
  for (size_t c = 0; c < scene_.crowds.size(); ++c) {
    const CrowdData& data = scene_.crowds[c];
    WorldState::Throng& throng = state_.crowds[c];
    const Vec3 eye = state_.camera < 0
                         ? Vec3{0}
                         : inverse(state_.nodes[data.model.node].world)
                               .point(state_.nodes[state_.camera].world.translation());
    const auto direct = [&](size_t m, float seconds) {
      const CrowdData::Own own = data.own(throng.crowd, *throng.constants, m);
      const auto number = [&](Number formula) {
        return scene_.formulas.evaluate(formula, {now_.time, now_.slots, own});
      };
      const auto own_real = [&](Number formula) { return static_cast<float>(number(formula)); };
      for (size_t v = 0; v < data.model.values.size(); ++v)
        throng.crowd.set_value(m, v, own_real(data.model.values[v]));
      const auto [position, heading] = throng.crowd.stand(m);
      const float scale = own_real(data.scale);
      // One update fewer for every twelve of its own lengths from the camera.
      const float far = state_.camera < 0 ? 0
                                          : glm::distance(position, eye) /
                                                (12 * data.model.character->size * std::abs(scale));
      const double off =
          data.heading ? std::remainder(number(*data.heading) - heading / radians(1), 360) : 0;
      return Crowd::Order{
          own_real(data.model.speed), data.model.travels ? scale : 0,
          damp(0.0F, radians(static_cast<float>(off)), own_real(data.half_life), seconds),
          far < 5 ? 1 + static_cast<uint32_t>(far) : 6};
    };
    throng.crowd.advance(seconds_, std::cref(direct), parallel_for);
  }
}

}  // namespace sinew::detail
