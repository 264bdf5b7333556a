#include "actor/ragdoll/stage.hpp"

#include "actor/ragdoll/posing.hpp"
#include "actor/stages.hpp"
#include "physics/casts.hpp"

namespace sinew::detail {
namespace {

/// The host's ground, or else a floor, as a world.
class GroundWorld final : public CollisionWorld {
 public:
  GroundWorld() = default;
  GroundWorld(const Grounds& grounds, size_t actor, double floor)
      : grounds_(grounds), actor_(actor), floor_(floor) {}

  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override {
    return sweep({from, from}, offset);
  }
  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override {
    const WorldPoint end = (capsule.a + capsule.b) / 2.0 + WorldPoint{offset};
    GroundProbe probe{actor_, end, {floor_}};
    if (grounds_.many != nullptr)
      (*grounds_.many)({&probe, 1});
    else if (grounds_.one != nullptr)
      probe.ground = (*grounds_.one)(end);
    const WorldGround& own = probe.ground;
    return cast(capsule, offset,
                ColliderList::Plane{{end.x, own.height, end.z}, normalize_or(own.normal, y_axis)});
  }
  double top_within(const WorldPoint& /*min*/, const WorldPoint& /*max*/) const override {
    return grounds_.one != nullptr || grounds_.many != nullptr ? HUGE_VAL : floor_;
  }

 private:
  Grounds grounds_;
  size_t actor_ = 0;
  double floor_ = 0;
};

void solve_in_groups(const RagdollRig& rig, std::span<const RagdollJob> jobs, int substeps) {
  while (!jobs.empty()) {
    const size_t width = group_width(jobs.size());
    const size_t count = std::min(width, jobs.size());
    (width == 1 ? solve_one_ragdoll : vector_ragdoll_solver(width))(rig, jobs.first(count),
                                                                    substeps);
    jobs = jobs.subspan(count);
  }
}

}  // namespace

void RagdollGrouper::add(ActorState& actor, size_t index) {
  const RagdollPhase phase = actor.ragdoll_status.phase;
  const GroundWorld ground(grounds_, index, actor.ragdoll().floor);
  // In a step of no length, a pose that was taken must still show the ragdoll.
  if ((actor.seconds > 0 || !(actor.ragdoll_status.is_down() || actor.pose.is_held())) &&
      (phase != RagdollPhase::resting || !rest_on(actor, world_ != nullptr ? *world_ : ground))) {
    if (members_.size() > 0 && &members_.all()[0].actor->data() != &actor.data()) flush();
    members_.push_back({&actor, index});
    if (members_.size() == max_lanes) flush();
    return;
  }
  if (actor.ragdoll_status.is_down() && !actor.pose.is_held())
    show_fallen(actor, lay_limp_pose(actor));
  if (then_ != nullptr) (*then_)(index);
}

void RagdollGrouper::flush() {
  using enum RagdollPhase;
  const std::span<const Member> members = members_.all();
  if (members.empty()) return;
  const ActorData& data = members[0].actor->data();
  LaneList<BasePose> bases;
  LaneList<RagdollTurn> turns;
  std::array<GroundWorld, max_lanes> grounds;
  for (size_t m = 0; m < members.size(); ++m) {
    ActorState& actor = *members[m].actor;
    RagdollState& own = actor.ragdoll();
    const RagdollPhase phase = actor.ragdoll_status.phase;
    take_pose(actor);
    own.time += actor.seconds;
    grounds[m] = {grounds_, members[m].index, own.floor};
    bases.push_back({});
    RagdollForces forces = (phase == flinching ? prepare_flinch
                            : phase == rising  ? prepare_rising
                                               : prepare_fall)(actor, bases.all()[m]);
    forces.seconds = std::clamp(actor.seconds, min_ragdoll_seconds, max_ragdoll_seconds);
    const CollisionWorld* const world = world_ != nullptr ? world_ : &grounds[m];
    turns.push_back({{data.ragdoll->rig, own.physics, own.limbs},
                     forces,
                     phase == flinching ? nullptr : world});
  }
  step_ragdolls(turns.all(), solve_in_groups);
  for (size_t m = 0; m < members.size(); ++m) {
    ActorState& actor = *members[m].actor;
    const BasePose& base = bases.all()[m];
    switch (actor.ragdoll_status.phase) {
      case flinching: finish_flinch(actor, base); break;
      case rising: finish_rising(actor, base); break;
      default: finish_fall(actor, *turns.all()[m].world, base);
    }
    if (then_ != nullptr) (*then_)(members[m].index);
  }
  members_.clear();
}

}  // namespace sinew::detail
