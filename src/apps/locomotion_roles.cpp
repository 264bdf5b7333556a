#include "apps/locomotion_roles.hpp"

#include <numeric>

#include <fmt/ranges.h>

#include "apps/inputs.hpp"
#include "locomotion/roles/roles.hpp"
#include "runtime/text.hpp"
#include "sinew/mannequin/playable.hpp"

namespace sinew::app {
namespace {

Result<LocomotionDescription> make_with_progress(const Character& character) {
  return make_playable(character, {.work = locomotion_work()});
}

/// Returns the name of each clip that has no role and is no take, and why it has none.
std::vector<std::pair<std::string, std::string>> left_out(const Character& character,
                                                          const LocomotionDescription& playable) {
  std::vector<ClipId> spare(character.clips.size());
  std::iota(spare.begin(), spare.end(), 0);
  for (const LocomotionRole& role : playable.roles()) std::erase(spare, role.clip);
  if (const MatchingReport* const report = playable.matching()) {
    for (const MatchingRange& range : report->ranges) std::erase(spare, range.clip);
  }
  std::vector<std::pair<std::string, std::string>> clips;
  for (std::string& why : detail::explain_clips(character, spare))
    clips.emplace_back(character.clip_info[spare[clips.size()]].name, std::move(why));
  return clips;
}

std::string way_of(float direction) {
  const long degrees = std::lround(direction / radians(1));
  if (degrees == 0 || std::abs(degrees) == 180) return degrees == 0 ? "forward" : "backward";
  return fmt::format("at {} degrees to the {}", std::abs(degrees), degrees > 0 ? "left" : "right");
}

Json describe_matching(const Character& character, const MatchingReport& report) {
  Json json{{"mirrored", report.mirrored},
            {"ranges", Json::array()},
            {"speeds", Json::array()},
            {"missing", report.missing},
            {"half_life", to_json(report.half_life)},
            {"max_acceleration", to_json(report.max_acceleration)},
            {"agility", to_json(report.agility)},
            {"turn_speed", to_json(report.turn_speed / radians(1))}};
  for (const auto& [clip, seconds, why, tag, favour] : report.ranges) {
    json["ranges"].push_back({{"clip", character.clip_info[clip].name},
                              {"from", to_json(seconds.from)},
                              {"to", to_json(seconds.to)},
                              {"left_out", why.empty() ? Json() : Json(why)},
                              {"tag", tag},
                              {"favour", to_json(favour)}});
  }
  for (const auto& [direction, min, max] : report.speeds) {
    json["speeds"].push_back({{"direction_degrees", to_json(direction / radians(1))},
                              {"min", to_json(min)},
                              {"max", to_json(max)}});
  }
  return json;
}

void print_matching(const Character& character, const MatchingReport& report) {
  float used = 0;
  float all = 0;
  for (const MatchingRange& range : report.ranges) {
    all += range.seconds.to - range.seconds.from;
    used += range.why.empty() ? range.seconds.to - range.seconds.from : 0;
  }
  fmt::print("\nmatching, over {:.0f} of {:.0f} s of takes, {}", used, all,
             report.mirrored ? "and their mirror images"
                             : "with no mirror images, since the rig or the arms are lopsided");
  for (size_t first = 0, end = 0; first < report.ranges.size(); first = end) {
    const MatchingRange& range = report.ranges[first];
    // Neighbours that are left out are told as one.
    std::vector<std::string_view> reasons;
    for (; end < report.ranges.size() && report.ranges[end].clip == range.clip &&
           !report.ranges[end].why.empty();
         ++end) {
      if (std::find(reasons.begin(), reasons.end(), report.ranges[end].why) == reasons.end())
        reasons.push_back(report.ranges[end].why);
    }
    end = std::max(end, first + 1);
    fmt::print("{}{:.1f} to {:.1f} s {}",
               first > 0 && report.ranges[first - 1].clip == range.clip
                   ? "; "
                   : "\n  " + one_line(character.clip_info[range.clip].name) + ": ",
               range.seconds.from, report.ranges[end - 1].seconds.to,
               reasons.empty() ? "used" : fmt::format("left out ({})", fmt::join(reasons, ", ")));
    if (reasons.empty() && !range.tag.empty()) fmt::print(" for \"{}\"", one_line(range.tag));
    if (reasons.empty() && range.favour != 0) fmt::print(" with a favour of {:g}", range.favour);
  }
  fmt::print(
      "\n  steering, as fitted: a half-life of {:.2f} s, up to {:.1f} m/s2 and {:.0f} degrees a "
      "second\n",
      report.half_life, report.max_acceleration, report.turn_speed / radians(1));
  for (const auto& [direction, min, max] : report.speeds)
    fmt::print("  covered: {:.1f} to {:.1f} m/s {}\n", min, max, way_of(direction));
  for (const std::string& missing : report.missing) fmt::print("  to record next: {}\n", missing);
}

}  // namespace

Json describe_locomotion(const Character& character) {
  const Result<LocomotionDescription> made = make_with_progress(character);
  if (!made) return {};
  const LocomotionDescription& playable = made.value();
  Json json{{"scale", to_json(playable.scale())},
            {"legs", playable.leg_count()},
            {"method", playable.matching() != nullptr ? "matching" : "gaits"},
            {"matching", playable.matching() != nullptr
                             ? describe_matching(character, *playable.matching())
                             : Json()},
            {"roles", Json::array()},
            {"left_out", Json::array()}};
  for (const auto& [role, clip, speed, direction] : playable.roles()) {
    json["roles"].push_back(
        {{"role", role},
         {"clip", playable.actor().character().clip_info[clip].name},
         {"borrowed", detail::is_borrowed(playable.actor().character().clip_info[clip])},
         {"speed", to_json(speed)},
         {"direction_degrees", to_json(direction / radians(1))}});
  }
  for (const auto& [clip, why] : left_out(character, playable))
    json["left_out"].push_back({{"clip", clip}, {"why", why}});
  return json;
}

void print_locomotion(const Character& character) {
  if (character.humanoid.empty() && character.clips.empty()) return;
  const Result<LocomotionDescription> made = make_with_progress(character);
  if (!made) return fmt::print("\nlocomotion: none, since {}\n", made.error().what());
  const LocomotionDescription& playable = made.value();
  fmt::print("\nlocomotion, on {} legs, at {:.2f} times a human's size\n", playable.leg_count(),
             playable.scale());
  for (const auto& [role, clip, speed, direction] : playable.roles()) {
    if (role == "take") continue;
    fmt::print("  {}: {}{}\n", role, one_line(playable.actor().character().clip_info[clip].name),
               speed > 0 ? fmt::format(", {:.2f} m/s {}", speed, way_of(direction)) : "");
  }
  for (const auto& [clip, why] : left_out(character, playable))
    fmt::print("  left out: {}, as {}\n", one_line(clip), why);
  if (playable.matching() != nullptr) print_matching(character, *playable.matching());
}

}  // namespace sinew::app
