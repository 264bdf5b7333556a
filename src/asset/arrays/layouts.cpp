#include "asset/arrays/layouts.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runtime/text.hpp"

namespace sinew {
namespace arrays {
namespace {

/// A * in a name stands for each side, and the place is then that on the left, in centimetres.
struct Row {
  std::string_view name;
  std::string_view parent;
  std::array<float, 3> place;
  std::string_view role;
};

// clang-format off
constexpr std::array<Row, 40> standard_rows{{
  {"pelvis", "", {0, 94, 3}, "hips"},
  {"*hip", "pelvis", {6.5, 85, 2}, "*UpperLeg"},
  {"spine1", "pelvis", {0, 105, 0}, "spine"},
  {"*knee", "*hip", {10, 47.5, 2}, "*LowerLeg"},
  {"spine2", "spine1", {0, 118.5, 1}, "chest"},
  {"*ankle", "*knee", {9, 7.5, -2.5}, "*Foot"},
  {"spine3", "spine2", {0, 124, 3}, "upperChest"},
  {"*foot", "*ankle", {11.5, 2, 9.5}, "*Toes"},
  {"neck", "spine3", {0, 145, -1}, "neck"},
  {"*collar", "spine3", {8, 135.5, 0}, "*Shoulder"},
  {"head", "neck", {0, 152.5, 4}, "head"},
  {"*shoulder", "*collar", {18, 139, -1}, "*UpperArm"},
  {"*elbow", "*shoulder", {44, 137.5, -4}, "*LowerArm"},
  {"*wrist", "*elbow", {69, 138.5, -4}, "*Hand"},
  {"*hand", "*wrist", {77.5, 137.5, -5}},
  {"*index1", "*wrist", {78.5, 138, -2}, "*IndexProximal"},
  {"*index2", "*index1", {82, 138, -2}, "*IndexIntermediate"},
  {"*index3", "*index2", {84.5, 138, -2}, "*IndexDistal"},
  {"*middle1", "*wrist", {79, 138, -4.5}, "*MiddleProximal"},
  {"*middle2", "*middle1", {82.5, 138, -5}, "*MiddleIntermediate"},
  {"*middle3", "*middle2", {85, 138, -5.5}, "*MiddleDistal"},
  {"*pinky1", "*wrist", {77, 137.5, -8.5}, "*LittleProximal"},
  {"*pinky2", "*pinky1", {79, 137.5, -9.5}, "*LittleIntermediate"},
  {"*pinky3", "*pinky2", {80.5, 137.5, -10.5}, "*LittleDistal"},
  {"*ring1", "*wrist", {78, 138, -7}, "*RingProximal"},
  {"*ring2", "*ring1", {81, 138, -7.5}, "*RingIntermediate"},
  {"*ring3", "*ring2", {83.5, 138, -8}, "*RingDistal"},
  {"*thumb1", "*wrist", {72.5, 137, -1.5}, "*ThumbMetacarpal"},
  {"*thumb2", "*thumb1", {74.5, 137, 1}, "*ThumbProximal"},
  {"*thumb3", "*thumb2", {77, 136.5, 2.5}, "*ThumbDistal"},
  {"jaw", "head", {0, 152, 5}, "jaw"},
  {"*eye", "head", {3, 159, 11}, "*Eye"},
  {"*eye_inner", "head", {2, 159, 11}},
  {"*eye_outer", "head", {4.5, 159, 10.5}},
  {"*ear", "head", {7.5, 159, 2}},
  {"*mouth", "head", {2.5, 152, 11.5}},
  {"nose", "head", {0, 155.5, 13.5}},
  {"head_top", "head", {0, 168, 3}},
  {"*heel", "*ankle", {9, 2.5, -6}},
  {"hip_centre", "pelvis", {0, 85, 2}},
}};
// clang-format on

std::string on_side(std::string_view name, std::string_view side) {
  return name.starts_with('*') ? fmt::format("{}_{}", side, name.substr(1)) : std::string(name);
}

size_t index_among(std::span<const Point> points, std::string_view name) {
  return std::find_if(points.begin(), points.end(),
                      [&](const Point& p) { return p.name == name; }) -
         points.begin();
}

std::vector<Point> make_standard_body() {
  std::vector<Point> points;
  for (const Row& row : standard_rows) {
    for (const std::string_view side : {"left", "right"}) {
      if (side == "right" && !row.name.starts_with('*')) continue;
      points.push_back(
          {on_side(row.name, side),
           points.empty() ? no_parent
                          : static_cast<int>(index_among(points, on_side(row.parent, side))),
           Vec3{side == "left" ? row.place[0] : -row.place[0], row.place[1], row.place[2]} / 100.0F,
           find_role(on_side(row.role, side))});
    }
  }
  return points;
}

/// A layout's joints after those of the body, or all of them if it is not of SMPL's family.
std::string_view own_joints(ArrayLayout layout) {
  switch (layout) {
    case ArrayLayout::smpl24:
    case ArrayLayout::smpl: return "*hand";
    case ArrayLayout::smplx: return "jaw *eye";
    case ArrayLayout::h36m:
      return "hip_centre right_hip right_knee right_ankle left_hip left_knee left_ankle spine2 "
             "neck "
             "nose head_top left_shoulder left_elbow left_wrist right_shoulder right_elbow "
             "right_wrist";
    case ArrayLayout::coco: return "nose *eye *ear *shoulder *elbow *wrist *hip *knee *ankle";
    case ArrayLayout::mediapipe:
      return "nose left_eye_inner left_eye left_eye_outer right_eye_inner right_eye "
             "right_eye_outer "
             "*ear *mouth *shoulder *elbow *wrist *pinky1 *index1 *thumb2 *hip *knee *ankle *heel "
             "*foot";
    default: return "";
  }
}

}  // namespace

std::span<const Point> standard_body() {
  static const std::vector<Point> points = make_standard_body();
  return points;
}

size_t point_named(std::string_view name) { return index_among(standard_body(), name); }

std::vector<size_t> points_of(ArrayLayout layout) {
  std::vector<size_t> points;
  const bool of_smpl = layout < ArrayLayout::h36m || layout > ArrayLayout::mediapipe;
  for (size_t p = 0; of_smpl && p < body_points; ++p) points.push_back(p);
  for (std::string_view rest = own_joints(layout); !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    points.push_back(point_named(on_side(name, "left")));
    if (name.starts_with('*')) points.push_back(points.back() + 1);
  }
  constexpr size_t finger_joints = 15;
  for (size_t i = 0; layout >= ArrayLayout::smplh && i < 2 * finger_joints; ++i)
    points.push_back(point_named("left_index1") + 2 * (i % finger_joints) + i / finger_joints);
  return points;
}

float usual_frame_rate(ArrayLayout layout) {
  return layout == ArrayLayout::smpl22 || layout == ArrayLayout::humanml3d ? 20 : 30;
}

Asset standard_rig(std::span<const size_t> points, float scale) {
  const std::span body = standard_body();
  Asset rig;
  std::vector<Joint> joints;
  std::vector<int> joint_of(body.size(), no_parent);
  for (const size_t p : points) {
    int above = body[p].parent;
    while (above != no_parent && joint_of[above] == no_parent) above = body[above].parent;
    if (const std::optional<Role> role = body[p].role) rig.humanoid.set(*role, joints.size());
    joint_of[p] = static_cast<int>(joints.size());
    joints.push_back(
        {body[p].name,
         above == no_parent ? no_parent : joint_of[above],
         {(body[p].place - (above == no_parent ? Vec3{0} : body[above].place)) * scale}});
  }
  rig.skeleton = Skeleton(std::move(joints));
  return rig;
}

}  // namespace arrays

std::span<const std::string_view> layout_names() {
  static constexpr std::array<std::string_view, 9> names{
      "smpl22", "smpl24", "h36m", "coco", "mediapipe", "humanml3d", "smpl", "smplh", "smplx"};
  return names;
}

Result<ArrayLayout> find_layout(std::string_view name) {
  const std::span names = layout_names();
  const auto found = std::find(names.begin(), names.end(), lower_case(std::string(name)));
  if (found != names.end()) return static_cast<ArrayLayout>(found - names.begin());
  return Error(
      one_line(fmt::format("no layout \"{}\"; there are {}", name, fmt::join(names, ", "))));
}

std::vector<std::string_view> joint_names(ArrayLayout layout) {
  std::vector<std::string_view> names;
  for (const size_t point : arrays::points_of(layout))
    names.push_back(arrays::standard_body()[point].name);
  return names;
}

}  // namespace sinew
