// Finds a ledge with the world's rays and sweeps, and the traversal that suits it.

#include "locomotion/warping/ledge.hpp"

#include "locomotion/steering/steering.hpp"
#include "locomotion/warping/action.hpp"

namespace sinew::detail {
namespace {

/// A ledge is met within this cosine of head on, and the normal of its top has at least this Y.
constexpr float min_approach = 0.57F, min_top_normal = 0.85F;
// These are shares of the character's height.
/// The highest ledge, the deepest that one is measured, and the furthest drop beyond it.
constexpr float max_ledge_height = 1.3F, max_ledge_depth = 2, max_ledge_drop = 1.3F;
/// Its top is looked for this far behind its front, and followed in steps of this.
constexpr float top_inset = 0.005F, top_stride = 0.07F;
/// A vaulting body needs this much room over the top, and crosses at most this much of it.
constexpr float vault_headroom = 0.55F, max_vault_depth = 0.4F;
/// It is narrower than the capsule by this factor, and so fits wherever that has just been.
constexpr float crossing_radius = 0.8F;
/// A ledge is crossed at least this many radii from a wall at its side.
constexpr float side_room = 1.6F;
/// Any vault and any step up can be bent to these heights, and each to this many times its own.
constexpr float any_vault_height = 0.64F, any_step_height = 0.5F, max_height_stretch = 1.45F,
                min_height_stretch = 0.65F;
/// The approach can be longer by the first of these and that share of itself, and shorter by the
/// second or by the third share of itself.
constexpr float longer_approach = 0.1F, shorter_approach = 0.33F, max_approach_squeeze = 0.4F;
/// A clip is entered at least these seconds before it touches the top.
constexpr float min_approach_seconds = 0.3F, entry_step = 1.0F / 30;
/// What it costs to choose a borrowed clip, and one that is a leg a second too fast or slow, in
/// legs of error in the approach.
constexpr float borrowed_traversal_cost = 1.5F, entry_speed_cost = 0.06F;
/// From a stand, each second of the clip that is skipped costs this.
constexpr float skipping_cost = 2;

WorldCapsule upright(const WorldPoint& ground, float from, float to, float radius) {
  return {ground + WorldPoint{0, from + radius, 0},
          ground + WorldPoint{0, std::max(to - radius, from + radius), 0}, radius};
}

class LedgeSurvey {
 public:
  LedgeSurvey(const CapsuleSettings& capsule, const CollisionWorld& world, const WorldPoint& from)
      : capsule_(capsule), world_(world), from_(from), tall_(capsule.height) {}

  std::optional<Ledge> measure(Vec3 way, float reach) {
    const float thin = capsule_.radius / 2;
    const std::optional<WorldHit> front =
        world_.sweep(upright(from_, 0.8F * capsule_.step_height, 0.6F * tall_, thin), way * reach);
    if (!front) return std::nullopt;
    ledge_.normal = normalize_or(horizontal(front->normal), way);
    const float facing = -glm::dot(ledge_.normal, way);
    if (!(facing > min_approach)) return std::nullopt;
    ledge_.edge =
        from_ + WorldPoint{way * (glm::dot(Vec3{from_ - front->point}, ledge_.normal) / facing)};

    const auto top = ground_at(top_inset * tall_, max_ledge_height * tall_, 0);
    if (!top || !(top->normal.y > min_top_normal)) return std::nullopt;
    ledge_.edge.y = top->point.y;
    ledge_.height = static_cast<float>(top->point.y - from_.y);
    ledge_.body = top->body;
    // A stair has another at its foot.
    if (!(ledge_.height > capsule_.step_height) || ground_at(-thin, 0, capsule_.step_height))
      return std::nullopt;
    keep_from_side_walls();
    measure_depth();
    measure_room();
    return ledge_;
  }

 private:
  WorldPoint past_front(float distance) const {
    return ledge_.edge - WorldPoint{ledge_.normal * distance};
  }
  std::optional<WorldHit> ground_at(float distance, float above, float below) const {
    return world_.ray(past_front(distance) + WorldPoint{0, above, 0}, -y_axis * (above + below));
  }
  /// Returns how far across the ledge a capsule gets, of a distance.
  float free_run(const WorldCapsule& shape, float distance) const {
    const std::optional<WorldHit> hit = world_.sweep(shape, -ledge_.normal * distance);
    return hit ? hit->fraction * distance : distance;
  }

  void keep_from_side_walls() {
    for (const float side : {-1.0F, 1.0F}) {
      const Vec3 way = glm::cross(y_axis, ledge_.normal) * (side * side_room * capsule_.radius);
      if (const auto wall = world_.ray(ledge_.edge + WorldPoint{0, capsule_.step_height, 0}, way))
        ledge_.edge -= WorldPoint{way * (1 - wall->fraction)};
    }
  }

  void measure_depth() {
    const float range = capsule_.step_height / 2;
    float stride = top_stride * tall_;
    const auto advances = [&] {
      const bool is_top = ground_at(ledge_.depth + stride, range, range).has_value();
      ledge_.depth += is_top ? stride : 0;
      return is_top;
    };
    while (ledge_.depth < max_ledge_depth * tall_ && advances()) {
    }
    for (int halving = 0; halving < 5; ++halving) {
      stride /= 2;
      advances();
    }
    ledge_.depth += stride / 2;
  }

  void measure_room() {
    const float radius = capsule_.radius;
    const float clear = 1.2F * radius;
    const WorldPoint before = past_front(-clear);
    const WorldPoint on_top = past_front(std::min(ledge_.depth / 2, radius));
    if (!world_.ray(on_top + WorldPoint{0, capsule_.step_height / 2, 0},
                    y_axis * (tall_ - capsule_.step_height / 2)))
      ledge_.room_on_top =
          std::max(free_run(shape_of(capsule_, before), ledge_.depth + clear) - clear, 0.0F);
    const auto beyond =
        ground_at(ledge_.depth + clear, capsule_.step_height / 2, max_ledge_drop * tall_);
    if (!beyond || !(ledge_.edge.y - beyond->point.y > capsule_.step_height / 2)) return;
    ledge_.drop = static_cast<float>(ledge_.edge.y - beyond->point.y);
    const float across = ledge_.depth + 2 * clear;
    // A fence that is met at its end is still there where the vault would come down.
    const WorldCapsule landing = crossing_shape(capsule_, past_front(ledge_.depth + clear));
    if (free_run(crossing_shape(capsule_, before), across) == across &&
        !world_.sweep(landing, -y_axis * std::max(*ledge_.drop - capsule_.step_height, 0.0F)))
      ledge_.room_beyond =
          clear + free_run(shape_of(capsule_, beyond->point), max_ledge_depth * tall_);
  }

  const CapsuleSettings& capsule_;
  const CollisionWorld& world_;
  WorldPoint from_;
  float tall_;
  Ledge ledge_;
};

const CapsuleSettings& standing(const Walker& walker) {
  return walker.kind.kit->stances[0].capsule;
}

/// Returns whether a ledge has the height, the depth and the room for a traversal.
bool has_shape_for(const Walker& walker, const Traversal& traversal, const Ledge& ledge) {
  const CapsuleSettings& capsule = standing(walker);
  const float scale = walker.state.scale;
  const float height = ledge.height / scale;
  const float usual = traversal.ends_on_top ? any_step_height : any_vault_height;
  if (height < std::min(min_height_stretch * traversal.height, capsule.step_height) ||
      height > std::max(max_height_stretch * traversal.height, usual * capsule.height))
    return false;
  const float beyond = glm::dot(traversal.landing.at, traversal.across) - traversal.front;
  if (traversal.ends_on_top) {
    float farthest = 0;
    for (const std::array<Vec3, 2>& sole : traversal.frames.back().soles)
      farthest = std::max(farthest, glm::dot(sole[1], traversal.across) - traversal.front);
    return ledge.room_on_top / scale > std::min(farthest, max_vault_depth * capsule.height);
  }
  return ledge.depth / scale < max_vault_depth * capsule.height &&
         ledge.room_beyond / scale > std::max(beyond / 2, 1.25F * capsule.radius);
}

}  // namespace

WorldCapsule crossing_shape(const CapsuleSettings& capsule, const WorldPoint& top) {
  return upright(top, capsule.step_height / 4, vault_headroom * capsule.height,
                 crossing_radius * capsule.radius);
}

std::optional<Ledge> measure_ledge(const Walker& walker, const CollisionWorld& world,
                                   const WorldPoint& from, Vec3 way, float reach) {
  return LedgeSurvey(walker.in_world(standing(walker)), world, from).measure(way, reach);
}

std::optional<LedgeFit> fit_to_ledge(const Walker& walker, const Traversal& traversal,
                                     const Ledge& ledge, const WorldPoint& from, bool insists) {
  if (!has_shape_for(walker, traversal, ledge)) return std::nullopt;
  const auto& [data, state, actor, kind] = walker;
  const Action action{.move = traversal.move, .weights = {1}};
  const ActionPath path(walker, action);
  const float tall = standing(walker).height;
  const float distance = glm::dot(Vec3{from - ledge.edge}, ledge.normal) / state.scale;
  const float speed = -glm::dot(state.steering.velocity, ledge.normal);
  const float latest =
      std::min((traversal.take_off.seconds.from + traversal.take_off.seconds.to) / 2,
               traversal.touch.seconds.from - min_approach_seconds);
  std::optional<LedgeFit> best;
  for (int step = 0; step == 0 || static_cast<float>(step) * entry_step <= latest; ++step) {
    const float time = static_cast<float>(step) * entry_step;
    const float own = traversal.front - glm::dot(path.at(time).translation, traversal.across);
    const float error = distance - own;
    if (error < -std::max(max_approach_squeeze * own, shorter_approach * tall) ||
        error > (own + tall) * (insists ? 1 : longer_approach))
      continue;
    const float own_speed =
        glm::length(path.between(time, time + entry_step).translation) / entry_step;
    const float cost = (std::abs(error) + entry_speed_cost * std::abs(own_speed - speed) +
                        std::abs(ledge.height / state.scale - traversal.height)) /
                           data.body.leg +
                       skipping_cost * time * saturate(1 - speed / data.body.leg) +
                       (traversal.borrowed ? borrowed_traversal_cost : 0);
    if (!best || cost < best->cost) best = {time, cost};
  }
  return best;
}

float traversal_reach(const Walker& walker) {
  float farthest = 0;
  for (const Traversal& traversal : walker.kind.traversals)
    farthest = std::max(farthest, traversal.front);
  return (farthest + standing(walker).height) * (1 + longer_approach) * walker.state.scale;
}

std::optional<Ledge> find_ledge(const Walker& walker, const CollisionWorld& world, Vec3 direction) {
  const WorldPoint& from = walker.state.capsule.position;
  const Vec3 way = normalize_or(horizontal(finite_or_zero(direction)),
                                direction_of(walker.state.steering.heading.value));
  std::optional<Ledge> ledge = measure_ledge(walker, world, from, way, traversal_reach(walker));
  if (!ledge) return std::nullopt;
  float lowest = HUGE_VALF;
  for (const Traversal& traversal : walker.kind.traversals) {
    const std::optional<LedgeFit> fit = fit_to_ledge(walker, traversal, *ledge, from, false);
    if (!fit || fit->cost >= lowest) continue;
    lowest = fit->cost;
    ledge->move = traversal.move;
  }
  return ledge;
}

}  // namespace sinew::detail
