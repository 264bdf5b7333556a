#include "check.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/matrix_stack.hpp"
#include "sinew/math/random.hpp"
#include "sinew/math/repeatable.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/math/transform.hpp"
#include "sinew/math/vector.hpp"
#include "sinew/result.hpp"
#include "sinew/runtime/character.hpp"
#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/material.hpp"
#include "sinew/runtime/mix.hpp"
#include "sinew/runtime/model.hpp"
#include "sinew/runtime/parallel.hpp"
#include "sinew/runtime/pose.hpp"
#include "sinew/runtime/simd.hpp"
#include "sinew/runtime/skeleton.hpp"
#include "sinew/runtime/snapshot.hpp"
#include "sinew/runtime/version.hpp"

namespace released {
using namespace sinew;
namespace {

void check_mixing(const Skeleton& pole, const LocalPose& raised) {
  JointMask mask(pole, 0);
  mask.set_branch(pole, 0, 0.5F);
  mask.set_morphs(1);
  CHECK(mask.joints()[2] == 0.5F && mask.morphs() == 1);
  LocalPose pose = pole.rest_pose();
  overlay(pose, raised, mask, 1);
  add(pole, pose, raised, mask, 1);
  CHECK(near(pose.joint(0).translation.y, 2));

  CrossFade fade(pole);
  fade.restart();
  fade.apply(pose, pole.rest_pose(), 0.5F);
  CHECK(near(pose.joint(0).translation.y, 1));

  Inertia inertia(pole);
  inertia.start(Inertia::Switch{raised, raised, 0.1F, pose, pose, 0.1F}, 0.5F);
  inertia.advance(0);
  inertia.apply(pose);
  CHECK(inertia.active() && near(pose.joint(0).translation.y, 2));
  inertia.stop();
  CHECK(!inertia.active());
}

void check_skinning(const ModelPose& pose) {
  const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const std::vector<uint32_t> indices{0, 1, 2};
  Mesh mesh{"sheet",
            corners,
            smooth_normals(corners, indices),
            {},
            {},
            3,
            {},
            {},
            Skinning::dual_quaternion,
            indices,
            {MeshPart{0, 3, 0}},
            {MorphTarget{0, {1}, {Vec3{4, 0, 0}}, {Vec3{0}}}}};
  set_influences(mesh, std::vector{Influence{0, 0, 2}}, 0);
  const InfluenceGroup group = mesh.groups[mesh.first_group[0]];
  CHECK(group.entries[0] == 0 && group.weights[0] == 1);
  const Texture texture{std::make_shared<Image>(Image{1, 1, {9, 9, 9, 255}, ""}), Wrap::clamp,
                        Wrap::mirror, false};
  const Material material{"paint",
                          Vec4{from_srgb(Vec3{1}), 1},
                          texture,
                          Vec3{0},
                          8,
                          Vec3{0},
                          AlphaMode::mask,
                          0.5F,
                          true,
                          nullptr};
  CHECK(near(material.color.x, 1) && material.texture.wrap_u != Wrap::repeat);
  const Model model{{SkinEntry{0, Affine{}}}, {mesh}, {material}};

  std::vector<Affine> palette(1);
  to_palette(model.skin, pose, palette, Flavour::fast);
  to_palette(model.skin, std::span(&pose, 1), palette);
  SkinnedMesh out{corners, corners};
  const SkinningJob job{palette, pose.morph_weights, out.positions, out.normals};
  skin(mesh, job);
  skin(mesh, std::span(&job, 1), Flavour::exact);
  CHECK(near(out.positions[1], {2, 1, 0}) && near(out.normals[1], z_axis));
  CHECK(near(skin(model, pose)[0].positions[1], out.positions[1]));
  CHECK(near(skinned_bounds(model, pose).max, {2, 2, 0}));
}

}  // namespace

void check_math() {
  const Quat quarter = axis_angle(z_axis, radians(90));
  CHECK(near(quarter * x_axis, y_axis));
  for (const Quat same : {from_euler({0, 0, pi / 2}), from_euler({0, 0, pi / 2}, EulerOrder::zyx),
                          from_axes(y_axis, -x_axis, z_axis), rotation_between(x_axis, y_axis)})
    CHECK(near(angle_between(same, quarter), 0, 1e-3));
  CHECK(near(twist_angle(slerp(no_rotation, quarter, 0.5F), z_axis), pi / 4));
  CHECK(near(angle_about(z_axis, x_axis, y_axis), pi / 2));
  CHECK(normalize_or(Vec3{0}, y_axis) == y_axis);

  const Affine matrix = to_affine(Transform{{1, 2, 3}, quarter, Vec3{2}});
  CHECK(near(matrix.point(x_axis), {1, 4, 3}) && near(matrix.vector(x_axis), matrix.column(0)));
  CHECK(near(matrix.determinant(), 8) && near(matrix.largest_scale(), 2));
  CHECK(near((inverse(matrix) * matrix).translation(), Vec3{0}) && matrix.rows[2].w == 3);
  CHECK(near(to_transform(matrix).scale, to_transform(matrix, Vec3{2}).scale));
  CHECK(Affine::from_columns(x_axis, y_axis, z_axis, Vec3{0}) == Affine{});

  MatrixStack stack;
  {
    const MatrixStack::Scope scope = stack.push();
    stack.translate(x_axis);
    stack.rotate(quarter);
    stack.rotate(z_axis, -pi / 2);
    stack.scale(Vec3{2});
    stack.multiply(Affine{});
    CHECK(near(stack.top().point(x_axis), {3, 0, 0}));
  }
  Bounds box;
  CHECK(box.empty() && stack.top() == Affine{});
  box.add(Vec3{0});
  box.add(Bounds{Vec3{0}, {3, 4, 0}});
  CHECK(box.diagonal() == 5 && box.corner(7) == box.extent() && box.centre().y == 2);

  Damped damped{1, 0};
  damped.follow(0, 1, 1);
  CHECK(near(damped.value, 0.5) && damped.rate < 0 && near(damp(1.0F, 0.0F, 1, 1), 0.5));
  CHECK(smoothstep(0, 2, 1) == 0.5F && hermite(0.0, 1.0, 1.0, 1.0, 0.25) == 0.25);
  CHECK(near(Random{0}.next(), 0.8833108));
  CHECK(near(repeatable::atan2(repeatable::sin(1), repeatable::cos(1)), 1));
  CHECK(near(repeatable::log(repeatable::exp(2)), 2) && near(repeatable::acos(-1), pi));
}

void check_runtime() {
  CHECK(!version().empty() && use_instruction_set(instruction_set()));
  CHECK(!instruction_sets().empty());
  const Result<int> failed = Error("no");
  CHECK(!failed && failed.error().what() == std::string("no") && Result<int>(3).value() == 3);
  CHECK(Result<void>() && !Result<void>(Error("no")));

  const Skeleton pole = make_pole();
  CHECK(pole.size() == 3 && pole.find("tip") == 2U && pole.carries(0, 2) && pole.parents()[2] == 1);
  CHECK(pole.joints()[1].name == "middle" && pole.morphs()[0].rest_weight == 0.25F);
  LocalPose raised = pole.rest_pose();
  raised.set_joint(0, {{0, 2, 0}});
  CHECK(raised.joint_count() == 3 && raised.morph_weights().size() == 1);
  CHECK(raised != LocalPose(3, 1));
  const std::vector keys{KeyPose{0, pole.rest_pose()}, KeyPose{2, raised}};
  const std::vector clips{Clip(pole, keys, Rounding{0, {}, false})};
  CHECK(clips[0].duration() == 2 && clips[0].key_count() == 2 && clips[0].key_time(1) == 2);
  CHECK(clips[0].bytes() > 0);

  const std::vector layers{Layer{ClipId{0}, 1, 1}};
  const std::vector halves{WeightedPose{pole.rest_pose(), 1}, WeightedPose{raised, 1}};
  std::vector<LocalPose> locals(5);
  sample(pole, clips[0], 1, locals[0], Flavour::fast);
  sample(pole, clips, layers, locals[1]);
  sample(pole, clips, layers, std::span(&locals[2], 1));
  blend(pole, halves, locals[3]);
  blend(pole, halves, std::span(&locals[4], 1));
  std::vector<ModelPose> models(5);
  to_model(pole, locals, models);
  to_model(pole, locals[0], models[0], Flavour::exact);
  for (const ModelPose& model : models) CHECK(near(model.joints[2].translation(), {0, 3, 0}));

  const std::vector entries{SkinEntry{2}};
  std::vector<Affine> palettes(1);
  Batch().run(BatchJob{pole, clips, entries, layers, palettes}, Flavour::exact);
  CHECK(palettes[0] == to_model(pole, locals[1]).joints[2]);

  const Character character{"pole",
                            pole,
                            std::make_shared<Model>(),
                            clips,
                            {ClipInfo{"rise", "take", "file", 0, Vec3{0}, false, 30}},
                            {Binding{"file", "copied", {{"a", "b"}}, {"c"}, {"d"}}},
                            2,
                            "made",
                            1,
                            {"warning"}};
  CHECK(character.clip_id("rise").value() == 0 && character.joint_id("tip").value() == 2);
  CHECK(character.bindings[0].at_rest[0] == "d" && character.warnings[0] == "warning");
  check_mixing(pole, raised);
  check_skinning(models[0]);
}

}  // namespace released
