#include "sinew/asset/bind.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "asset/copy_takes.hpp"
#include "asset/match.hpp"
#include "asset/retarget/retarget.hpp"
#include "runtime/text.hpp"

namespace sinew {
namespace {

using retarget::absent;
using retarget::Drive;
using retarget::Figure;
using retarget::Humanoid;
using retarget::Slot;

/// Several meshes may each have a morph of one name, and they all follow the first track for it.
std::vector<MorphTrack> move_morphs(const Take& take, const Skeleton& from, const Skeleton& to) {
  std::map<std::string, const MorphTrack*> by_name;
  for (const MorphTrack& track : take.morphs)
    by_name.emplace(lower_case(from.morphs()[track.morph].name), &track);
  std::vector<MorphTrack> tracks;
  for (size_t m = 0; m < to.morphs().size(); ++m) {
    const auto found = by_name.find(lower_case(to.morphs()[m].name));
    if (found != by_name.end()) tracks.push_back({m, found->second->weight});
  }
  return tracks;
}

/// A joint's name, to show in a message how the rig names them.
std::string example_name(const Skeleton& skeleton) {
  const auto joints = skeleton.joints();
  const auto named = std::find_if(joints.begin(), joints.end(),
                                  [](const Joint& j) { return j.bone && !j.name.empty(); });
  return named == joints.end() ? "no named bone" : fmt::format("\"{}\"", named->name);
}

/// Decides which joint drives which, and how.
class Binder {
 public:
  Binder(const Asset& clips, const Character& character, std::span<const JointPair> map)
      : clips_(clips),
        character_(character),
        matches_(match_joints(clips.skeleton, character.skeleton)) {
    read_map(map);
    copier_.emplace(clips, character.skeleton, matches_);
    Humanoid source = retarget::find_humanoid(clips.skeleton, clips.model);
    Humanoid target = retarget::find_humanoid(character.skeleton, *character.model);
    apply_map(source, target);
    const bool humanoids = source.whole() && target.whole();
    if (humanoids ? copier_->same_build() && matches_limbs(source, target) : copier_->same_axes()) {
      method_ = copier_->same_build() ? "copied" : "copied to other proportions";
      drives_ = retarget::plain_drives(copier_->pairs(), character.skeleton.size());
      return;
    }
    method_ = humanoids ? "retargeted as a humanoid" : "retargeted joint by joint";
    const Matches extras = humanoids ? extra_pairs(source, target) : copier_->pairs();
    from_.emplace(clips.skeleton, clips.model, humanoids ? source : Humanoid{});
    to_.emplace(character.skeleton, *character.model, humanoids ? target : Humanoid{});
    drives_ = retarget::plan_drives(*from_, *to_, extras);
    for (const auto& [from, to] : overrides_) {
      for (Drive& drive : drives_)
        drive = drive.from == from && to == absent ? Drive{.holder = drive.holder} : drive;
      if (to != absent) drives_[to] = {.from = from, .holder = drives_[to].holder};
    }
  }

  /// Empty if it moves no joint of the character.
  std::vector<JointTracks> move(const Take& take) const {
    std::vector<bool> used(clips_.skeleton.size());
    for (const Drive& drive : drives_) {
      if (drive.from != absent) used[drive.from] = true;
    }
    if (std::none_of(take.joints.begin(), take.joints.end(),
                     [&](const JointTracks& t) { return used[t.joint]; }))
      return {};
    return from_ && to_ ? retarget::transfer(take, *from_, *to_, drives_)
                        : copier_.value().copy(take);
  }

  Binding describe() const {
    Binding binding{clips_.name, method_};
    std::vector<bool> used(clips_.skeleton.size());
    for (size_t j = 0; j < drives_.size(); ++j) {
      const Joint& joint = character_.skeleton.joints()[j];
      const auto [from, next, share, holder, curl] = drives_[j];
      if (from == absent || curl != 0) {
        if (joint.bone) binding.at_rest.push_back(joint.name);
        continue;
      }
      binding.pairs.emplace_back(clips_.skeleton.joints()[share > 0.5F ? next : from].name,
                                 joint.name);
      used[from] = used[share > 0 ? next : from] = true;
    }
    for (size_t j = 0; j < used.size(); ++j) {
      if (!used[j] && clips_.skeleton.joints()[j].bone)
        binding.left_out.push_back(clips_.skeleton.joints()[j].name);
    }
    return binding;
  }

 private:
  void read_map(std::span<const JointPair> map) {
    const Character source{.name = clips_.name, .skeleton = clips_.skeleton};
    for (const auto& [from_name, to_name, place] : map) {
      const Result<size_t> from = source.joint_id(from_name);
      if (!from) continue;
      std::optional<size_t> to;
      if (!to_name.empty()) {
        const Result<size_t> found = character_.joint_id(to_name);
        if (!found) throw Error(place + ": " + found.error().what());
        to = found.value();
        std::replace(matches_.begin(), matches_.end(), to, std::optional<size_t>{});
      }
      matches_[from.value()] = to;
      overrides_.emplace_back(from.value(), to ? static_cast<Slot>(*to) : absent);
    }
  }

  /// A pair that has a part on one rig gives it to the other.
  void apply_map(Humanoid& source, Humanoid& target) const {
    if (overrides_.empty()) return;
    const std::vector<Slot*> from_slots = source.slots();
    const std::vector<Slot*> to_slots = target.slots();
    const bool trust_target = target.whole();
    for (const auto& [from, to] : overrides_) {
      for (size_t s = 0; s < from_slots.size() && to != absent; ++s) {
        if (trust_target && *to_slots[s] == to) *from_slots[s] = from;
        if (!trust_target && *from_slots[s] == from) *to_slots[s] = to;
      }
    }
    trust_target ? retarget::find_trunk(clips_.skeleton, clips_.model, source)
                 : retarget::find_trunk(character_.skeleton, *character_.model, target);
  }

  bool matches_limbs(const Humanoid& source, const Humanoid& target) const {
    for (size_t s = 0; s < 2; ++s) {
      for (size_t i = 0; i < 3; ++i) {
        if (matches_[source.sides[s].arm[i]] != static_cast<size_t>(target.sides[s].arm[i]) ||
            matches_[source.sides[s].leg[i]] != static_cast<size_t>(target.sides[s].leg[i]))
          return false;
      }
    }
    return true;
  }

  /// Namesakes, such as eyes and jaws, that have no part in either humanoid but hang on one.
  Matches extra_pairs(Humanoid source, Humanoid target) const {
    const auto extra = [](Humanoid& body, const Skeleton& skeleton, size_t joint) {
      const std::vector<Slot*> slots = body.slots();
      const auto carries = [&](const Slot* slot) {
        return *slot != absent && skeleton.carries(joint, *slot);
      };
      return skeleton.carries(body.hips, joint) &&
             std::none_of(slots.begin(), slots.end(), carries);
    };
    Matches extras = matches_;
    for (size_t j = 0; j < extras.size(); ++j) {
      const std::optional<size_t> to = extras[j];
      if (to && !(extra(source, clips_.skeleton, j) && extra(target, character_.skeleton, *to)))
        extras[j].reset();
    }
    return extras;
  }

  const Asset& clips_;
  const Character& character_;
  Matches matches_;
  std::vector<std::pair<Slot, Slot>> overrides_;
  std::optional<TakeCopier> copier_;
  std::optional<Figure> from_;
  std::optional<Figure> to_;
  std::vector<Drive> drives_;
  std::string method_;
};

}  // namespace

Result<BoundTakes> bind_takes(const Asset& clips, const Character& character,
                              std::span<const JointPair> map) try {
  const Binder binder(clips, character, map);
  BoundTakes bound{.binding = binder.describe()};
  for (const Take& take : clips.takes) {
    Take moved{take.name, take.duration, take.frame_rate, binder.move(take),
               move_morphs(take, clips.skeleton, character.skeleton)};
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
  return bound;
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
