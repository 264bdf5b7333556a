#include "support/remodel.hpp"

#include <algorithm>
#include <set>

#include "sinew/mannequin/mannequin.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::test {
namespace {

std::string on_side(std::string name, const std::string& side) {
  if (const size_t at = name.find('%'); at != std::string::npos) name.replace(at, 1, side);
  return name;
}

/// Calls `act` with a function that puts a side into names, and that side's index.
template <class Act>
void for_sides(const std::string& joint, Act act) {
  for (size_t s = 0; s < (joint.find('%') == std::string::npos ? 1U : 2U); ++s)
    act([s](const std::string& name) { return on_side(name, s == 0 ? "Left" : "Right"); }, s);
}

}  // namespace

const Asset& mannequin() {
  static const Asset made = make_mannequin();
  return made;
}

const Take& mannequin_take(std::string_view name) {
  const std::vector<Take>& takes = mannequin().takes;
  return takes.at(
      std::find_if(takes.begin(), takes.end(), [&](const Take& t) { return t.name == name; }) -
      takes.begin());
}

ModelPose pose_in(const Skeleton& skeleton, const Take& take, float time) {
  return to_model(skeleton, evaluate(skeleton, take, time));
}

Remodel::Remodel() : model_(mannequin().model) {
  const Skeleton& skeleton = mannequin().skeleton;
  const ModelPose rest = pose_in(skeleton, {}, 0);
  // The mannequin is bound with its arms down, and these rigs at rest.
  SkinnedMesh posed = skin(model_, rest).at(0);
  model_.meshes[0].positions = std::move(posed.positions);
  model_.meshes[0].normals = std::move(posed.normals);
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Joint& joint = skeleton.joints()[j];
    nodes_[joint.name] = {joint.name,
                          joint.parent == no_parent ? "" : skeleton.joints()[joint.parent].name,
                          {rest.joints[j].translation()},
                          joint.name};
  }
}

void Remodel::rename(const std::string& joint, const std::string& name,
                     std::array<std::string, 2> sides) {
  for_sides(joint, [&](auto sided, size_t s) {
    if (has(sided(joint))) nodes_.at(sided(joint)).name = on_side(name, sides[s]);
  });
}

void Remodel::number_joints() {
  int number = 0;
  for (auto& entry : nodes_) entry.second.name = "Bone." + std::to_string(++number);
}

void Remodel::reparent(const std::string& joint, const std::string& parent) {
  for_sides(joint, [&](auto sided, size_t) { nodes_.at(sided(joint)).parent = sided(parent); });
}

void Remodel::remove(const std::string& joint) {
  for_sides(joint, [&](auto sided, size_t) {
    const Node& gone = removed_[sided(joint)] = nodes_.at(sided(joint));
    nodes_.erase(sided(joint));
    for (auto& entry : nodes_) {
      if (entry.second.parent == sided(joint)) entry.second.parent = gone.parent;
    }
  });
}

void Remodel::prune(const std::string& joint) {
  for_sides(joint, [&](auto sided, size_t) {
    for (const auto& [child, node] : std::map(nodes_)) {
      if (node.parent == sided(joint)) prune(child);
    }
    remove(sided(joint));
  });
}

void Remodel::add(const std::string& joint, const std::string& parent, const std::string& from,
                  const std::string& to, float along) {
  for_sides(joint, [&](auto sided, size_t) {
    const Node& start = nodes_.at(sided(from));
    const Vec3 end = to.empty() ? start.rest.translation : nodes_.at(sided(to)).rest.translation;
    nodes_[sided(joint)] = {
        sided(joint), sided(parent), {glm::mix(start.rest.translation, end, along)}, start.leader};
  });
}

void Remodel::add_root() {
  for (auto& entry : nodes_)
    entry.second.parent = entry.second.parent.empty() ? "Root" : entry.second.parent;
  nodes_["Root"] = {"Root"};
}

void Remodel::add_node(const std::string& name, Vec3 place) {
  nodes_["node " + name] = {.name = name, .rest = {place}, .bone = false};
}

void Remodel::shift(const std::string& joint, Vec3 by) {
  for_sides(joint, [&](auto sided, size_t s) {
    nodes_.at(sided(joint)).rest.translation += Vec3{s == 0 ? by.x : -by.x, by.y, by.z};
  });
}

void Remodel::reskin(const std::string& joint, const std::string& heir) {
  for_sides(joint, [&](auto sided, size_t) { skinners_[sided(joint)] = sided(heir); });
}

std::string Remodel::skinner(std::string joint) const {
  while (skinners_.contains(joint) || !has(joint))
    joint = skinners_.contains(joint) ? skinners_.at(joint) : heir(joint);
  return joint;
}

void Remodel::make_rigid() {
  std::set<std::string> skinned;
  for (const InfluenceGroup& group : model_.meshes[0].groups)
    skinned.insert(
        skinner(mannequin().skeleton.joints()[model_.skin[group.entries[0]].joint].name));
  for (auto& entry : nodes_) entry.second.bone = false;
  for (const std::string& joint : skinned) {
    nodes_["mesh " + joint] = {
        "Hero_" + nodes_.at(joint).name, joint, {}, nodes_.at(joint).leader, false};
    skinners_[joint] = "mesh " + joint;
  }
}

void Remodel::reorient(Dice& dice) {
  for (auto& entry : nodes_) entry.second.rest.rotation = dice.rotation();
}

void Remodel::reshape(const std::function<Vec3(Vec3)>& move) {
  for (auto* nodes : {&nodes_, &removed_}) {
    for (auto& entry : *nodes) entry.second.rest.translation = move(entry.second.rest.translation);
  }
  for (Mesh& mesh : model_.meshes)
    std::transform(mesh.positions.begin(), mesh.positions.end(), mesh.positions.begin(), move);
}

std::vector<std::string> Remodel::order() const {
  std::vector<std::string> joints{""};
  for (size_t i = 0; i < joints.size(); ++i) {
    for (const auto& [joint, node] : nodes_) {
      if (node.parent == joints[i]) joints.push_back(joint);
    }
  }
  return {joints.begin() + 1, joints.end()};
}

size_t Remodel::index(const std::string& joint) const {
  const std::vector<std::string> joints = order();
  demand(has(joint), "the rig has no joint " + joint);
  return std::find(joints.begin(), joints.end(), joint) - joints.begin();
}

std::string Remodel::heir(std::string joint) const {
  while (!has(joint)) joint = removed_.at(joint).parent;
  return joint;
}

Vec3 Remodel::place(const ModelPose& pose, const std::string& joint) const {
  const std::string carrier = heir(joint);
  const Vec3 at_rest = (has(joint) ? nodes_ : removed_).at(joint).rest.translation;
  return (pose.joints[index(carrier)] * inverse(to_affine(nodes_.at(carrier).rest))).point(at_rest);
}

Take Remodel::bake(const Take& take, const Skeleton& skeleton) const {
  const Skeleton& own = mannequin().skeleton;
  const ModelPose rest = pose_in(own, {}, 0);
  const std::vector<std::string> joints = order();
  Take baked{take.name, take.duration, 30};
  for (size_t j = 0; j < joints.size(); ++j) baked.joints.push_back({j});
  const int frames = static_cast<int>(take.duration * 30);
  for (int frame = 0; frame <= frames; ++frame) {
    const float time = take.duration * static_cast<float>(frame) / static_cast<float>(frames);
    const ModelPose pose = pose_in(own, take, time);
    std::vector<Affine> model;
    for (size_t j = 0; j < joints.size(); ++j) {
      const Node& node = nodes_.at(joints[j]);
      const std::optional<size_t> leader = own.find(node.leader);
      model.push_back((leader ? pose.joints[*leader] * inverse(rest.joints[*leader]) : Affine{}) *
                      to_affine(node.rest));
      const int parent = skeleton.parents()[j];
      const Transform local =
          to_transform((parent == no_parent ? Affine{} : inverse(model[parent])) * model[j]);
      baked.joints[j].translation.add(time, local.translation);
      baked.joints[j].rotation.add(time, local.rotation);
    }
  }
  return baked;
}

Asset Remodel::build(const std::vector<std::string>& takes) const {
  std::vector<Joint> joints;
  std::map<std::string, int> indices{{"", no_parent}};
  for (const std::string& joint : order()) {
    const Node& node = nodes_.at(joint);
    const Affine above = node.parent.empty() ? Affine{} : to_affine(nodes_.at(node.parent).rest);
    indices[joint] = static_cast<int>(joints.size());
    joints.push_back({node.name, indices.at(node.parent),
                      to_transform(inverse(above) * to_affine(node.rest)), node.bone});
  }
  Asset asset{.name = "hero.glb", .skeleton = Skeleton(joints), .model = model_};
  for (SkinEntry& entry : asset.model.skin) {
    const std::string carrier = skinner(mannequin().skeleton.joints()[entry.joint].name);
    entry = {static_cast<uint32_t>(indices.at(carrier)),
             inverse(to_affine(nodes_.at(carrier).rest))};
  }
  for (const std::string& name : takes)
    asset.takes.push_back(bake(mannequin_take(name), asset.skeleton));
  return asset;
}

}  // namespace sinew::test
