#include "sinew/locomotion/locomotion.hpp"

#include "actor/stages.hpp"
#include "locomotion/events.hpp"
#include "locomotion/fallen.hpp"
#include "locomotion/moving_ground.hpp"
#include "locomotion/playback.hpp"
#include "locomotion/remote.hpp"
#include "locomotion/settings.hpp"
#include "locomotion/step.hpp"
#include "locomotion/warping/ledge.hpp"
#include "locomotion/warping/warp.hpp"
#include "math/float_mode.hpp"
#include "runtime/inside.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

using detail::parts_of;

bool is_possible(const detail::ActionState& state, const detail::WalkerKind& kind,
                 const ActorDescription& actor) {
  const auto is_action = [&](MoveId move) {
    return move < actor.repertoire().move_count() && actor.repertoire().layer_of(move) == 0;
  };
  const auto has_joint = [&](const WarpTarget& target) {
    return !target.joint || *target.joint < actor.character().skeleton.size();
  };
  const auto& [request, action, motion] = state;
  if (request && !(is_action(request->move) && request->target_count <= max_warp_targets &&
                   std::all_of(request->targets.begin(), request->targets.end(), has_joint)))
    return false;
  if (!action) return true;
  const std::optional<detail::Warp>& warp = action->warp;
  return is_action(action->move) && std::isfinite(action->time + action->began) &&
         (!warp || (warp->bend_count <= warp->bends.size() &&
                    (!warp->obstacle || kind.traversal(action->move) != nullptr)));
}

}  // namespace

detail::Walker detail::parts_of(Locomotion& walker) {
  const WalkerKind& kind = data_of(walker.description());
  return {kind.kit->stances[state_of(walker).stance.present], state_of(walker), walker.actor(),
          kind};
}

Locomotion::Locomotion(LocomotionDescription description, const WorldTransform& placement)
    : description_(std::move(description)),
      actor_(description_.actor(), placement),
      state_(detail::LocomotionState{}) {
  state_->grounding.feet.resize(description_.leg_count());
  state_->events.list.resize(description_.leg_count() + detail::max_other_events);
  for (const detail::LocomotionData& stance : data_of(description_).kit->stances)
    state_->stance.settings.push_back(stance.settings);
  teleport(placement);
  actor_.animator().set_direct(0, {.weight = 1});
  actor_.animate(0);
}

Locomotion::Locomotion(const Locomotion& other) = default;
Locomotion::Locomotion(Locomotion&& other) noexcept = default;
Locomotion& Locomotion::operator=(const Locomotion& other) = default;
Locomotion& Locomotion::operator=(Locomotion&& other) noexcept = default;
Locomotion::~Locomotion() = default;

void Locomotion::step(const LocomotionInput& input, const CollisionWorld& world, float seconds) {
  animate(input, world, seconds);
  detail::finish_step(actor_, world);
}

void Locomotion::animate(const LocomotionInput& input, const CollisionWorld& world, float seconds) {
  detail::animate_alone(*this, input, world, seconds, nullptr);
}

void Locomotion::follow(const CapsuleState& capsule, const LocomotionInput& input,
                        const CollisionWorld& world, float seconds) {
  require(std::isfinite(glm::length(capsule.position)), "the capsule's position is not finite");
  detail::animate_alone(*this, input, world, seconds, &capsule);
  detail::finish_step(actor_, world);
}

void Locomotion::teleport(const WorldTransform& placement) {
  detail::check_placement(placement);
  const detail::Walker walker = parts_of(*this);
  start_afresh(walker, placement);
  actor_.teleport(placement_of(walker.data, *state_));
}

void Locomotion::correct(Vec3 offset) {
  const detail::StandardFloats floats;
  require(std::isfinite(glm::length(offset)), "the correction is not finite");
  correct_position(parts_of(*this), offset);
}

void Locomotion::push(Vec3 velocity) {
  require(glm::length(velocity) < detail::max_locomotion_setting,
          "the push is not finite, or vast");
  if (state_of(actor_).ragdoll_status.is_down()) return actor_.collapse(velocity);
  state_->influence.drift += horizontal(velocity);
  state_->capsule.velocity.y += velocity.y;
  state_->jump.leapt = state_->jump.leapt || (velocity.y > 0 && !state_->acting.leads);
}

void Locomotion::stop_time(float seconds) { state_->influence.stopped = seconds > 0 ? seconds : 0; }

void Locomotion::set_stance(size_t stance) {
  require(stance < description_.stance_count(), "the description has no such stance");
  state_->stance.wanted = static_cast<uint32_t>(stance);
}

void Locomotion::set_settings(const LocomotionSettings& settings, size_t stance) {
  const detail::StandardFloats floats;
  require(stance < description_.stance_count(), "the description has no such stance");
  if (const std::string fault = detail::fault_of(settings); !fault.empty())
    throw std::invalid_argument(fault);
  state_->stance.settings[stance] = settings;
  if (stance == state_->stance.present)
    state_->steering.settings = parts_of(*this).data.in_play(settings);
}

void Locomotion::stop_at(const std::optional<StopTarget>& target) {
  require(!target || (std::isfinite(glm::length(target->position) +
                                    glm::length(target->facing.value_or(Vec3{0}))) &&
                      target->speed.value_or(1) > 0),
          "a place to stop at needs finite numbers and a positive speed");
  state_->goal = target.value_or(StopTarget{});
  state_->influence.seeks = target.has_value();
  state_->influence.brakes = state_->influence.brakes && target;
}

Animator::Queued Locomotion::queue_to(MoveId action, const WarpTarget& target) {
  return queue_through(action, {&target, 1});
}

Animator::Queued Locomotion::queue_through(MoveId action, std::span<const WarpTarget> targets) {
  require(!targets.empty() && targets.size() <= max_warp_targets,
          "a warp needs one to four targets");
  detail::WarpRequest request{action, static_cast<uint32_t>(targets.size())};
  std::copy(targets.begin(), targets.end(), request.targets.begin());
  return queue_warped(parts_of(*this), request);
}

std::optional<Ledge> Locomotion::find_ledge(const CollisionWorld& world, Vec3 direction) const {
  const detail::StandardFloats floats;
  return detail::find_ledge(parts_of(*this), world, direction);
}

Animator::Queued Locomotion::traverse(const Ledge& ledge) {
  require(std::isfinite(glm::length(ledge.edge)), "the ledge is not finite");
  if (!ledge.move || !state_->capsule.grounded || state_->acting.busy ||
      actor_.animator().status().action)
    return Animator::Queued::refused;
  return queue_warped(parts_of(*this),
                      {.move = *ledge.move, .toward = Vec3{ledge.edge - state_->capsule.position}});
}

Result<LocomotionInput> Locomotion::receive(const RemoteState& state) {
  const detail::StandardFloats floats;
  return receive_state(parts_of(*this), state);
}

RemoteState Locomotion::remote_state() const {
  const detail::StandardFloats floats;
  return remote_state_of(parts_of(*this));
}

std::span<const LocomotionEvent> Locomotion::events() const {
  return {state_->events.list.data(), state_->events.count};
}

size_t Locomotion::stance() const { return state_->stance.present; }

const LocomotionSettings& Locomotion::settings(size_t stance) const {
  require(stance < description_.stance_count(), "the description has no such stance");
  return state_->stance.settings[stance];
}

bool Locomotion::leads() const { return state_->acting.leads || state_->acting.is_down; }
Vec3 Locomotion::root_motion() const { return state_->action.motion; }

void Locomotion::prefer(std::optional<size_t> tag) {
  const MatchingReport* const report = description_.matching();
  require(!tag || (report != nullptr && *tag < report->tags.size()), "the takes have no such tag");
  state_->match.index = tag ? static_cast<uint32_t>(*tag + 1) : 0;
}

std::optional<MatchedFrame> Locomotion::matched() const {
  const detail::StandardFloats floats;
  if (state_->playback.mode != detail::Playback::Mode::matching) return std::nullopt;
  return matched_frame(parts_of(*this).data, *state_);
}

const CapsuleState& Locomotion::capsule() const { return state_->capsule; }
Vec3 Locomotion::velocity() const { return state_->steering.velocity * state_->scale; }
float Locomotion::heading() const { return state_->steering.heading.value; }
bool Locomotion::landed() const { return state_->jump.landed; }

LocomotionFoot Locomotion::foot(size_t leg) const {
  require(leg < description_.leg_count(), "the character has no such leg");
  return {(state_->events.planted >> leg & 1U) != 0, foothold_of(parts_of(*this), leg)};
}

std::array<bool, 2> Locomotion::planted() const { return {foot(0).planted, foot(1).planted}; }

void Locomotion::transfer(detail::Archive& archive) {
  archive(actor_, *state_);
  if (!archive.restoring()) return;
  using Mode = detail::Playback::Mode;
  const detail::StanceState& stance = state_->stance;
  if (!archive.demand(std::max(stance.present, stance.wanted) < description_.stance_count()))
    return;
  const detail::LocomotionData& data = parts_of(*this).data;
  const detail::Playback& playback = state_->playback;
  archive.demand(
      playback.family < data.families.size() && std::abs(playback.phase) < 1e6 &&
      state_->scale > 0 && playback.mode <= Mode::land &&
      (playback.mode != Mode::transition || playback.transition < data.transitions.size()) &&
      state_->events.count <= state_->events.list.size() &&
      (!state_->acting.busy || state_->acting.any) &&
      (!state_->acting.is_down || !description_.actor().ragdoll().empty()) &&
      is_possible(state_->action, data_of(description_), description_.actor()));
  const detail::Match& match = state_->match;
  const detail::MotionDatabase* const database =
      data_of(description_).kit->stances[0].database.get();
  archive.demand(data.database || playback.mode != Mode::matching);
  archive.demand(database == nullptr ||
                 (match.passage < database->passages.size() &&
                  match.index < database->listed.size() &&
                  match.time > (playback.mode == Mode::matching ? -1e-6F : -1e6F) &&
                  match.time < 1e6F && match.rate > 0 && match.rate < 10));
}

uint64_t Locomotion::identity() const {
  return data_of(description_.actor()).identity + data_of(description_).kit->identity;
}

void Locomotion::save(Snapshot& snapshot) const {
  detail::Archive::save(identity(), *this, snapshot);
}

Result<void> Locomotion::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(identity(), *this, snapshot,
                                  [&] { *this = Locomotion(description_); });
}

uint64_t Locomotion::checksum() const { return detail::Archive::checksum(*this); }

}  // namespace sinew
