#include "asset/retarget/figure.hpp"

#include <algorithm>
#include <cmath>

#include "asset/retarget/posture.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::retarget {
namespace {

Slot add_virtual(Figure& figure, Slot carrier, Vec3 place) {
  figure.places.push_back(place);
  figure.carriers.push_back(carrier);
  return static_cast<Slot>(figure.places.size()) - 1;
}

void complete_limb(Figure& figure, Limb& limb) {
  auto& [top, middle, end] = limb;
  if (end == absent && middle != absent)
    end = add_virtual(figure, middle, figure.rig.far_end(middle, top));
  if (end == absent) end = add_virtual(figure, top, figure.rig.far_end(top, absent));
  if (middle == absent) middle = add_virtual(figure, top, (figure.at(top) + figure.at(end)) / 2.0F);
}

/// A limb that is missing is the mirror image of its twin. With no legs at all, a pair goes
/// straight down to the ground.
void add_missing_limbs(Figure& figure) {
  Anatomy& body = figure.body;
  const Vec3 hips = figure.at(body.hips);
  const auto offset = [&](size_t l) {
    const Slot top = figure.found.limb(l)[0];
    return top == absent ? Vec3{0}
                         : horizontal(figure.at(top) - figure.at(l < 2 ? body.chest() : body.hips));
  };
  const Vec3 across = offset(0) - offset(1) + offset(2) - offset(3);
  const Vec3 left = snap(from_up_and_left(y_axis, across), no_rotation, radians(40)) * x_axis;
  for (size_t l = 0; l < 4; ++l) {
    if (body.limb(l)[0] != absent) continue;
    const Limb twin = body.limb(l ^ 1);
    const float length = std::max(hips.y, 0.4F * figure.rig.extent());
    for (size_t i = 0; i < 3; ++i) {
      const Vec3 image = twin[i] != absent
                             ? figure.at(twin[i])
                             : hips - (0.1F * left + y_axis * (static_cast<float>(i) / 2)) * length;
      body.limb(l)[i] = add_virtual(figure, l < 2 ? body.chest() : body.hips,
                                    image - left * (2 * glm::dot(image - hips, left)));
    }
  }
}

void hang_joints(Figure& figure) {
  const Anatomy& body = figure.body;
  figure.order = {body.hips};
  const auto hang = [&](Slot joint, Slot holder) {
    if (joint == absent || figure.in_body(joint)) return holder;
    figure.order.push_back(joint);
    figure.holders[joint] = holder;
    return joint;
  };
  Slot chest = body.hips;
  for (const Slot joint : body.spine) chest = hang(joint, chest);
  Slot neck = chest;
  for (const Slot joint : body.neck) neck = hang(joint, neck);
  hang(body.head, neck);
  for (const Anatomy::Side& side : body.sides) {
    Slot arm = hang(side.collar, chest);
    Slot leg = body.hips;
    for (const Slot joint : side.arm) arm = hang(joint, arm);
    for (const Slot joint : side.leg) leg = hang(joint, leg);
    hang(side.toe, leg);
    for (const Finger& finger : side.fingers)
      hang(finger[2], hang(finger[1], hang(finger[0], arm)));
  }
}

float find_floor(const Figure& figure) {
  const auto height = [&](Vec3 place) { return glm::dot(place, figure.up()); };
  float floor = height(figure.at(figure.body.sides[0].leg[2]));
  for (const Anatomy::Side& side : figure.body.sides) {
    for (const Slot joint : {side.leg[2], side.toe, side.toe_tip}) {
      if (joint != absent) floor = std::min(floor, height(figure.at(joint)));
    }
  }
  // The soles are a little under the lowest joint. What is farther under it is a stand or a shadow,
  // unless it is the foot's own.
  const float deepest = floor - 0.2F * figure.leg_length();
  float sole = HUGE_VALF;
  for (const SkinPoint& point : figure.rig.skin()) {
    const auto of_foot = [&](size_t s) {
      return figure.rig.carries(figure.found.sides[s].leg[2], point.joint);
    };
    if (height(point.place) > deepest || of_foot(0) || of_foot(1))
      sole = std::min(sole, height(point.place));
  }
  return sole < floor + 0.05F * figure.leg_length() ? sole : floor;
}

Vec3 nearest_axis(Vec3 way) {
  return std::abs(way.x) > std::abs(way.z) ? Vec3{way.x < 0 ? -1 : 1, 0, 0}
                                           : Vec3{0, 0, way.z < 0 ? -1 : 1};
}

/// A creature faces the way that its head is from the middle of its bones.
Vec3 find_creature_forward(const Rig& rig) {
  const Slot head = best_joint(rig, [&](Slot j) {
    return rig.label(j).part == Part::head && rig.label(j).plain() ? credit(rig, j) : 0;
  });
  Vec4 sum{0};
  for (Slot j = 0; j < rig.size(); ++j) sum += rig.is_bone(j) ? Vec4{rig.at(j), 1} : Vec4{0};
  const Vec3 way = head == absent ? Vec3{0} : horizontal(rig.at(head) - Vec3{sum} / sum.w);
  return glm::length(way) > 0.1F * rig.extent() ? nearest_axis(way) : z_axis;
}

}  // namespace

Figure::Figure(const Skeleton& skeleton, const Model& model, const Humanoid& stated,
               std::span<const Take> takes)
    : rig(skeleton, model, takes), found(find_anatomy(rig, stated)) {
  if (std::optional<LocalPose> better = find_better_reference(rig, found, takes)) {
    from_motion = true;
    rig.set_reference(std::move(*better));
    // The trunk and the digits were read from a pose that misleads.
    found = find_anatomy(rig, stated);
  }
  for (Slot j = 0; j < rig.size(); ++j) {
    places.push_back(rig.at(j));
    rotations.push_back(to_transform(rig.reference().joints[j]).rotation);
    carriers.push_back(j);
  }
  body = found;
  roles = to_humanoid(rig, found, stated);
  for (size_t l = 0; l < 4 && found.found(); ++l) {
    if (body.limb(l)[0] != absent) complete_limb(*this, body.limb(l));
  }
  if (found.found()) add_missing_limbs(*this);
  frames.assign(places.size(), no_rotation);
  holders.assign(places.size(), absent);
  if (!found.found()) {
    forward = find_creature_forward(rig);
    return;
  }
  hang_joints(*this);
  survey_frames(*this);
  floor = find_floor(*this);
  find_forward(*this);
}

Figure::Figure(const Character& character)
    : Figure(character.skeleton, *character.model, character.humanoid) {
  if (character.humanoid.empty()) return;
  // The character's own takes may have settled what its rig alone leaves open.
  facing_doubtful = facing_doubtful && forward == character.forward;
  forward = character.forward;
}

float Figure::leg_length() const {
  float sum = 0;
  for (const Anatomy::Side& side : body.sides)
    sum += glm::distance(at(side.leg[0]), at(side.leg[1])) +
           glm::distance(at(side.leg[1]), at(side.leg[2]));
  return std::max(sum / 2, 1e-9F);
}

Vec3 Figure::pelvis(std::span<const Vec3> joint_places) const {
  return (joint_places[body.sides[0].leg[0]] + joint_places[body.sides[1].leg[0]]) / 2.0F;
}

Vec3 Figure::place_in(const ModelPose& pose, Slot joint) const {
  const Affine& matrix = pose.joints[carriers[joint]];
  if (is_real(joint)) return matrix.translation();
  return matrix.point(inverse(rig.reference().joints[carriers[joint]]).point(at(joint)));
}

Quat Figure::turn_in(const ModelPose& pose, Slot joint) const {
  return to_transform(pose.joints[carriers[joint]]).rotation *
         glm::conjugate(rotations[carriers[joint]]);
}

BodyPose Figure::read(const ModelPose& pose) const {
  BodyPose read{std::vector(places.size(), no_rotation), places};
  for (const Slot joint : order) {
    read.turns[joint] = turn_in(pose, joint);
    read.places[joint] = place_in(pose, joint);
  }
  for (const Anatomy::Side& side : body.sides) {
    if (side.palm != absent) read.turns[side.arm[2]] = turn_in(pose, side.palm);
  }
  for (size_t bone = 0; bone < 8; ++bone) {
    const Slot start = body.limb(bone / 2)[bone % 2];
    const Slot end = body.limb(bone / 2)[bone % 2 + 1];
    const Vec3 way = read.places[end] - read.places[start];
    if (glm::length(way) > 0.2F * glm::distance(at(start), at(end)))
      read.turns[start] = aim(read.turns[start], normalize_or(at(end) - at(start), y_axis), way);
  }
  return read;
}

void Figure::place_joints(BodyPose& pose) const {
  for (const Slot joint : order) {
    if (const Slot holder = holders[joint]; holder != absent)
      pose.places[joint] = pose.places[holder] + pose.turns[holder] * (at(joint) - at(holder));
  }
}

Quat facing_between(const Figure& from, const Figure& to) {
  return from.forward == to.forward
             ? no_rotation
             : axis_angle(y_axis, angle_about(y_axis, from.forward, to.forward));
}

}  // namespace sinew::retarget
