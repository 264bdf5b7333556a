// A character's meshes, bind pose and materials.

#include "c/boundary.hpp"

using namespace sinew;
using namespace sinew::c;

static_assert(sizeof(SinewVec3) == sizeof(Vec3) &&
              sizeof(SinewInfluences) == sizeof(InfluenceGroup) &&
              sizeof(SinewMeshPart) == sizeof(MeshPart));

namespace {

template <class Vector>
const float* floats_of(const std::vector<Vector>& list) {
  return list.empty() ? nullptr : &list[0].x;
}

const Material& material_of(const SinewCharacter* character, size_t index) {
  require(index < sinew_character_material_count(character), "the character has no such material");
  return character->character->model->materials[index];
}

const Texture& map_of(const Material& material, std::string_view name) {
  for (size_t kind = 0; kind < map_kind_count; ++kind) {
    if (name == map_name(static_cast<MapKind>(kind))) return material.maps[kind];
  }
  require(name == "color", "there is no such kind of map");
  return material.texture;
}

}  // namespace

size_t sinew_character_mesh_count(const SinewCharacter* character) {
  return character != nullptr ? character->character->model->meshes.size() : 0;
}

SinewStatus sinew_character_mesh(const SinewCharacter* character, size_t index, SinewMesh* mesh) {
  return guard([&] {
    const Mesh& own = mesh_of(*given(character)->character, index);
    *given(mesh) = {own.positions.size(),
                    reinterpret_cast<const SinewVec3*>(own.positions.data()),
                    reinterpret_cast<const SinewVec3*>(own.normals.data()),
                    floats_of(own.uvs),
                    own.first_group.data(),
                    reinterpret_cast<const SinewInfluences*>(own.groups.data()),
                    own.indices.size(),
                    own.indices.data()};
  });
}

size_t sinew_character_palette_size(const SinewCharacter* character) {
  return character != nullptr ? character->character->model->skin.size() : 0;
}

SinewStatus sinew_character_skin(const SinewCharacter* character, SinewSkinEntry* entries,
                                 size_t capacity) {
  return guard([&] {
    const std::vector<SkinEntry>& skin = given(character)->character->model->skin;
    const std::span out = room(entries, capacity, skin.size());
    for (size_t e = 0; e < out.size(); ++e) out[e] = {skin[e].joint, to_c(skin[e].inverse_bind)};
  });
}

SinewStatus sinew_character_mesh_details(const SinewCharacter* character, size_t mesh,
                                         SinewMeshDetails* details) {
  return guard([&] {
    const Mesh& own = mesh_of(*given(character)->character, mesh);
    give({0, own.name.c_str(), reinterpret_cast<const SinewMeshPart*>(own.parts.data()),
          own.parts.size(), floats_of(own.colors), floats_of(own.tangents), own.targets.size(),
          own.hidden ? 1 : 0, own.skinning == Skinning::dual_quaternion ? 1 : 0},
         details);
  });
}

const float* sinew_character_mesh_uvs(const SinewCharacter* character, size_t mesh, size_t set) {
  if (mesh >= sinew_character_mesh_count(character)) return nullptr;
  const Mesh& own = character->character->model->meshes[mesh];
  return set > own.more_uvs.size() ? nullptr
                                   : floats_of(set == 0 ? own.uvs : own.more_uvs[set - 1]);
}

SinewStatus sinew_character_morph_target(const SinewCharacter* character, size_t mesh, size_t index,
                                         SinewMorphTarget* target) {
  return guard([&] {
    const MorphTarget& own = mesh_of(*given(character)->character, mesh).targets.at(index);
    *given(target) = {own.morph, own.vertices.size(), own.vertices.data(),
                      reinterpret_cast<const SinewVec3*>(own.positions.data()),
                      reinterpret_cast<const SinewVec3*>(own.normals.data())};
  });
}

size_t sinew_character_material_count(const SinewCharacter* character) {
  return character != nullptr ? character->character->model->materials.size() : 0;
}

SinewStatus sinew_character_material(const SinewCharacter* character, size_t index,
                                     SinewMaterial* material) {
  return guard([&] {
    const Material& own = material_of(character, index);
    give({0,
          own.name.c_str(),
          static_cast<SinewShading>(own.shading),
          {own.color.r, own.color.g, own.color.b, own.color.a},
          to_c(own.emissive),
          own.metallic,
          own.roughness,
          to_c(own.specular),
          own.shininess,
          static_cast<SinewAlpha>(own.alpha),
          own.alpha_cutoff,
          own.normal_scale,
          own.occlusion_strength,
          own.unlit ? 1 : 0,
          own.double_sided ? 1 : 0},
         material);
  });
}

SinewStatus sinew_character_texture(const SinewCharacter* character, size_t material,
                                    const char* map, SinewTexture* texture) {
  return guard([&] {
    const Texture& own = map_of(material_of(character, material), given(map));
    if (!own.image) return give({}, texture);
    const auto [u, v] = own.transform.rows();
    give({0,
          own.image->pixels.data(),
          own.image->width,
          own.image->height,
          static_cast<SinewWrap>(own.wrap_u),
          static_cast<SinewWrap>(own.wrap_v),
          own.uv_set,
          {to_c(u), to_c(v)},
          own.channel},
         texture);
  });
}
