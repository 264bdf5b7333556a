// Sampling a clip at many times.

#include "sinew/runtime/sample.hpp"

#include <numeric>

#include "c/boundary.hpp"
#include "sinew/motion/contacts.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

void write_contacts(const Character& character, const Clip& clip, std::span<const float> times,
                    uint8_t* out) {
  const std::array<FootContacts, 2> feet = find_contacts(character, clip, false);
  for (const float asked : times) {
    const float time = std::clamp(asked, 0.0F, clip.duration());
    for (const FootContacts& foot : feet) {
      const auto next = std::partition_point(foot.planted.begin(), foot.planted.end(),
                                             [&](Window window) { return window.to < time; });
      *out++ = next != foot.planted.end() && next->from <= time ? 1 : 0;
    }
  }
}

/// A rotation has two quaternions. This turns the one at `now` into that which is nearer to the
/// same joint's a frame `before`, so that the arrays are smooth.
void keep_sign(float* now, const float* before) {
  if (std::inner_product(now, now + 4, before, 0.0F) < 0)
    std::transform(now, now + 4, now, std::negate());
}

/// Writes one pose, and moves each pointer on past it.
void write_model_pose(const ModelPose& pose, SinewSamples& out) {
  for (size_t j = 0; out.positions != nullptr && j < pose.joints.size(); ++j)
    *out.positions++ = to_c(pose.joints[j].translation());
  for (size_t j = 0; out.matrices != nullptr && j < pose.joints.size(); ++j)
    *out.matrices++ = to_c(pose.joints[j]);
  for (size_t j = 0; out.rotations != nullptr && j < pose.joints.size(); ++j)
    out.rotations = std::copy_n(to_c(to_transform(pose.joints[j])).rotation, 4, out.rotations);
  if (out.morph_weights != nullptr)
    out.morph_weights =
        std::copy(pose.morph_weights.begin(), pose.morph_weights.end(), out.morph_weights);
}

}  // namespace

SinewStatus sinew_character_sample(const SinewCharacter* character, size_t clip, const float* times,
                                   size_t time_count, const SinewSamples* samples) {
  return guard([&] {
    require(clip < sinew_character_clip_count(character), "the character has no such clip");
    const Character& hero = *character->character;
    const std::span moments = items(times, time_count);
    require(
        std::none_of(moments.begin(), moments.end(), [](float time) { return std::isnan(time); }),
        "a time is not a number");
    SinewSamples out = sized(given(samples));
    const Mesh* const mesh = out.vertices != nullptr ? &mesh_of(hero, out.mesh) : nullptr;
    if (out.contacts != nullptr) write_contacts(hero, hero.clips[clip], moments, out.contacts);

    LocalPose local;
    ModelPose model;
    std::vector<Affine> palette(hero.model->skin.size());
    std::vector<Vec3> normals(mesh != nullptr ? mesh->positions.size() : 0);
    for (const float time : moments) {
      sample(hero.skeleton, hero.clips[clip], time, local);
      for (size_t j = 0; out.local != nullptr && j < local.joint_count(); ++j)
        *out.local++ = to_c(local.joint(j));
      to_model(hero.skeleton, local, model);
      write_model_pose(model, out);
      if (mesh == nullptr) continue;
      to_palette(hero.model->skin, model, palette);
      skin(*mesh, {palette,
                   model.morph_weights,
                   {reinterpret_cast<Vec3*>(out.vertices), normals.size()},
                   normals});
      out.vertices += normals.size();
    }
    const SinewSamples all = sized(samples);
    const size_t joints = hero.skeleton.size();
    for (size_t i = joints; i < joints * moments.size(); ++i) {
      if (all.rotations != nullptr)
        keep_sign(all.rotations + 4 * i, all.rotations + 4 * (i - joints));
      if (all.local != nullptr) keep_sign(all.local[i].rotation, all.local[i - joints].rotation);
    }
  });
}
