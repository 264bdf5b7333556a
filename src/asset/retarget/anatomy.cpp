#include "asset/retarget/anatomy.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::retarget {
namespace {

/// Past this many joints it is a whole scene, or several characters.
constexpr Slot max_humanoid_joints = 4096;

Vec3 middle_of(const Rig& rig, const Anatomy& body, size_t first) {
  return (rig.at(body.limb(first)[0]) + rig.at(body.limb(first + 1)[0])) / 2.0F;
}

/// The height of the lowest joint or skin of a pair of limbs.
float lowest_of(const Rig& rig, const Anatomy& body, size_t first) {
  const auto in_pair = [&](Slot j) {
    return rig.carries(body.limb(first)[0], j) || rig.carries(body.limb(first + 1)[0], j);
  };
  float low = HUGE_VALF;
  for (Slot j = 0; j < rig.size(); ++j) {
    if (in_pair(j) && rig.is_bone(j))
      low = std::min({low, rig.at(j).y, rig.skin_centre(j).value_or(rig.at(j)).y});
  }
  return low;
}

/// A fox's rig may well call its forelegs arms. Its trunk is far from upright, and they stand on
/// the ground as its hind legs do.
bool is_on_all_fours(const Rig& rig, const Anatomy& body) {
  if (body.limb_count() < 4) return false;
  const Vec3 shoulders = middle_of(rig, body, 0);
  const Vec3 pelvis = middle_of(rig, body, 2);
  const float ground = lowest_of(rig, body, 2);
  const float height = std::min(shoulders.y, pelvis.y) - ground;
  if (normalize_or(shoulders - pelvis, y_axis).y > 0.75F || height < 0.1F * rig.extent() ||
      std::abs(lowest_of(rig, body, 0) - ground) > 0.4F * height)
    return false;
  // With named limbs and no skin, it could be a clip whose rest pose is its first frame, of a
  // crawl.
  return rig.has_skin() || count_named_joints(rig, body) == 0 ||
         best_joint(rig, [&](Slot j) { return rig.label(j).part == Part::tail; }) != absent;
}

}  // namespace

int Anatomy::limb_count() const {
  int count = 0;
  for (size_t l = 0; l < 4; ++l) count += limb(l)[0] != absent ? 1 : 0;
  return count;
}

Anatomy find_anatomy(Rig& rig, const Humanoid& stated) {
  Anatomy body;
  if (rig.size() > max_humanoid_joints || !(rig.extent() > 0)) return body;
  read_table(rig, stated, body);
  const bool limbs_stated = body.limb_count() > 0;
  find_limbs(rig, body);
  if (body.limb_count() < 2 || (!limbs_stated && is_on_all_fours(rig, body))) return {};
  for (size_t l = 0; l < 4; ++l) {
    const auto [top, middle, end] = body.limb(l);
    const Slot before = middle != absent ? middle : top;
    if (end != absent && rig.has_skin() && !rig.carries(before, end)) rig.attach(end, before);
  }
  for (Anatomy::Side& side : body.sides) find_digits(rig, side);
  find_trunk(rig, stated, body);
  return body.found() ? body : Anatomy{};
}

}  // namespace sinew::retarget
