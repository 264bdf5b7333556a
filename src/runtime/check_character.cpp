#include "runtime/check_character.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "runtime/clip_data.hpp"
#include "runtime/inside.hpp"
#include "runtime/reach.hpp"
#include "runtime/text.hpp"
#include "sinew/runtime/make_character.hpp"

namespace sinew {
namespace detail {
namespace {

void demand(bool holds, const char* fault) {
  if (!holds) throw Error(fault);
}

/// Runs `check`, and says in any error which thing it was about.
template <class Check>
void about(const char* kind, const std::string& name, Check check) try {
  check();
} catch (const Error& error) {
  throw Error(std::string(kind) + " \"" + name + "\": " + error.what());
}

/// `T` is floats and nothing else.
template <class T>
bool usable(std::span<const T> values) {
  const std::span numbers(reinterpret_cast<const float*>(values.data()),
                          values.size_bytes() / sizeof(float));
  int wild = 0;
  for (const float number : numbers) wild |= static_cast<int>(!(std::abs(number) < 1e30F));
  return wild == 0;
}

template <class... Ts>
bool usable_each(const Ts&... values) {
  return (usable(std::span(&values, 1)) && ...);
}

bool all_below(std::span<const uint32_t> indices, size_t count) {
  uint32_t highest = 0;
  for (const uint32_t index : indices) highest = std::max(highest, index);
  return indices.empty() || highest < count;
}

void check_mesh(const Mesh& mesh, const Model& model, size_t morphs) {
  const size_t count = mesh.positions.size();
  demand(mesh.normals.size() == count, "it needs a normal for each vertex");
  demand(mesh.first_group.size() == count + 1, "it is not bound to the skin: call set_influences");
  demand((mesh.uvs.empty() || mesh.uvs.size() == count) &&
             (mesh.colors.empty() || mesh.colors.size() == count) &&
             mesh.file_vertex_count <= count && count > 0,
         "a mesh's lists are of unequal lengths");
  demand(usable<Vec3>(mesh.positions) && usable<Vec3>(mesh.normals) && usable<Vec2>(mesh.uvs) &&
             usable<Vec4>(mesh.colors),
         "a vertex is not finite");
  demand(mesh.more_uvs.size() < (mesh.uvs.empty() ? 1 : max_uv_sets) &&
             (mesh.tangents.empty() || mesh.tangents.size() == count) &&
             usable<Vec4>(mesh.tangents) &&
             std::all_of(mesh.more_uvs.begin(), mesh.more_uvs.end(),
                         [&](const std::vector<Vec2>& set) {
                           return set.size() == count && usable<Vec2>(set);
                         }),
         "a mesh's UV sets or tangents are out of range");
  demand(mesh.first_group[0] == 0 && mesh.first_group.back() == mesh.groups.size() &&
             std::adjacent_find(mesh.first_group.begin(), mesh.first_group.end(),
                                std::greater_equal{}) == mesh.first_group.end(),
         "a vertex has no influences");
  for (const auto& [entries, weights] : mesh.groups) {
    demand(
        std::max({entries[0], entries[1], entries[2], entries[3]}) < model.skin.size() &&
            weights[0] > 0 &&
            std::all_of(weights.begin(), weights.end(), [](float w) { return w >= 0 && w <= 1; }),
        "an influence is out of range");
  }
  demand(static_cast<unsigned>(mesh.skinning) < 2 && mesh.indices.size() % 3 == 0 &&
             all_below(mesh.indices, count),
         "a triangle is out of range");
  for (const MeshPart& part : mesh.parts) {
    demand(uint64_t{part.first_index} + part.index_count <= mesh.indices.size() &&
               part.material < model.materials.size(),
           "a mesh's part is out of range");
  }
  for (const MorphTarget& target : mesh.targets) {
    demand(target.morph < morphs && all_below(target.vertices, count) &&
               target.positions.size() == target.vertices.size() &&
               target.normals.size() == target.vertices.size() && usable<Vec3>(target.positions) &&
               usable<Vec3>(target.normals),
           "a morph is out of range");
  }
}

template <class Enum>
bool at_most(Enum value, Enum last) {
  return static_cast<unsigned>(value) <= static_cast<unsigned>(last);
}

void check_texture(const Texture& texture) {
  demand(at_most(texture.wrap_u, Wrap::mirror) && at_most(texture.wrap_v, Wrap::mirror) &&
             at_most(texture.mipmaps, Mipmaps::linear) && texture.uv_set < max_uv_sets &&
             texture.channel < 4 && usable_each(texture.transform),
         "a material is out of range");
  const Image* const image = texture.image.get();
  demand(image == nullptr || (image->width > 0 && image->height > 0 &&
                              image->pixels.size() == uint64_t{4} * image->width * image->height),
         "an image is not of its size");
}

void check_material(const Material& m) {
  const Toon& t = m.toon;
  demand(usable_each(m.color, m.specular, m.shininess, m.emissive, m.alpha_cutoff, m.metallic,
                     m.roughness, m.reflectance, m.grazing_reflectance, m.normal_scale,
                     m.occlusion_strength) &&
             usable_each(t.shade, t.shift, t.shift_map_scale, t.sharpness, t.ambient_evenness,
                         t.matcap, t.rim, t.rim_power, t.rim_lift, t.rim_lit, t.outline_width,
                         t.outline_color, t.outline_lit) &&
             at_most(m.alpha, AlphaMode::blend) && at_most(m.shading, Shading::toon),
         "a material is out of range");
  check_texture(m.texture);
  for (const Texture& map : m.maps) check_texture(map);
}

void check_avatar(const Avatar& avatar, const Skeleton& skeleton) {
  for (const BoneCollider& collider : avatar.colliders)
    demand(collider.joint < skeleton.size() &&
               usable_each(collider.from, collider.to, collider.radius),
           "a collider is out of range");
  size_t first_free = 0;
  for (const SpringJoint& spring : avatar.springs) {
    demand(
        spring.joint >= first_free && spring.joint < skeleton.size() &&
            spring.centre.value_or(0) < skeleton.size() &&
            all_below(spring.colliders, avatar.colliders.size()) &&
            usable_each(spring.tip, spring.stiffness, spring.drag, spring.gravity, spring.radius),
        "a spring bone is out of range");
    first_free = spring.joint + 1;
  }
  for (const Expression& expression : avatar.expressions) {
    for (const auto [morph, weight] : expression.binds)
      demand(morph < skeleton.morphs().size() && usable_each(weight),
             "an expression is out of range");
  }
  const Eyes& eyes = avatar.eyes;
  demand(usable_each(eyes.offset, eyes.inward, eyes.outward, eyes.down, eyes.up),
         "the eyes are out of range");
}

}  // namespace

void check_clips(const Character& character) {
  if (character.clip_info.size() != character.clips.size())
    throw Error("it has " + std::to_string(character.clips.size()) + " clips but " +
                std::to_string(character.clip_info.size()) +
                " entries in clip_info, which needs one with a name for each clip");
  for (size_t c = 0; c < character.clips.size(); ++c) {
    const ClipInfo& info = character.clip_info[c];
    const ClipData& clip = data_of(character.clips[c]);
    about("clip", info.name, [&] {
      demand(clip.joint_count == character.skeleton.size() &&
                 clip.morph_count == character.skeleton.morphs().size(),
             "it was made for another skeleton");
      demand(usable_each(info.frame_rate) && info.frame_rate > 0,
             "its frame rate must be positive");
      demand(usable_each(info.error, info.travel), "its error or travel is out of range");
      for (const ClipRange& range : info.ranges)
        demand(range.from >= 0 && range.from <= range.to && usable_each(range.to, range.favour),
               "one of its ranges starts before 0, ends before it starts, or is out of range");
    });
  }
}

void check_all(const Character& character) {
  const Skeleton& skeleton = character.skeleton;
  demand(skeleton.size() > 0, "it has no joints");
  demand(character.model != nullptr, "its model is null");
  for (const Joint& joint : skeleton.joints()) {
    about("joint", joint.name, [&] {
      demand(usable_each(joint.rest), "its rest transform is out of range");
      demand(std::abs(glm::length(joint.rest.rotation) - 1) < 1e-3F,
             "its rest rotation is not of unit length");
    });
  }
  for (const Morph& morph : skeleton.morphs())
    about("morph", morph.name,
          [&] { demand(usable_each(morph.rest_weight), "its weight is out of range"); });
  demand(character.size > 0 && usable_each(character.size, character.file_unit), "it has no size");
  for (size_t r = 0; r < role_count; ++r)
    demand(character.humanoid.joint(static_cast<Role>(r)).value_or(0) < skeleton.size(),
           "a role's joint is out of range");
  demand(character.forward.y == 0 && std::abs(glm::length(character.forward) - 1) < 1e-3F,
         "it faces no horizontal way");
  check_avatar(character.avatar, skeleton);
  const Model& model = *character.model;
  for (const SkinEntry& entry : model.skin)
    demand(entry.joint < skeleton.size() && usable_each(entry.inverse_bind),
           "an entry of the skin is out of range");
  for (const Material& material : model.materials)
    about("material", material.name, [&] { check_material(material); });
  for (const Mesh& mesh : model.meshes)
    about("mesh", mesh.name, [&] { check_mesh(mesh, model, skeleton.morphs().size()); });
  demand(stays_in_range(skeleton), "a joint or a morph is out of range");
  check_clips(character);
  for (size_t c = 0; c < character.clips.size(); ++c) {
    about("clip", character.clip_info[c].name, [&] {
      demand(stays_in_range(skeleton, character.clips[c]),
             "it moves a joint or a morph out of range");
    });
  }
}

}  // namespace detail

Result<void> check_character(const Character& character) try {
  detail::check_all(character);
  return {};
} catch (const Error& error) {
  return Error(one_line(character.name + ": " + error.what()));
}

}  // namespace sinew
