#include "c/boundary.hpp"
#include "sinew/formats/load.hpp"

using namespace sinew;
using namespace sinew::c;

static_assert(sizeof(SinewVec3) == sizeof(Vec3) &&
              sizeof(SinewInfluences) == sizeof(InfluenceGroup));

SinewStatus sinew_character_load(const char* file, const char* const* clips, size_t clip_count,
                                 SinewCharacter** character) {
  return guard([&] {
    SinewCharacter*& result = *given(character);
    std::vector<std::filesystem::path> paths;
    for (const char* clip : room(clips, clip_count, clip_count)) paths.emplace_back(given(clip));
    result =
        new SinewCharacter{std::make_shared<Character>(load_character(given(file), paths).value())};
  });
}

void sinew_character_free(SinewCharacter* character) { delete character; }

const char* sinew_character_warning(const SinewCharacter* character, size_t index) {
  return character != nullptr ? text_at(character->character->warnings, index) : nullptr;
}

size_t sinew_character_joint_count(const SinewCharacter* character) {
  return character != nullptr ? character->character->skeleton.size() : 0;
}

const char* sinew_character_joint_name(const SinewCharacter* character, size_t joint) {
  if (joint >= sinew_character_joint_count(character)) return nullptr;
  return character->character->skeleton.joints()[joint].name.c_str();
}

int sinew_character_joint_parent(const SinewCharacter* character, size_t joint) {
  if (joint >= sinew_character_joint_count(character)) return no_parent;
  return character->character->skeleton.parents()[joint];
}

SinewStatus sinew_character_find_joint(const SinewCharacter* character, const char* name,
                                       size_t* joint) {
  return guard([&] { *given(joint) = given(character)->character->joint_id(given(name)).value(); });
}

size_t sinew_character_clip_count(const SinewCharacter* character) {
  return character != nullptr ? character->character->clips.size() : 0;
}

const char* sinew_character_clip_name(const SinewCharacter* character, size_t clip) {
  if (clip >= sinew_character_clip_count(character)) return nullptr;
  return character->character->clip_info[clip].name.c_str();
}

float sinew_character_clip_duration(const SinewCharacter* character, size_t clip) {
  if (clip >= sinew_character_clip_count(character)) return 0;
  return character->character->clips[clip].duration();
}

SinewStatus sinew_character_find_clip(const SinewCharacter* character, const char* name,
                                      size_t* clip) {
  return guard([&] { *given(clip) = given(character)->character->clip_id(given(name)).value(); });
}

size_t sinew_character_mesh_count(const SinewCharacter* character) {
  return character != nullptr ? character->character->model->meshes.size() : 0;
}

SinewStatus sinew_character_mesh(const SinewCharacter* character, size_t index, SinewMesh* mesh) {
  return guard([&] {
    require(index < sinew_character_mesh_count(character), "the character has no such mesh");
    const Mesh& own = character->character->model->meshes[index];
    *given(mesh) = {own.positions.size(),
                    reinterpret_cast<const SinewVec3*>(own.positions.data()),
                    reinterpret_cast<const SinewVec3*>(own.normals.data()),
                    own.uvs.empty() ? nullptr : &own.uvs[0].x,
                    own.first_group.data(),
                    reinterpret_cast<const SinewInfluences*>(own.groups.data()),
                    own.indices.size(),
                    own.indices.data()};
  });
}

size_t sinew_character_palette_size(const SinewCharacter* character) {
  return character != nullptr ? character->character->model->skin.size() : 0;
}
