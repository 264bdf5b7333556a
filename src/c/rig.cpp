// Skeletons, meshes and clips from the host's arrays.

#include <fmt/format.h>

#include "c/library.hpp"
#include "runtime/text.hpp"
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
                 rig.rest != nullptr ? from_c(rig.rest[j]) : Transform{},
                 rig.bones == nullptr || rig.bones[j] != 0};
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

Avatar read_avatar(const SinewRig& rig) {
  Avatar avatar;
  for (const SinewExpression& one : sized_items(rig.expressions, rig.expression_count)) {
    const auto clash = [](SinewOverride theirs) {
      return choice<Expression::Override>(theirs, SINEW_OVERRIDE_BLEND);
    };
    avatar.expressions.push_back({given(one.name),
                                  {},
                                  one.binary != 0,
                                  clash(one.blink),
                                  clash(one.look),
                                  clash(one.mouth)});
    for (const auto [morph, weight] : items(one.binds, one.bind_count)) {
      require(morph < rig.morph_count, "an expression binds a morph that the rig lacks");
      avatar.expressions.back().binds.push_back({morph, checked(weight)});
    }
  }
  if (rig.eyes == nullptr) return avatar;
  const SinewEyes eyes = sized(rig.eyes);
  const auto range = [](SinewEyeRange theirs) {
    return Eyes::Range{checked(theirs.max_angle), checked(theirs.max_answer)};
  };
  avatar.eyes = {eyes.by_expressions != 0, from_c(eyes.offset), range(eyes.inward),
                 range(eyes.outward),      range(eyes.down),    range(eyes.up)};
  return avatar;
}

Asset read_rig(const SinewRig& rig) {
  require(rig.rest != nullptr, "the rig has no rest pose");
  CharacterParts parts{.name = rig.name != nullptr ? rig.name : "the rig",
                       .joints = read_joints(rig)};
  for (const std::string& name : texts(rig.morph_names, rig.morph_count))
    parts.morphs.push_back({name});
  for (const auto& [joint, inverse_bind] : items(rig.skin, rig.skin_count))
    parts.model.skin.push_back({joint, bit_cast<Affine>(inverse_bind)});
  for (const SinewMeshData& mesh : sized_items(rig.meshes, rig.mesh_count))
    parts.model.meshes.push_back(read_mesh(mesh));
  for (size_t j = 0; rig.roles != nullptr && j < rig.joint_count; ++j) {
    if (rig.roles[j] == nullptr) continue;
    const std::optional<Role> role = find_role(rig.roles[j]);
    if (!role)
      throw Error(one_line(fmt::format("{}: there is no role \"{}\"", parts.name, rig.roles[j])));
    parts.humanoid.set(*role, j);
  }
  Asset asset = make_asset(std::move(parts)).value();
  asset.avatar = read_avatar(rig);
  return asset;
}

Take read_local_frames(const Skeleton& skeleton, const SinewFrames& frames,
                       std::vector<std::string>& warnings) {
  const size_t count = frames.frame_count * skeleton.size();
  std::vector<Quat> rotations;
  for (size_t r = 0; frames.rotations != nullptr && r < count; ++r) {
    const float* const xyzw = frames.rotations + 4 * r;
    rotations.emplace_back(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
  }
  return make_take(
             skeleton,
             {given(frames.name),
              stated(frames.frame_rate).value_or(30),
              frames.frame_count,
              rotations,
              vectors(frames.translations, count),
              vectors(frames.scales, count),
              {frames.morph_weights,
               frames.morph_weights != nullptr ? frames.frame_count * skeleton.morphs().size() : 0},
              vectors(frames.axis_angles, count),
              from_c(frames.up).value_or(UpAxis::y),
              &warnings})
      .value();
}

PositionFrames read_positions(const SinewFrames& frames, size_t joints) {
  return {given(frames.name),
          stated(frames.frame_rate).value_or(30),
          vectors(frames.positions, frames.frame_count * joints),
          {frames.confidences, frames.confidences != nullptr ? frames.frame_count * joints : 0},
          from_c(frames.up)};
}

/// Adds what it guesses to `warnings`.
Take read_frames(const Character& character, const SinewFrames& frames,
                 std::vector<std::string>& warnings) {
  std::vector<std::string> guesses;
  PositionFrames positions = read_positions(frames, character.skeleton.size());
  positions.warnings = &guesses;
  Take take = frames.positions != nullptr ? make_take(character, positions).value()
                                          : read_local_frames(character.skeleton, frames, guesses);
  for (const std::string& guess : guesses) warnings.push_back(one_line(take.name + ": " + guess));
  return take;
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
                (theirs.rotations == nullptr && theirs.axis_angles == nullptr &&
                 theirs.translations == nullptr && theirs.scales == nullptr &&
                 theirs.morph_weights == nullptr),
            "frames have either positions or local transforms");
    if (theirs.rig == nullptr)
      return add_take(whole, read_frames(whole.character, theirs, whole.character.warnings));
    const SinewRig rig = sized(theirs.rig);
    Asset clips;
    if (rig.rest == nullptr && theirs.positions != nullptr) {
      clips = make_asset(read_joints(rig), read_positions(theirs, rig.joint_count)).value();
    } else {
      clips = read_rig(rig);
      clips.takes = {read_frames(make_library(clips).value().character, theirs, clips.warnings)};
    }
    add_takes(whole, clips, from_c(theirs.map, theirs.map_count)).value();
  });
}

SinewStatus sinew_library_add_array(SinewLibrary* library, const SinewArray* array) {
  return guard([&] {
    Library& whole = given(library)->library;
    const SinewArray theirs = sized(given(array));
    const auto copy = [](auto values) { return std::vector(values.begin(), values.end()); };
    const std::string name = given(theirs.name);
    Result<Asset> clips = make_asset(MotionArray{
        name, copy(items(theirs.shape, theirs.shape_count)),
        copy(items(theirs.values, theirs.value_count)),
        copy(items(theirs.confidences, theirs.confidence_count)),
        copy(vectors(theirs.translations, theirs.translation_count)), layout_named(theirs.layout),
        stated(theirs.frame_rate), std::nullopt, from_c(theirs.up)});
    if (!clips) throw Error(one_line(name + ": " + clips.error().what()));
    Asset asset = std::move(clips).value();
    for (std::string& warning : asset.warnings)
      warning = one_line(fmt::format("{}: {}", name, warning));
    add_takes(whole, asset, from_c(theirs.map, theirs.map_count)).value();
  });
}

const char* sinew_layout_joint_name(const char* layout, size_t index) {
  const Result<ArrayLayout> found = find_layout(text(layout));
  if (!found) return nullptr;
  const std::vector<std::string_view> names = joint_names(found.value());
  return index < names.size() ? names[index].data() : nullptr;
}
