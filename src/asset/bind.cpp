#include "sinew/asset/bind.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "asset/arrays/positions.hpp"
#include "asset/bind_doubts.hpp"
#include "asset/bind_face.hpp"
#include "asset/binder.hpp"
#include "asset/copy_takes.hpp"
#include "asset/joint_map.hpp"
#include "asset/retarget/body_gauge.hpp"
#include "runtime/text.hpp"

namespace sinew {
namespace {

using retarget::absent;
using retarget::Drive;
using retarget::Figure;
using retarget::Performer;
using retarget::Slot;

/// Several meshes may each have a morph of one name. If both rigs have as many of those, they pair
/// up in order. Otherwise they all follow the first track for that name.
std::vector<MorphTrack> move_morphs(const Take& take, const Skeleton& from, const Skeleton& to) {
  if (take.morphs.empty()) return {};
  std::vector<const MorphTrack*> track_of(from.morphs().size());
  for (const MorphTrack& track : take.morphs) track_of[track.morph] = &track;
  std::map<std::string, std::pair<std::vector<const MorphTrack*>, std::vector<size_t>>> namesakes;
  for (size_t m = 0; m < from.morphs().size(); ++m)
    namesakes[lower_case(from.morphs()[m].name)].first.push_back(track_of[m]);
  for (size_t m = 0; m < to.morphs().size(); ++m)
    namesakes[lower_case(to.morphs()[m].name)].second.push_back(m);
  std::vector<MorphTrack> tracks;
  for (auto& entry : namesakes) {
    auto& [sources, targets] = entry.second;
    const bool in_order = sources.size() == targets.size();
    if (!in_order) std::erase(sources, nullptr);
    for (size_t i = 0; i < targets.size() && !sources.empty(); ++i) {
      if (const MorphTrack* track = sources[in_order ? i : 0])
        tracks.push_back({targets[i], track->weight});
    }
  }
  std::sort(tracks.begin(), tracks.end(),
            [](const MorphTrack& a, const MorphTrack& b) { return a.morph < b.morph; });
  return tracks;
}

/// A joint's name, to show in a message how the rig names them.
std::string example_name(const Skeleton& skeleton) {
  const auto joints = skeleton.joints();
  const auto named = std::find_if(joints.begin(), joints.end(),
                                  [](const Joint& j) { return j.bone && !j.name.empty(); });
  return named == joints.end() ? "no named bone" : fmt::format("\"{}\"", named->name);
}

/// Whether a rig that can be taken for a humanoid may as well be a dinosaur or a bird.
bool may_be_creature(const Figure& figure) {
  const auto is_tail = [&](Slot j) { return figure.rig.label(j).part == retarget::Part::tail; };
  return figure.found.limb_count() < 4 ||
         (retarget::count_named_joints(figure.rig, figure.found) < 10 &&
          retarget::best_joint(figure.rig, is_tail) != absent);
}

/// Which joint drives which, and how.
class Plan {
 public:
  Plan(const Asset& clips, const Performer& source, const Performer& target,
       std::span<const Correction> corrections)
      : source_(source),
        target_(target),
        from_(source.figure),
        to_(target.figure),
        matches_(correct(match_joints(clips.skeleton, to_.rig.skeleton()), corrections)),
        copier_(clips, to_.rig.skeleton(), matches_) {
    const bool alike = paired_share(matches_, clips.skeleton, to_.rig.skeleton()) > 0.75F;
    humanoids_ = from_.body.found() && to_.body.found() &&
                 !(alike && may_be_creature(from_) && may_be_creature(to_));
    copies_ = humanoids_ ? copier_.same_build() && names_suffice() && !copier_.loses_travel()
                         : copier_.same_build() || copier_.same_rest();
    drives_ = copies_      ? retarget::plain_drives(copier_.pairs(), to_)
              : humanoids_ ? retarget::plan_humanoid(source, target, with_face(matches_))
                           : retarget::plan_creature(from_, to_, copier_.pairs());
    for (const auto [from, to] : corrections) {
      for (Drive& drive : drives_) drive = drive.from == from && to == absent ? Drive{} : drive;
      if (to != absent) drives_[to] = {from};
    }
  }

  bool by_anatomy() const { return humanoids_ && !copies_; }

  /// Empty if it moves no joint of the character.
  std::vector<JointTracks> move(const Take& take) const {
    const retarget::Rig& rig = from_.rig;
    // What is above a joint that drives moves that too, unless the keys are only copied.
    std::vector<bool> used(rig.size());
    for (const Drive& drive : drives_) {
      for (Slot j = drive.from == absent ? absent : from_.carriers[drive.from];
           j != absent && !used[j]; j = copies_ ? absent : rig.parent(j))
        used[j] = true;
    }
    if (std::none_of(take.joints.begin(), take.joints.end(),
                     [&](const JointTracks& t) { return used[t.joint]; }))
      return {};
    return copies_      ? copier_.copy(take)
           : humanoids_ ? retarget::transfer_humanoid(take, source_, target_, drives_)
                        : retarget::transfer_creature(take, from_, to_, drives_);
  }

  /// A clip for a part of the body says nothing of the whole, and has none.
  std::optional<retarget::BodyGauge> make_gauge() const {
    if (!by_anatomy() || from_.found.limb_count() < 4) return std::nullopt;
    return retarget::BodyGauge(source_, target_);
  }

  void measure(const Take& take, const Take& moved, retarget::BodyGauge* gauge,
               Binding& binding) const {
    retarget::measure_take(from_, to_, drives_, by_anatomy(), take, moved, gauge, binding);
  }

  Binding describe(const std::string& file) const {
    Binding binding{
        file, !copies_ ? (humanoids_ ? "retargeted as a humanoid" : "retargeted joint by joint")
              : copier_.same_build() ? "copied"
                                     : "copied to other proportions"};
    std::vector<bool> used(from_.rig.size());
    std::vector<bool> follows(to_.rig.size());
    for (const retarget::Follower& follower : target_.followers)
      follows[follower.joint] = by_anatomy();
    for (Slot j = 0; j < to_.rig.size(); ++j) {
      const auto [from, next, share, curl] = drives_[j];
      if (from == absent || curl != 0) {
        if (to_.rig.skeleton().joints()[j].bone && !follows[j])
          binding.at_rest.push_back(to_.rig.name(j));
      } else if (from_.is_real(from)) {
        binding.pairs.emplace_back(from_.rig.name(share > 0.5F ? next : from), to_.rig.name(j));
        used[from] = used[share > 0 ? next : from] = true;
      }
    }
    for (Slot j = 0; j < from_.rig.size(); ++j) {
      if (!used[j] && from_.rig.skeleton().joints()[j].bone)
        binding.left_out.push_back(from_.rig.name(j));
    }
    retarget::measure_coverage(source_, target_, drives_, by_anatomy(), binding);
    return binding;
  }

 private:
  static Matches correct(Matches matches, std::span<const Correction> corrections) {
    for (const auto [from, to] : corrections) {
      const auto pair = to == absent ? std::nullopt : std::optional<size_t>(to);
      std::replace(matches.begin(), matches.end(), pair, std::optional<size_t>{});
      matches[from] = pair;
    }
    return matches;
  }

  /// Jaws and eyes go by their roles, whatever their names.
  Matches with_face(Matches matches) const {
    for (const Role role : {Role::jaw, Role::left_eye, Role::right_eye}) {
      const std::optional<size_t> from = from_.roles.joint(role);
      if (from && to_.roles.joint(role)) matches.at(*from) = to_.roles.joint(role);
    }
    return matches;
  }

  /// Whether names alone pair the limbs rightly, and leave out no other part that both bodies have.
  bool names_suffice() const {
    for (size_t i = 0; i < 12; ++i) {
      const Slot from = from_.found.limb(i / 3)[i % 3];
      const Slot to = to_.found.limb(i / 3)[i % 3];
      const bool both_have_limb =
          from_.found.limb(i / 3)[0] != absent && to_.found.limb(i / 3)[0] != absent;
      if (both_have_limb &&
          (from == absent || to == absent ? from != to : matches_[from] != static_cast<size_t>(to)))
        return false;
    }
    for (size_t r = 0; r < role_count; ++r) {
      const std::optional<size_t> to = to_.roles.joint(static_cast<Role>(r));
      if (to && from_.roles.joint(static_cast<Role>(r)) &&
          std::count(matches_.begin(), matches_.end(), to) == 0)
        return false;
    }
    return true;
  }

  const Performer& source_;
  const Performer& target_;
  const Figure& from_;
  const Figure& to_;
  Matches matches_;
  TakeCopier copier_;
  retarget::Drives drives_;
  bool humanoids_ = false;
  bool copies_ = false;
};

BoundTakes bind_by(const Plan& plan, const Asset& clips, const Character& character, bool corrected,
                   bool partial = false) {
  BoundTakes bound{.binding = plan.describe(clips.name)};
  Binding& binding = bound.binding;
  std::optional<retarget::BodyGauge> gauge = plan.make_gauge();
  bool moves_joints = false;
  bool moves_morphs = false;
  for (const Take& take : clips.takes) {
    Take moved{take.name, take.duration, take.frame_rate, plan.move(take),
               move_morphs(take, clips.skeleton, character.skeleton)};
    moves_joints = moves_joints || !moved.joints.empty();
    moves_morphs = moves_morphs || !moved.morphs.empty();
    if (!moved.joints.empty()) plan.measure(take, moved, gauge ? &*gauge : nullptr, binding);
    bind_face(clips, take, character, moved, bound.warnings);
    if (!moved.joints.empty() || !moved.morphs.empty()) {
      bound.takes.push_back(std::move(moved));
    } else {
      bound.warnings.push_back(
          one_line(fmt::format("{}: left out \"{}\", which moves no joint of {}", clips.name,
                               take.name, character.name)));
    }
  }
  if (clips.takes.empty()) {
    bound.warnings.push_back(clips.name + ": has no clip");
  } else if (bound.takes.empty()) {
    throw Error(fmt::format(
        "{}: shares no animated joint with {} (it has {}, the character {}); a map can pair them",
        clips.name, character.name, example_name(clips.skeleton),
        example_name(character.skeleton)));
  }
  if (!moves_joints) return bound;
  // A clip for one part of the body is fine. One that mostly misses the character is not.
  if (!plan.by_anatomy() && !corrected && !moves_morphs && binding.skin_driven < 0.5F &&
      binding.left_out.size() > 2 * binding.pairs.size()) {
    throw Error(fmt::format(
        "{}: does not fit {}: only {} of its {} bones have a pair there, and they drive {}% of "
        "it; a map can pair more",
        clips.name, character.name, binding.pairs.size(),
        binding.pairs.size() + binding.left_out.size(), percent(binding.skin_driven)));
  }
  warn_if_poor(binding, character, partial, bound.warnings);
  return bound;
}

}  // namespace

Binder::Binder(const Character& character) : character_(character), target_(Figure(character)) {}

BoundTakes Binder::bind(const Asset& clips, std::span<const JointPair> map) const {
  const auto survey = [&](const Humanoid& roles) {
    Figure figure(clips.skeleton, clips.model, roles, clips.takes);
    if (clips.format.starts_with(arrays::positions_format))
      retarget::share_trunk_frames(figure, target_.figure);
    return Performer(std::move(figure));
  };
  const Performer source = survey(clips.humanoid);
  const Figure& from = source.figure;
  const Figure& to = target_.figure;
  const Plan guess(clips, source, target_, {});
  const std::vector<Correction> corrections =
      map.empty() ? std::vector<Correction>{}
                  : find_corrections(map, clips, from.roles, character_, guess.describe({}));
  if (corrections.empty()) {
    BoundTakes bound = bind_by(guess, clips, character_, false);
    if (guess.by_anatomy()) {
      warn_of_guesses(to, character_.name, bound.warnings);
      warn_of_guesses(from, clips.name, bound.warnings);
    }
    if (!to.rig.has_skin()) warn_if_unskinned(character_, bound.warnings);
    return bound;
  }

  Humanoid source_roles = from.roles;
  Humanoid target_roles = to.roles;
  correct_roles(corrections,
                retarget::count_named_joints(from.rig, from.found) >=
                    retarget::count_named_joints(to.rig, to.found),
                source_roles, target_roles);
  const Performer new_source = survey(source_roles);
  Performer new_target(Figure(character_.skeleton, *character_.model, target_roles));
  if (to.body.found()) new_target.figure.forward = to.forward;
  const bool leaves_out = std::any_of(corrections.begin(), corrections.end(),
                                      [](Correction c) { return c.to == absent; });
  return bind_by(Plan(clips, new_source, new_target, corrections), clips, character_, true,
                 leaves_out && !drives_too_little(guess.describe({})));
}

Result<BoundTakes> bind_takes(const Asset& clips, const Character& character,
                              std::span<const JointPair> map) try {
  return Binder(character).bind(clips, map);
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
