#include "sinew/math/curve.hpp"

#include "math/lanes/functions-inl.hpp"

namespace sinew {

float decay(float half_life, float seconds) { return lanes::one::decay(half_life, seconds); }

void Damped::follow(float goal, float half_life, float seconds) {
  const auto [next, next_rate] = half_life <= 0
                                     ? lanes::one::Spring{goal, 0}
                                     : lanes::one::follow({value, rate}, goal, half_life, seconds);
  *this = {next, next_rate};
}

}  // namespace sinew
