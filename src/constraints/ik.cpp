#include "sinew/constraints/ik.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/vector_double2.hpp>

#include "math/axes.hpp"
#include "runtime/require.hpp"
#include "sinew/math/repeatable.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

bool finite(Vec3 v) { return std::isfinite(glm::dot(v, v)); }
bool finite(Quat q) { return std::isfinite(glm::dot(q, q)); }

Vec3 across(Vec3 v, Vec3 axis) { return v - axis * glm::dot(v, axis); }

Vec3 any_across(Vec3 axis) { return rotation_between(y_axis, axis) * z_axis; }

Vec3 vector_of(Quat q) { return {q.x, q.y, q.z}; }

/// An angle from -pi to pi, held to a limit, and let go toward pi so that both ends meet at 0.
float restrain(float angle, float max_angle) {
  const float size = std::abs(angle);
  const float kept = std::min(max_angle, 0.85F * pi);
  return std::copysign(
      std::min({size, kept, kept * (pi - size) / (pi - std::max(kept, 2 * pi / 3))}), angle);
}

Quat restrain(Quat turn, float max_angle) {
  // Three terms of its series are never less than a cosine.
  const float half = std::clamp(max_angle, 0.0F, 0.85F * pi) / 2;
  if (std::abs(turn.w) > 1 - half * half * (0.5F - half * half / 24)) return turn;
  const Vec3 axis = normalize_or(turn.w < 0 ? -vector_of(turn) : vector_of(turn), y_axis);
  return axis_angle(axis, restrain(angle_between(no_rotation, turn), max_angle));
}

/// The usual shares, all and half, need no trigonometry.
Quat part_of(Quat turn, float share) {
  if (share == 1) return turn;
  if (share == 0.5F) return glm::normalize(no_rotation + (turn.w < 0 ? -turn : turn));
  return slerp(no_rotation, turn, share);
}

/// No turn where either has no direction.
Quat turn_toward(Vec3 from, Vec3 to) {
  // Unless they are nearly opposite, the vectors need not be normalized first.
  const float lengths = std::sqrt(glm::dot(from, from) * glm::dot(to, to));
  const float along = lengths + glm::dot(from, to);
  if (along > 0.1F * lengths && lengths > 1e-15F && lengths < 1e15F) [[likely]]
    return glm::normalize(Quat{along, glm::cross(from, to)});
  const Vec3 a = normalize_or(from, normalize_or(to, y_axis));
  return rotation_between(a, normalize_or(to, a));
}

/// The turn about the unit vector `axis` that takes one vector to the side of another.
Quat turn_about(Vec3 axis, Vec3 from, Vec3 to) {
  const Vec3 a = glm::cross(axis, from);
  const Vec3 b = glm::cross(axis, to);
  const double cosine = glm::dot(a, b);
  const double sine = glm::dot(glm::cross(a, b), axis);
  const double size = std::sqrt(cosine * cosine + sine * sine);
  if (!(size > 0)) return no_rotation;
  // The tangent of half the angle is either of these ratios, and each is precise on its own side.
  const glm::dvec2 half = glm::normalize(cosine > 0 ? glm::dvec2{size + cosine, sine}
                                                    : glm::dvec2{sine, size - cosine});
  return {static_cast<float>(half.x), axis * static_cast<float>(half.y)};
}

/// The turn about `hinge`, from straight, at which bones of lengths `a` and `b` span `reach`. It is
/// the law of cosines for half the angle.
Quat bend_to_span(Vec3 hinge, double a, double b, double reach) {
  const double sine_squared = std::clamp((a + b - reach) * (a + b + reach) / (4 * a * b), 0.0, 1.0);
  return {static_cast<float>(std::sqrt(1 - sine_squared)),
          hinge * static_cast<float>(std::sqrt(sine_squared))};
}

float soften(float distance, float length, float softness) {
  const float band = length * std::clamp(softness, 0.0F, 1.0F);
  const float into = distance - (length - band);
  if (!(band > 0) || into <= 0) return distance;
  return length - band * static_cast<float>(repeatable::exp(-into / band));
}

/// A limb that is nearly straight bends on the way that it does. One that is quite straight bends
/// toward the pole, or else forward as a knee does. `line` is the way from its top to its end.
[[gnu::noinline]] Vec3 hinge_of_straight_limb(const Poser& poser, size_t top, Vec3 upper, Vec3 line,
                                              float length, const std::optional<Vec3>& pole) {
  Vec3 out = across(across(upper, line), line);
  if (!(glm::length(out) > 2e-6F * length)) {
    const Vec3 hint = pole ? *pole : poser.turn_from_rest(top) * z_axis;
    out = normalize_or(across(across(hint, line), line), any_across(line));
  }
  return glm::normalize(glm::cross(glm::normalize(out), line));
}

/// Holds a joint to its limit. `above` is how what it hangs from is turned from the rest pose.
Quat limited(Quat own, Quat above, const JointLimit& limit) {
  const Quat bend = glm::conjugate(above) * own;
  if (limit.hinge) {
    const Vec3 axis = normalize_or(*limit.hinge, x_axis);
    const float middle = (limit.min_angle + limit.max_angle) / 2;
    const float angle = middle + std::remainder(twist_angle(bend, axis) - middle, 2 * pi);
    return above * axis_angle(axis, std::max(limit.min_angle, std::min(angle, limit.max_angle)));
  }
  const float angle = angle_between(no_rotation, bend);
  return angle > limit.max_angle ? above * part_of(bend, std::max(limit.max_angle, 0.0F) / angle)
                                 : own;
}

/// A chain apart from its skeleton, so that a pass costs only its own joints.
class Chain {
 public:
  Chain(const Poser& poser, const ChainIk& ik) : ik_(ik), count_(ik.joints.size()) {
    for (size_t i = 0; i < count_; ++i) {
      places_[i] = poser.position(ik.joints[i]);
      turns_[i] = poser.turn_from_rest(ik.joints[i]);
    }
    const int parent = poser.skeleton().parents()[ik.joints[0]];
    if (parent != no_parent) base_ = poser.turn_from_rest(static_cast<size_t>(parent));
  }

  void descend() {
    const float close = 1e-5F * glm::distance(places_[0], places_[count_ - 1]);
    bool curled = false;
    for (int pass = 0; pass < ik_.iterations; ++pass) {
      const float before = miss();
      for (size_t i = count_ - 1; i-- > 0;) turn(i, toward_target(i));
      if (miss() <= close) break;
      // A chain that lies on the line through its target has no better way to turn. Curling gives
      // one.
      if (curled || before - miss() > 1e-3F * before || !in_line()) continue;
      curl();
      curled = true;
    }
  }

  /// How joint `i` is turned from the one before it.
  Quat bend(size_t i) const { return glm::conjugate(above(i)) * turns_[i]; }
  Quat base() const { return base_; }

 private:
  float miss() const { return glm::distance(places_[count_ - 1], ik_.target); }
  Quat above(size_t i) const { return i == 0 ? base_ : turns_[i - 1]; }
  std::optional<Vec3> hinge(size_t i) const {
    if (ik_.limits.empty() || !ik_.limits[i].hinge) return std::nullopt;
    return above(i) * normalize_or(*ik_.limits[i].hinge, x_axis);
  }

  Quat toward_target(size_t i) const {
    const Vec3 from = places_[count_ - 1] - places_[i];
    const Vec3 to = ik_.target - places_[i];
    const std::optional<Vec3> axis = hinge(i);
    return axis ? axis_angle(*axis, angle_about(*axis, from, to)) : turn_toward(from, to);
  }

  bool in_line() const {
    const Vec3 line =
        normalize_or(ik_.target - places_[0], normalize_or(places_[1] - places_[0], y_axis));
    float length = 0;
    float aside = 0;
    for (size_t i = 1; i < count_; ++i) {
      length += glm::distance(places_[i - 1], places_[i]);
      aside = std::max(aside, glm::length(across(places_[i] - places_[0], line)));
    }
    return aside < 0.01F * length && glm::distance(places_[0], ik_.target) < 0.999F * length;
  }

  void curl() {
    const Vec3 side = any_across(normalize_or(places_[1] - places_[0], y_axis));
    for (size_t i = 1; i + 1 < count_; ++i) {
      const bool backward = hinge(i) && ik_.limits[i].min_angle + ik_.limits[i].max_angle < 0;
      turn(i, axis_angle(hinge(i).value_or(side), backward ? -0.3F : 0.3F));
    }
  }

  void turn(size_t i, Quat by) {
    if (!ik_.limits.empty())
      by = glm::normalize(limited(by * turns_[i], above(i), ik_.limits[i]) *
                          glm::conjugate(turns_[i]));
    for (size_t k = i; k < count_; ++k) {
      places_[k] = places_[i] + by * (places_[k] - places_[i]);
      turns_[k] = glm::normalize(by * turns_[k]);
    }
  }

  const ChainIk& ik_;
  size_t count_;
  std::array<Vec3, max_chain_length> places_{};
  std::array<Quat, max_chain_length> turns_{};
  Quat base_ = no_rotation;
};

void turn_wrist(Poser& poser, const Hold& hold, float weight) {
  const Wrist& wrist = hold.wrist;
  const size_t forearm = hold.joints[1];
  const size_t hand = hold.joints[2];
  const Vec3 elbow = poser.position(forearm);
  const Vec3 bone = poser.position(hand) - elbow;
  const Vec3 axis = normalize_or(bone, y_axis);
  // A turn from the rest pose on the forearm, as a twist about the forearm and then a bend.
  const Quat neutral = poser.turn_from_rest(forearm) * glm::conjugate(poser.turn_from_rest(hand)) *
                       poser.rotation(hand);
  const auto split = [&](Quat rotation) {
    const Quat turn = rotation * glm::conjugate(neutral);
    const float twist = twist_angle(turn, axis);
    return std::pair(twist, turn * axis_angle(axis, -twist));
  };
  const auto [own_twist, own_bend] = split(poser.rotation(hand));
  const auto [twist, bend] =
      split(glm::normalize(hold.target.rotation) * glm::conjugate(hold.in_hand.rotation));
  // Bent right back, a hand has no twist to read.
  const float legible = std::min(4 * (1 - angle_between(no_rotation, bend) / pi), 1.0F);
  const float new_twist = glm::mix(own_twist, legible * restrain(twist, wrist.max_twist), weight);
  const Quat goal = slerp(own_bend, restrain(bend, wrist.max_bend), weight) *
                    axis_angle(axis, new_twist) * neutral;

  const float added = new_twist - own_twist;
  const float share = std::clamp(wrist.forearm_share, 0.0F, 1.0F);
  poser.turn(std::array{forearm, hand}, axis_angle(axis, added * share));
  std::array<Quat, max_chain_length> rotations{};
  require(wrist.twist_joints.size() <= rotations.size(), "there are too many twist joints");
  for (size_t i = 0; i < wrist.twist_joints.size(); ++i)
    rotations[i] = poser.rotation(wrist.twist_joints[i]);
  for (size_t i = 0; i < wrist.twist_joints.size(); ++i) {
    const size_t joint = wrist.twist_joints[i];
    const float along =
        glm::dot(poser.position(joint) - elbow, axis) / std::max(glm::length(bone), 1e-9F);
    const Quat turned =
        axis_angle(axis, added * (1 - share) * std::clamp(along, 0.0F, 1.0F)) * rotations[i];
    solve(poser, CopyTransform{.joint = joint, .rotation = turned});
  }
  solve(poser, CopyTransform{.joint = hand, .rotation = goal});
}

}  // namespace

// Small calls pass vectors through memory, which takes longer than the arithmetic.
[[gnu::flatten]] void solve(Poser& poser, const TwoBoneIk& ik) {
  const auto [top, middle, end] = ik.joints;
  const Vec3 root = poser.position(top);
  const Vec3 upper = poser.position(middle) - root;
  const Vec3 lower = poser.position(end) - poser.position(middle);
  if (!(ik.weight > 0) || !finite(ik.target)) return;
  const float weight = std::min(ik.weight, 1.0F);
  const float a = glm::length(upper);
  const float b = glm::length(lower);
  const Vec3 goal = ik.target - root;
  const Vec3 line = normalize_or_else(upper + lower, [&] { return normalize_or(upper, y_axis); });
  const std::optional<Vec3> pole =
      ik.pole && finite(*ik.pole) ? std::optional(*ik.pole - root) : std::nullopt;

  // A clearly bent limb gives its hinge, and the turn that would straighten it, in a few steps.
  const Vec3 normal = glm::cross(upper, lower);
  const float area = glm::length(normal);
  const bool bent = area > 0.02F * a * b;
  const Vec3 hinge =
      bent ? normal / area : hinge_of_straight_limb(poser, top, upper, line, a + b, pole);
  Quat bend = no_rotation;
  if (a > 1e-6F * b && b > 1e-6F * a) {
    const float reach =
        glm::mix(glm::length(upper + lower),
                 std::min(soften(glm::length(goal), a + b, ik.softness), a + b), weight);
    bend = bend_to_span(hinge, a, b, reach) *
           (bent ? turn_toward(lower, upper) : turn_about(hinge, lower, upper));
  }

  const Quat swing = part_of(turn_toward(line, goal), weight);
  const Vec3 aim = swing * line;
  Quat turn = swing * turn_toward(upper + bend * lower, line);
  // A pole on the line says nothing, and one near it only a little.
  if (pole && glm::length(across(*pole, aim)) > 1e-4F * glm::length(*pole))
    turn = part_of(turn_about(aim, swing * glm::cross(line, hinge), *pole), weight) * turn;
  poser.turn_limb(ik.joints, bend, turn);

  // Under uneven scale, a bone does not end up quite where its turn takes a vector.
  const Vec3 reached = poser.position(end) - root;
  if (glm::length(glm::cross(reached, aim)) > 1e-5F * (a + b))
    poser.turn(ik.joints, turn_toward(reached, aim));
}

void solve(Poser& poser, const Hold& hold) {
  if (!(hold.weight > 0) || !finite(hold.target.translation) || !finite(hold.target.rotation))
    return;
  const float weight = std::min(hold.weight, 1.0F);
  const size_t hand = hold.joints[2];
  const auto reach = [&] { return poser.rotation(hand) * hold.in_hand.translation; };
  const Vec3 goal = glm::mix(poser.position(hand) + reach(), hold.target.translation, weight);
  const auto bring = [&](float softness) {
    solve(poser, TwoBoneIk{hold.joints, goal - reach(), {}, softness});
  };
  if (hold.pole)
    solve(poser, TwoBoneIk{hold.joints, hold.target.translation - reach(), hold.pole, 0, weight});
  bring(0);
  turn_wrist(poser, hold, weight);
  // The hand turns with the forearm, which moves the held point again, by less each time.
  for (int pass = 0; pass < 4; ++pass) bring(hold.softness * weight);
}

[[gnu::flatten]] void solve(Poser& poser, const LookAt& look) {
  if (look.joints.empty() || !(look.weight > 0) || !finite(look.target)) return;
  const size_t eye = look.joints.back();
  require(eye < poser.skeleton().size(), "the skeleton has no such joint");
  const Vec3 own_forward = glm::conjugate(poser.skeleton().rest_in_model(eye).rotation) *
                           normalize_or(look.forward, z_axis);
  const auto forward = [&] { return Axes(poser.matrix(eye)).vector(own_forward); };
  const Vec3 start = forward();
  // The eye moves as the joints under it turn, so the goal is worked out afresh for each.
  for (size_t i = 0; i < look.joints.size(); ++i) {
    const Quat wanted =
        restrain(turn_toward(start, look.target - poser.position(eye)), look.max_turn);
    const Vec3 goal = part_of(wanted, std::min(look.weight, 1.0F)) * start;
    poser.turn(look.joints.subspan(i), part_of(turn_toward(i == 0 ? start : forward(), goal),
                                               1 / static_cast<float>(look.joints.size() - i)));
  }
}

void solve(Poser& poser, const ChainIk& ik) {
  require(ik.joints.size() >= 2 && ik.joints.size() <= max_chain_length,
          "a chain has 2 to 64 joints");
  require(ik.limits.empty() || ik.limits.size() + 1 == ik.joints.size(),
          "a chain needs a limit for each joint but the last");
  if (!(ik.weight > 0) || !finite(ik.target)) return;
  const Chain before(poser, ik);
  Chain after = before;
  after.descend();
  Quat turn = before.base();
  for (size_t i = 0; i + 1 < ik.joints.size(); ++i) {
    turn = turn * slerp(before.bend(i), after.bend(i), std::min(ik.weight, 1.0F));
    poser.turn(ik.joints.subspan(i), turn * glm::conjugate(poser.turn_from_rest(ik.joints[i])));
  }
}

void solve(Poser& poser, const CopyTransform& copy) {
  if (!(copy.weight > 0)) return;
  const float weight = std::min(copy.weight, 1.0F);
  if (copy.position && finite(*copy.position))
    poser.shift(copy.joint, (*copy.position - poser.position(copy.joint)) * weight);
  if (copy.rotation && finite(*copy.rotation)) {
    const Quat turn = glm::normalize(*copy.rotation) * glm::conjugate(poser.rotation(copy.joint));
    poser.turn(std::array{copy.joint}, part_of(turn, weight));
  }
}

}  // namespace sinew
