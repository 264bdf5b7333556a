// Skeletons, meshes and clips from the host's arrays.

#include "c/library.hpp"
#include "sinew/asset/frames.hpp"
#include "sinew/asset/make_asset.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

std::vector<Joint> read_joints(const SinewRig& rig) {
  require(rig.joint_count > 0, "a rig needs a joint");
  const std::vector<std::string> names = texts(rig.joint_names, rig.joint_count);
  std::vector<Joint> joints(names.size());
  for (size_t j = 0; j < joints.size(); ++j)
    joints[j] = {names[j], given(rig.parents)[j],
                 rig.rest != nullptr ? from_c(rig.rest[j]) : Transform{}};
  return joints;
}

std::span<const Vec3> vectors(const SinewVec3* array, size_t count) {
  return {reinterpret_cast<const Vec3*>(array), array != nullptr ? count : 0};
}

Mesh read_mesh(const SinewMeshData& data) {
  const std::span positions = vectors(given(data.positions), data.vertex_count);
  const std::span indices = items(data.indices, data.index_count);
  std::vector<Influence> influences;
  for (uint32_t v = 0; v < data.vertex_count; ++v) {
    for (size_t i = 0; i < 4; ++i)
      influences.push_back(
          {v, given(data.influences)[v].entries[i], data.influences[v].weights[i]});
  }
  return make_mesh(text(data.name), {positions.begin(), positions.end()},
                   {indices.begin(), indices.end()}, influences)
      .value();
}

Asset read_rig(const SinewRig& rig) {
  require(rig.rest != nullptr, "the rig has no rest pose");
  CharacterParts parts{.name = rig.name != nullptr ? rig.name : "the rig",
                       .joints = read_joints(rig)};
  for (const std::string& name : texts(rig.morph_names, rig.morph_count))
    parts.morphs.push_back({name});
  for (const auto& [joint, inverse_bind] : items(rig.skin, rig.skin_count))
    parts.model.skin.push_back({joint, std::bit_cast<Affine>(inverse_bind)});
  for (const SinewMeshData& mesh : sized_items(rig.meshes, rig.mesh_count))
    parts.model.meshes.push_back(read_mesh(mesh));
  return make_asset(std::move(parts)).value();
}

Take read_local_frames(const Skeleton& skeleton, const SinewFrames& frames) {
  const size_t count = frames.frame_count * skeleton.size();
  std::vector<Quat> rotations;
  for (size_t r = 0; frames.rotations != nullptr && r < count; ++r) {
    const float* const xyzw = frames.rotations + 4 * r;
    rotations.emplace_back(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
  }
  return make_take(skeleton,
                   {given(frames.name),
                    stated(frames.frame_rate).value_or(30),
                    frames.frame_count,
                    rotations,
                    vectors(frames.translations, count),
                    vectors(frames.scales, count),
                    {frames.morph_weights, frames.morph_weights != nullptr
                                               ? frames.frame_count * skeleton.morphs().size()
                                               : 0}})
      .value();
}

PositionFrames read_positions(const SinewFrames& frames, size_t joints) {
  return {given(frames.name), stated(frames.frame_rate).value_or(30),
          vectors(frames.positions, frames.frame_count * joints)};
}

Take read_frames(const Character& character, const SinewFrames& frames) {
  if (frames.positions == nullptr) return read_local_frames(character.skeleton, frames);
  return make_take(character, read_positions(frames, character.skeleton.size())).value();
}

}  // namespace

SinewStatus sinew_library_create(const SinewRig* rig, SinewLibrary** library) {
  return guard([&] {
    SinewLibrary*& result = *given(library);
    result = new SinewLibrary{make_library(read_rig(sized(given(rig)))).value()};
  });
}

SinewStatus sinew_library_add_frames(SinewLibrary* library, const SinewFrames* frames) {
  return guard([&] {
    Library& whole = given(library)->library;
    const SinewFrames theirs = sized(given(frames));
    require(theirs.positions == nullptr ||
                (theirs.rotations == nullptr && theirs.translations == nullptr &&
                 theirs.scales == nullptr && theirs.morph_weights == nullptr),
            "frames have either positions or local transforms");
    if (theirs.rig == nullptr) return add_take(whole, read_frames(whole.character, theirs));
    const SinewRig rig = sized(theirs.rig);
    Asset clips;
    if (rig.rest == nullptr && theirs.positions != nullptr) {
      clips = make_asset(read_joints(rig), read_positions(theirs, rig.joint_count)).value();
    } else {
      clips = read_rig(rig);
      clips.takes = {read_frames(make_library(clips).value().character, theirs)};
    }
    add_takes(whole, clips, from_c(theirs.map, theirs.map_count)).value();
  });
}
