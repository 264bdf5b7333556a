// The part of a node's `locomotion` that its model needs: which clips it plays, and how it handles.

#include <fmt/ranges.h>

#include "locomotion/settings.hpp"
#include "runtime/archive.hpp"
#include "runtime/text.hpp"
#include "scene/file/model_setup.hpp"
#include "sinew/mannequin/playable.hpp"

namespace sinew::detail {
namespace {

LocomotionClips read_roles(const Character& character, const Field& table) {
  table.only({"idle", "gaits", "turn_left", "turn_right", "take_off", "fall", "land", "transitions",
              "takes"});
  const auto name_of = [&](const Field& field) {
    return field ? std::to_string(read_clip(character, field)) : "";
  };
  LocomotionClips clips{name_of(table["idle"]),      {},
                        name_of(table["turn_left"]), name_of(table["turn_right"]),
                        name_of(table["take_off"]),  name_of(table["fall"]),
                        name_of(table["land"])};
  for (const Field& gait : table["gaits"].items()) clips.gaits.push_back(name_of(gait));
  for (const Field& clip : table["transitions"].items()) clips.transitions.push_back(name_of(clip));
  for (const Field& clip : table["takes"].items()) clips.takes.push_back(name_of(clip));
  return clips;
}

LocomotionSettings read_handling(const Field& table) {
  LocomotionSettings settings;
  Names keys{"velocity", "facing", "jump", "clips", "action_keys", "method", "tags"};
  for (const LocomotionSetting& setting : locomotion_settings) keys.push_back(setting.name);
  table.only(keys);
  for (const auto& [name, member, unit, is_limit] : locomotion_settings) {
    if (!table[name]) continue;
    const auto number =
        static_cast<float>(table[name].number(is_limit ? 1e-3 : 0, max_locomotion_setting / 10));
    settings.*member = unit == LocomotionSetting::Unit::angle ? radians(1) * number : number;
  }
  return settings;
}

uint64_t digest_of_options(const LocomotionOptions& options) {
  const auto& [idle, gaits, turn_left, turn_right, take_off, fall, land, transitions, takes,
               method] = options.clips;
  return digest_of(
      fmt::format("{} {} {} {} {} {} {}, {}, {}, {}", idle, turn_left, turn_right, take_off, fall,
                  land, fmt::join(gaits, " "), fmt::join(transitions, " "), fmt::join(takes, " "),
                  static_cast<int>(method)),
      Archive::checksum(options.settings));
}

}  // namespace

const Walking& read_walking(Reader& reader, const std::shared_ptr<const Character>& model,
                            const Field& table) {
  const Character& character = *model;
  // The copies of a repeated node share theirs.
  Walking& walking = reader.walkings[table.identity()];
  if (walking.description) return walking;
  const LocomotionSettings settings = read_handling(table);
  LocomotionOptions options{read_roles(character, table["clips"]), settings};
  if (const Field method = table["method"])
    options.clips.method = method.choice({"gaits", "matching"}) == 0 ? LocomotionMethod::gaits
                                                                     : LocomotionMethod::matching;
  options.work = reader.resources.work();
  const uint64_t digest = digest_of_options(options);
  Walking& cached = reader.resources.cache().walkings[{model, digest}];
  try {
    if (!cached.description) {
      cached.character = std::make_shared<Character>(
          add_locomotion_clips(character, options.clips, options.work).value());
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
