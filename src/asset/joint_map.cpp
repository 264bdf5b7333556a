#include "asset/joint_map.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "asset/find_body.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"

namespace sinew {
namespace {

/// Whether a line is for a file: for all, or for one of this name or with this end to its path.
bool is_for(const JointPair& pair, const std::string& file) {
  std::string wanted = lower_case(pair.file);
  std::replace(wanted.begin(), wanted.end(), '\\', '/');
  const std::string path = '/' + lower_case(generic_utf8(to_path(file)));
  return wanted.empty() || path.ends_with('/' + wanted);
}

/// As `joint_id`, but a mesh often has the name of its bone, and then the bone is meant.
Result<size_t> find_bone(const Character& character, const std::string& name) {
  const auto joints = character.skeleton.joints();
  const auto bone = std::find_if(joints.begin(), joints.end(),
                                 [&](const Joint& j) { return j.bone && j.name == name; });
  return bone != joints.end() ? static_cast<size_t>(bone - joints.begin())
                              : character.joint_id(name);
}

std::optional<Role> role_of(const Humanoid& table, retarget::Slot joint) {
  for (size_t r = 0; r < role_count; ++r) {
    if (table.joint(static_cast<Role>(r)) == static_cast<size_t>(joint))
      return static_cast<Role>(r);
  }
  return std::nullopt;
}

}  // namespace

std::vector<Correction> find_corrections(std::span<const JointPair> map, const Asset& clips,
                                         const Humanoid& roles, const Character& character,
                                         const Binding& guess) {
  const Character source{.name = clips.name, .skeleton = clips.skeleton, .humanoid = roles};
  std::vector<Correction> corrections;
  // Lines for this file alone come last, and so win.
  for (const bool own : {false, true}) {
    for (const JointPair& pair : map) {
      const Result<size_t> from = find_bone(source, pair.from);
      if (pair.file.empty() == own || !is_for(pair, clips.name) || !from) continue;
      Correction correction{static_cast<retarget::Slot>(from.value())};
      if (!pair.to.empty()) {
        const Result<size_t> to = find_bone(character, pair.to);
        if (!to) throw Error(pair.place + ": " + to.error().what());
        correction.to = static_cast<retarget::Slot>(to.value());
      }
      if (own)
        std::erase_if(corrections, [&](Correction c) {
          return c.from == correction.from && c.to != correction.to;
        });
      const std::string& name = clips.skeleton.joints()[correction.from].name;
      const bool as_guessed =
          pair.to.empty()
              ? std::count(guess.left_out.begin(), guess.left_out.end(), name) > 0
              : std::count(guess.pairs.begin(), guess.pairs.end(),
                           std::pair(name, character.skeleton.joints()[correction.to].name)) > 0;
      if (!as_guessed) corrections.push_back(correction);
    }
  }
  return corrections;
}

void correct_roles(std::span<const Correction> corrections, bool trust_source, Humanoid& source,
                   Humanoid& target) {
  const Humanoid source_before = source;
  const Humanoid target_before = target;
  const auto give = [](Humanoid& table, Role role, retarget::Slot joint) {
    if (const std::optional<Role> old = role_of(table, joint)) table.set(*old, std::nullopt);
    table.set(role, joint);
  };
  for (const auto [from, to] : corrections) {
    if (to == retarget::absent) continue;
    const std::optional<Role> theirs = role_of(source_before, from);
    const std::optional<Role> ours = role_of(target_before, to);
    if (theirs && (trust_source || !ours)) {
      give(target, *theirs, to);
    } else if (ours) {
      give(source, *ours, from);
    }
  }
}

void check_map(std::span<const JointPair> map, std::span<const Asset> clip_files) {
  for (const JointPair& pair : map) {
    std::string complaint = pair.file.empty()
                                ? "there is no file of clips for a map to be of"
                                : fmt::format("none of the files of clips is \"{}\"", pair.file);
    const auto has = [&](const Asset& file) {
      if (!is_for(pair, file.name)) return false;
      Character rig{.name = file.name, .skeleton = file.skeleton};
      if (!rig.joint_id(pair.from)) find_body(rig, file.humanoid);
      const Result<size_t> joint = rig.joint_id(pair.from);
      if (!joint) complaint = joint.error().what();
      return static_cast<bool>(joint);
    };
    if (std::none_of(clip_files.begin(), clip_files.end(), has))
      throw Error(one_line(pair.place + ": " + complaint));
  }
}

}  // namespace sinew
