#include "asset/retarget/anatomy.hpp"

#include <algorithm>

namespace sinew::retarget {
namespace {

/// Past this many joints it is a whole scene, or several characters.
constexpr Slot max_humanoid_joints = 4096;

Vec3 first_bone(const Rig& rig, const Limb& limb) {
  const Slot next = limb[1] != absent ? limb[1] : limb[2];
  return (next != absent ? rig.at(next) : rig.far_end(limb[0], absent)) - rig.at(limb[0]);
}

Vec3 middle_of(const Rig& rig, const Anatomy& body, size_t first) {
  return (rig.at(body.limb(first)[0]) + rig.at(body.limb(first + 1)[0])) / 2.0F;
}

/// A hand or a foot with no telling name may hang elsewhere too: it is the joint with skin that
/// stands where the limb ends.
void find_loose_end(const Rig& rig, Limb& limb) {
  if (limb[1] == absent || limb[2] != absent || !rig.has_skin()) return;
  const Vec3 end = rig.far_end(limb[1], limb[0]);
  const float near = 0.3F * glm::distance(end, rig.at(limb[1]));
  limb[2] = best_joint(rig, [&](Slot j) {
    const bool loose = rig.is_bone(j) && rig.moves_skin(j) && rig.label(j).part == Part::none &&
                       !rig.carries(limb[0], j) && !rig.carries(j, limb[0]) &&
                       rig.carries(rig.parent(j), limb[0]) &&
                       rig.distance(j, rig.parent(j)) < 2 * rig.extent();
    return loose && !rig.label(j).has({"skirt", "coat", "cloth", "hair"})
               ? near - glm::distance(rig.at(j), end)
               : 0;
  });
}

/// A fox's rig may well call its forelegs arms.
bool is_on_all_fours(const Rig& rig, const Anatomy& body) {
  if (body.limb_count() < 4) return false;
  const Vec3 trunk = normalize_or(middle_of(rig, body, 0) - middle_of(rig, body, 2), y_axis);
  for (size_t l = 0; l < 4; ++l) {
    const Limb& limb = body.limb(l);
    const Vec3 way = limb[2] != absent ? rig.at(limb[2]) - rig.at(limb[0]) : first_bone(rig, limb);
    if (normalize_or(way, y_axis).y > -0.6F) return false;
  }
  // With no skin it could be a clip whose rest pose is its first frame, of a crawl.
  const Slot tail = best_joint(rig, [&](Slot j) { return rig.label(j).part == Part::tail; });
  return std::abs(trunk.y) < 0.5F && (rig.has_skin() || tail != absent);
}

/// Whether a standing figure's feet point backward, so that what it calls left is its right. Some
/// rigs name their sides as the artist saw them from the front.
bool has_sides_swapped(const Rig& rig, const Anatomy& body) {
  if (body.limb_count() < 4 || !is_body_pose(rig, body)) return false;
  const Vec3 up = normalize_or(middle_of(rig, body, 0) - middle_of(rig, body, 2), y_axis);
  const Vec3 left = rig.at(body.sides[0].leg[0]) - rig.at(body.sides[1].leg[0]);
  const Vec3 forward = normalize_or(glm::cross(left, up), z_axis);
  return std::all_of(body.sides.begin(), body.sides.end(), [&](const Anatomy::Side& side) {
    const auto& [hip, knee, ankle] = side.leg;
    if (knee == absent) return false;
    const Vec3 end = ankle != absent ? rig.at(ankle) : rig.far_end(knee, hip);
    const float length = glm::distance(rig.at(hip), end);
    const Slot toe = side.toe != absent ? side.toe : side.toe_tip;
    const Vec3 toes =
        toe != absent ? rig.at(toe) : rig.skin_centre(ankle != absent ? ankle : knee).value_or(end);
    const float bend = glm::dot(rig.at(knee) - (rig.at(hip) + end) / 2.0F, forward);
    return glm::dot(rig.at(hip) - end, up) > 0.9F * length && bend < 0.03F * length &&
           glm::dot(toes - end, forward) < -0.03F * length;
  });
}

}  // namespace

int Anatomy::limb_count() const {
  int count = 0;
  for (size_t l = 0; l < 4; ++l) count += limb(l)[0] != absent ? 1 : 0;
  return count;
}

bool is_body_pose(const Rig& rig, const Anatomy& body) {
  if (body.limb_count() < 4) return true;
  const auto& [left, right] = body.sides;
  const auto alike = [](Vec3 a, Vec3 b) {
    return glm::dot(a, b) > 0 && angle_of(a, b) < radians(12);
  };
  const auto in_line = [&](Vec3 a, Vec3 b) { return alike(a, b) || alike(a, -b); };
  const auto collar = [&](const Anatomy::Side& side) {
    const bool has_one =
        side.collar != absent && rig.distance(side.collar, side.arm[0]) > 0.01F * rig.extent();
    return has_one ? rig.at(side.arm[0]) - rig.at(side.collar) : Vec3{0};
  };
  const auto leg = [&](const Limb& limb) {
    return limb[2] != absent ? rig.at(limb[2]) - rig.at(limb[0]) : first_bone(rig, limb);
  };
  const Vec3 trunk = middle_of(rig, body, 0) - middle_of(rig, body, 2);
  const Vec3 across = rig.at(left.leg[0]) - rig.at(right.leg[0]);
  // No body has both collarbones or both legs going the same way across it, or a leg up its trunk.
  const bool collars_astray = alike(collar(left), collar(right)) ||
                              (in_line(collar(left), trunk) && in_line(collar(right), trunk));
  const bool legs_astray =
      (alike(leg(left.leg), leg(right.leg)) && in_line(leg(left.leg), across)) ||
      alike(leg(left.leg), trunk) || alike(leg(right.leg), trunk);
  return !collars_astray && !legs_astray;
}

Anatomy find_anatomy(Rig& rig, const Humanoid& stated) {
  Anatomy body;
  if (rig.size() > max_humanoid_joints || !(rig.extent() > 0)) return body;
  read_table(rig, stated, body);
  const bool sides_stated = body.limb_count() > 0;
  find_limbs_by_name(rig, body);
  if (body.limb_count() < 4) find_limbs_by_shape(rig, body);
  if (body.limb_count() < 2 || (!sides_stated && is_on_all_fours(rig, body))) return {};
  for (size_t l = 0; l < 4; ++l) {
    Limb& limb = body.limb(l);
    find_loose_end(rig, limb);
    const Slot before = limb[1] != absent ? limb[1] : limb[0];
    if (limb[2] != absent && rig.has_skin() && !rig.carries(before, limb[2]))
      rig.attach(limb[2], before);
  }
  for (Anatomy::Side& side : body.sides) find_digits(rig, side);
  find_trunk(rig, stated, body);
  if (!body.found()) return {};
  if (!sides_stated && has_sides_swapped(rig, body)) std::swap(body.sides[0], body.sides[1]);
  return body;
}

}  // namespace sinew::retarget
