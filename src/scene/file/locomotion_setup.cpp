// The part of a node's `locomotion` that its model needs: which clips it plays, and how it handles.

#include <fmt/ranges.h>

#include "locomotion/settings.hpp"
#include "runtime/archive.hpp"
#include "runtime/text.hpp"
#include "scene/file/model_setup.hpp"
#include "sinew/mannequin/playable.hpp"

namespace sinew::detail {
namespace {

std::vector<std::string> read_clip_list(const Character& character, const Field& list) {
  std::vector<std::string> clips;
  for (const Field& clip : list.items())
    clips.push_back(std::to_string(read_clip(character, clip)));
  return clips;
}

LocomotionClips read_roles(const Character& character, const Field& table) {
  table.only({"idle", "gaits", "turn_left", "turn_right", "take_off", "fall", "land", "transitions",
              "takes", "crouch", "traversals"});
  const auto name_of = [&](const Field& field) {
    return field ? std::to_string(read_clip(character, field)) : "";
  };
  LocomotionClips clips{name_of(table["idle"]),      {},
                        name_of(table["turn_left"]), name_of(table["turn_right"]),
                        name_of(table["take_off"]),  name_of(table["fall"]),
                        name_of(table["land"])};
  clips.gaits = read_clip_list(character, table["gaits"]);
  clips.transitions = read_clip_list(character, table["transitions"]);
  clips.takes = read_clip_list(character, table["takes"]);
  clips.crouch = read_clip_list(character, table["crouch"]);
  clips.traversals = read_clip_list(character, table["traversals"]);
  return clips;
}

/// Reads the settings that are plain numbers. The table may have `keys` besides.
LocomotionSettings read_handling(const Field& table, Names keys, LocomotionSettings settings) {
  for (const LocomotionSetting& setting : locomotion_settings) keys.push_back(setting.name);
  table.only(keys);
  for (const auto& [name, member, unit, is_limit] : locomotion_settings) {
    if (!table[name].is_number()) continue;
    const auto number =
        static_cast<float>(table[name].number(is_limit ? 1e-3 : 0, max_stated_setting));
    settings.*member = unit == LocomotionSetting::Unit::angle ? radians(1) * number : number;
  }
  return settings;
}

LocomotionStance read_stance(const Character& character, const Field& table,
                             const LocomotionSettings& usual) {
  const auto length = [&](const char* key) {
    return table[key] ? std::optional(static_cast<float>(table[key].number(1e-4, 1e4)))
                      : std::nullopt;
  };
  const LocomotionSettings settings =
      read_handling(table, {"clips", "when", "height", "radius"}, usual);
  return {std::string(table.key()), read_clip_list(character, table["clips"]), length("height"),
          length("radius"), settings};
}

uint64_t digest_of_options(const LocomotionOptions& options) {
  const auto& [idle, gaits, turn_left, turn_right, take_off, fall, land, transitions, takes, method,
               crouch, traversals] = options.clips;
  uint64_t digest =
      digest_of(fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {}", idle, turn_left, turn_right,
                            take_off, fall, land, gaits, transitions, takes,
                            static_cast<int>(method), crouch, traversals, options.hard_landing),
                Archive::checksum(options.settings));
  for (const auto& [name, clips, height, radius, settings] : options.stances)
    digest = digest_of(fmt::format("{} {}", name, clips),
                       Archive::checksum(digest, height, radius, settings));
  return digest;
}

}  // namespace

const Walking& read_walking(Reader& reader, const std::shared_ptr<const Character>& model,
                            const Field& table) {
  const Character& character = *model;
  // The copies of a repeated node share theirs.
  Walking& walking = reader.walkings[table.identity()];
  if (walking.description) return walking;
  const LocomotionSettings settings =
      read_handling(table,
                    {"velocity", "facing", "jump", "traverse", "clips", "stances", "hard_landing",
                     "action_keys", "method", "tags"},
                    {});
  LocomotionOptions options{read_roles(character, table["clips"]), settings};
  if (const Field method = table["method"])
    options.clips.method = method.choice({"gaits", "matching"}) == 0 ? LocomotionMethod::gaits
                                                                     : LocomotionMethod::matching;
  for (const Field& stance : table["stances"].entries())
    options.stances.push_back(read_stance(character, stance, settings));
  if (table["hard_landing"]) options.hard_landing = table["hard_landing"].text();
  options.work = reader.resources.work();
  const uint64_t digest = digest_of_options(options);
  Walking& cached = reader.resources.cache().walkings[{model, digest}];
  try {
    if (!cached.description) {
      cached.character = std::make_shared<Character>(
          add_locomotion_clips(character, options.clips, options.work).value());
      // The model's own moves come later, and the hard landing may be one of those.
      if (!options.hard_landing.empty() && !character.clip_id(options.hard_landing))
        options.actor.animator.moves.push_back({options.hard_landing, {{options.clips.idle}}});
      cached.description = LocomotionDescription::make(*cached.character, options).value();
    }
  } catch (const Error& error) {
    table.fail(error.what());
  }
  walking = cached;
  const std::vector<std::string>& warnings = walking.character->warnings;
  reader.scene.warnings.insert(reader.scene.warnings.end(),
                               warnings.begin() + std::ssize(character.warnings), warnings.end());
  if (walking.description->matching() != nullptr && !table["method"] && !table["clips"]["takes"])
    reader.scene.warnings.push_back(one_line(fmt::format(
        "{}: its clips hold raw capture, so it plays by motion matching; \"method\" decides that",
        character.name)));
  reader.scene.identity += digest;
  return walking;
}

}  // namespace sinew::detail
