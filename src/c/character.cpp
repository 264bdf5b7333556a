#include "c/boundary.hpp"
#include "runtime/utf8.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/runtime/hierarchy.hpp"

using namespace sinew;
using namespace sinew::c;

SinewStatus sinew_character_load(const char* file, const char* const* clips, size_t clip_count,
                                 SinewCharacter** character) {
  return guard([&] {
    SinewCharacter*& result = *given(character);
    std::vector<std::filesystem::path> paths;
    for (const char* clip : room(clips, clip_count, clip_count))
      paths.push_back(to_path(given(clip)));
    result = new SinewCharacter{
        std::make_shared<Character>(load_character(to_path(given(file)), paths).value())};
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

float sinew_character_clip_frame_rate(const SinewCharacter* character, size_t clip) {
  return clip < sinew_character_clip_count(character)
             ? character->character->clip_info[clip].frame_rate
             : 0;
}

int sinew_character_role(const SinewCharacter* character, const char* role) {
  int found = -1;
  guard([&] {
    if (const std::optional<Role> known = find_role(given(role))) {
      if (const std::optional<size_t> joint = given(character)->character->humanoid.joint(*known))
        found = static_cast<int>(*joint);
    }
  });
  return found;
}

SinewVec3 sinew_character_forward(const SinewCharacter* character) {
  return character != nullptr ? to_c(character->character->forward) : SinewVec3{};
}

SinewStatus sinew_character_rest_pose(const SinewCharacter* character, SinewTransform* joints,
                                      size_t capacity) {
  return guard(
      [&] { copy_out(given(character)->character->skeleton.rest_pose(), joints, capacity); });
}

SinewStatus sinew_character_rest_model_pose(const SinewCharacter* character, SinewMatrix* joints,
                                            size_t capacity) {
  return guard([&] {
    const Skeleton& skeleton = given(character)->character->skeleton;
    copy_out(to_model(skeleton, skeleton.rest_pose()).joints, joints, capacity);
  });
}

size_t sinew_character_morph_count(const SinewCharacter* character) {
  return character != nullptr ? character->character->skeleton.morphs().size() : 0;
}

const char* sinew_character_morph_name(const SinewCharacter* character, size_t morph) {
  return morph < sinew_character_morph_count(character)
             ? character->character->skeleton.morphs()[morph].name.c_str()
             : nullptr;
}
