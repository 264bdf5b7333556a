#include "asset/bind_doubts.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runtime/measure.hpp"
#include "runtime/text.hpp"

namespace sinew {
namespace {

// Past these bounds, anyone who watches the clip would see the fault.
constexpr float min_skin_driven = 0.8F;
constexpr float max_stretch = 0.1F;
constexpr float max_stray = radians(25);
constexpr float max_roll = radians(45);
constexpr float max_veer = radians(30);
constexpr float max_lean = radians(30);
/// As a share of the character's size, which makes it about 12 cm for a person.
constexpr float max_floor_gap = 0.05F;

constexpr std::string_view check_roles = "\"sinew info\" shows the roles, and a map corrects them";

}  // namespace

int percent(float share) { return static_cast<int>(std::lround(100 * std::min(share, 1e6F))); }

bool drives_too_little(const Binding& binding) {
  return !binding.undriven.empty() || binding.skin_driven < min_skin_driven;
}

void warn_of_guesses(const retarget::Figure& figure, const std::string& file,
                     std::vector<std::string>& warnings) {
  const auto warn = [&](std::string_view text) {
    warnings.push_back(one_line(fmt::format("{}: {}", file, text)));
  };
  const retarget::Slot leg = figure.found.sides[0].leg[0];
  if (leg != retarget::absent && figure.rig.label(leg).side == 1U)
    warn("the joints that it calls right are on its left, and are taken as its left");
  if (figure.found.doubtful)
    warn(fmt::format("is taken for a humanoid on weak evidence; {}", check_roles));
  if (figure.facing_doubtful)
    warn(fmt::format(
        "does not show plainly which way it faces, and is taken to face {}{}; if that is wrong, "
        "export it facing +Z",
        figure.forward.x + figure.forward.z > 0 ? '+' : '-', figure.forward.x != 0 ? 'X' : 'Z'));
}

void warn_if_unskinned(const Character& character, std::vector<std::string>& warnings) {
  if (!character.model->meshes.empty() &&
      !detail::skin_shows_body(character.skeleton, *character.model))
    warnings.push_back(one_line(
        character.name +
        ": no mesh follows its body's bones, so clips move only those; export it with its skin"));
}

void warn_if_poor(const Binding& binding, const Character& character, bool partial,
                  std::vector<std::string>& warnings) {
  const auto warn = [&](const std::string& text) {
    warnings.push_back(one_line(binding.file + ": " + text));
  };
  const std::string& name = character.name;
  if (!partial && drives_too_little(binding)) {
    warn(fmt::format(
        "drives only {}% of {}{}{}; a map can pair more joints", percent(binding.skin_driven), name,
        binding.undriven.empty() ? "" : ", and not its ", fmt::join(binding.undriven, ", ")));
  }
  if (binding.stretch > max_stretch)
    warn(fmt::format("changes the length of a bone of {} by {}%", name, percent(binding.stretch)));
  if (binding.stray > max_stray)
    warn(fmt::format("a limb of {} strays {:.0f} degrees from the clip's", name,
                     binding.stray / radians(1)));
  if (binding.roll > max_roll)
    warn(fmt::format(
        "a bone of {} is rolled by {:.0f} degrees; export both files with a T pose at rest", name,
        binding.roll / radians(1)));
  if (binding.veer > max_veer)
    warn(fmt::format("{} travels {:.0f} degrees off the clip's way; {}", name,
                     binding.veer / radians(1), check_roles));
  if (binding.lean > max_lean)
    warn(fmt::format("the trunk of {} leans {:.0f} degrees from the clip's; {}", name,
                     binding.lean / radians(1), check_roles));
  if (std::abs(binding.floor_gap) > max_floor_gap * character.size)
    warn(fmt::format("{} gets {:.2f} m {} the floor; trim the clip if its own floor moves", name,
                     std::abs(binding.floor_gap), binding.floor_gap < 0 ? "into" : "off"));
}

}  // namespace sinew
