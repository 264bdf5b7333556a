// The spring bones and colliders of VRM 0.x and VRM 1.0.

#include <set>

#include "formats/gltf/member.hpp"
#include "formats/gltf/read.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::gltf {
namespace {

class SpringReader {
 public:
  SpringReader(std::span<const NodePlace> nodes, const Skeleton& skeleton, Avatar& avatar,
               Remarks& remarks)
      : nodes_(nodes), skeleton_(skeleton), avatar_(avatar), remarks_(remarks) {}

  void read_modern(const Member& extension) {
    std::vector<std::optional<uint32_t>> colliders;
    for (const Member& source : extension["colliders"].items()) {
      const Member shape =
          source["shape"]["capsule"] ? source["shape"]["capsule"] : source["shape"]["sphere"];
      const Vec3 from = shape["offset"].vector(Vec3{0});
      colliders.push_back(
          add_collider(source["node"], from,
                       source["shape"]["capsule"] ? shape["tail"].vector(Vec3{0}) : from, shape));
      if (source["extensions"]["VRMC_springBone_extended_collider"])
        remarks_.unplayed.emplace_back("its plane and inside colliders");
    }
    for (const Member& source : extension["colliderGroups"].items()) {
      std::vector<uint32_t>& group = groups_.emplace_back();
      for (const Member& item : source["colliders"].items()) {
        const auto index = static_cast<size_t>(item.index());
        if (const std::optional<uint32_t> collider =
                index < colliders.size() ? colliders[index] : std::nullopt)
          group.push_back(*collider);
      }
    }
    for (const Member& chain : extension["springs"].items()) {
      const std::vector<Member> links = chain["joints"].items();
      for (size_t i = 0; i + 1 < links.size(); ++i) {
        const std::optional<size_t> joint = joint_of(links[i]["node"]);
        const std::optional<size_t> next = joint_of(links[i + 1]["node"]);
        if (!joint || !next) continue;
        const Vec3 tip = inverse(rest().joints[*joint]).point(rest().joints[*next].translation());
        add_spring(*joint, tip, chain, links[i], links[i]["stiffness"]);
      }
    }
  }

  /// VRM 0.x names only the top of each chain, and its offsets have Z the other way.
  void read_legacy(const Member& extension) {
    for (const Member& source : extension["colliderGroups"].items()) {
      std::vector<uint32_t>& group = groups_.emplace_back();
      for (const Member& sphere : source["colliders"].items()) {
        const Vec3 offset = sphere["offset"].vector(Vec3{0}) * Vec3{1, 1, -1};
        if (const std::optional<uint32_t> collider =
                add_collider(source["node"], offset, offset, sphere))
          group.push_back(*collider);
      }
    }
    for (const Member& chains : extension["boneGroups"].items()) {
      for (const Member& node : chains["bones"].items()) {
        const std::optional<size_t> top = joint_of(node);
        for (size_t j = top.value_or(skeleton_.size()); top && j < skeleton_.size(); ++j) {
          // The format spells it so.
          if (skeleton_.carries(*top, j))
            add_spring(j, legacy_tip(j), chains, chains, chains["stiffiness"]);
        }
      }
    }
  }

  void finish() {
    for (auto& entry : springs_) avatar_.springs.push_back(std::move(entry.second));
  }

 private:
  const ModelPose& rest() {
    if (rest_.joints.empty()) rest_ = to_model(skeleton_, skeleton_.rest_pose());
    return rest_;
  }

  std::optional<size_t> joint_of(const Member& node) {
    if (const NodePlace* place = find_place(nodes_, node.index())) return place->joint;
    if (node.index() >= 0)
      remarks_.warnings.push_back(
          fmt::format("its spring bones name node {}, which it lacks", node.index()));
    return std::nullopt;
  }

  /// Its first child or, for a joint that has none, 7 cm on from its parent.
  Vec3 legacy_tip(size_t joint) {
    const std::span<const int> parents = skeleton_.parents();
    const auto child = std::find(parents.begin(), parents.end(), static_cast<int>(joint));
    if (child != parents.end())
      return skeleton_.joints()[static_cast<size_t>(child - parents.begin())].rest.translation;
    const Affine& matrix = rest().joints[joint];
    const Vec3 from =
        parents[joint] == no_parent ? Vec3{0} : rest().joints[parents[joint]].translation();
    return inverse(matrix).vector(0.07F * normalize_or(matrix.translation() - from, Vec3{0}));
  }

  std::optional<uint32_t> add_collider(const Member& node, Vec3 from, Vec3 to,
                                       const Member& shape) {
    const std::optional<size_t> joint = joint_of(node);
    if (!joint) return std::nullopt;
    avatar_.colliders.push_back({*joint, from, to, shape["radius"].number(0, 0)});
    return static_cast<uint32_t>(avatar_.colliders.size() - 1);
  }

  void add_spring(size_t joint, Vec3 tip, const Member& chain, const Member& link,
                  const Member& stiffness) {
    if (tip == Vec3{0} || springs_.contains(joint)) return;
    SpringJoint& spring =
        springs_[joint] = {.joint = joint,
                           .tip = tip,
                           .stiffness = stiffness.number(1, 0, 1e3F),
                           .drag = link["dragForce"].fraction(0.5F),
                           .gravity = link["gravityPower"].number(0, -1e3F, 1e3F) *
                                      normalize_or(link["gravityDir"].vector(-y_axis), Vec3{0}),
                           .radius = link["hitRadius"].number(0, 0),
                           .centre = joint_of(chain["center"])};
    std::set<uint32_t> colliders;
    for (const Member& item : chain["colliderGroups"].items()) {
      if (const auto index = static_cast<size_t>(item.index()); index < groups_.size())
        colliders.insert(groups_[index].begin(), groups_[index].end());
    }
    spring.colliders.assign(colliders.begin(), colliders.end());
  }

  std::span<const NodePlace> nodes_;
  const Skeleton& skeleton_;
  Avatar& avatar_;
  Remarks& remarks_;
  ModelPose rest_;
  std::vector<std::vector<uint32_t>> groups_;
  std::map<size_t, SpringJoint> springs_;
};

}  // namespace

void read_springs(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                  const Skeleton& skeleton, Avatar& avatar, Remarks& remarks) {
  SpringReader reader(nodes, skeleton, avatar, remarks);
  const Member modern(file.extensions, "VRMC_springBone");
  modern ? reader.read_modern(modern)
         : reader.read_legacy(Member(file.extensions, "VRM")["secondaryAnimation"]);
  reader.finish();
}

}  // namespace sinew::gltf
