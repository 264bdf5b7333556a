// Any library goes out in each format, and comes back the same, with nothing of what was left out.

#include <gtest/gtest.h>

#include "sinew/asset/edit_library.hpp"
#include "sinew/asset/make_asset.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

constexpr int trip_rate = 30;

Take random_take(Dice& dice, const std::string& name, size_t joints) {
  const size_t frames = Dice::count(2, 12);
  Take take{name, static_cast<float>(frames) / trip_rate, trip_rate};
  for (size_t j = 0; j < joints; ++j) {
    JointTracks& tracks = take.joints.emplace_back(JointTracks{j});
    const bool slides = j == 0 || dice.index(3) == 0;
    for (size_t f = 0; f <= frames; ++f) {
      tracks.rotation.add(static_cast<float>(f) / trip_rate, dice.rotation());
      if (slides) tracks.translation.add(static_cast<float>(f) / trip_rate, dice.vector(0.5F));
    }
  }
  return take;
}

Library random_library(Dice& dice) {
  CharacterParts parts{.name = "creature"};
  const size_t joints = Dice::count(2, 8);
  for (size_t j = 0; j < joints; ++j)
    parts.joints.push_back({"j" + std::to_string(j),
                            j == 0 ? no_parent : static_cast<int>(dice.index(j)),
                            {dice.vector(0.5F), dice.rotation()}});
  const std::vector<Influence> influences{{0, 0, 1}, {1, 1, 1}, {2, 1, 1}};
  parts.model.meshes.push_back(
      make_mesh("hide", {dice.vector(1), dice.vector(1), dice.vector(1)}, {0, 1, 2}, influences)
          .value());
  Library library = make_library(make_asset(std::move(parts)).value()).value();
  std::vector<std::string> names{"2", "0", "Take 001", "walk \"fast\"", "歩く", "a|b"};
  for (size_t count = Dice::count(2, 4); count > 0; --count) {
    const auto name = names.begin() + static_cast<ptrdiff_t>(dice.index(names.size()));
    add_take(library, random_take(dice, *name, joints));
    names.erase(name);
  }
  return library;
}

void demand_same_motion(const Library& sent, size_t sent_clip, const Library& back,
                        size_t back_clip, double tolerance) {
  const Take& take = sent.clips[sent_clip].take;
  demand_near(back.clips[back_clip].take.duration, take.duration, 1e-4, "the duration");
  const Skeleton& before = sent.character.skeleton;
  const Skeleton& after = back.character.skeleton;
  for (const float time : take.joints[0].rotation.times) {
    const ModelPose wanted = to_model(before, evaluate(before, take, time));
    const ModelPose found = to_model(after, evaluate(after, back.clips[back_clip].take, time));
    for (size_t j = 0; j < before.size(); ++j)
      demand_near(found.joints[after.find(before.joints()[j].name).value()].translation(),
                  wanted.joints[j].translation(), tolerance);
  }
}

template <class T>
bool holds_bytes(const std::string& file, const T& value) {
  return file.find(std::string_view(reinterpret_cast<const char*>(&value), sizeof value)) !=
         std::string::npos;
}

TEST(RoundTrip, ALibraryComesBackFromEachFormat) {
  for_all(20, [](Dice& dice) {
    const Folder folder;
    const Library library = random_library(dice);
    for (const std::string name : {"a.glb", "a.gltf", "a.fbx", "a.sinew"}) {
      save_library(library, folder.path() / name).value();
      const Library back = load_library(folder.path() / name).value();
      demand(back.clips.size() == library.clips.size(), name + " has every clip");
      for (size_t c = 0; c < back.clips.size(); ++c) {
        demand(back.clips[c].info.name == library.clips[c].info.name, name + " keeps a name");
        demand_same_motion(library, c, back, c, name == "a.sinew" ? 1e-2 : 1e-4);
      }
    }
    const size_t chosen = dice.index(library.clips.size());
    save_library(library, folder.path() / "a.bvh", {.clip = chosen}).value();
    demand_same_motion(
        library, chosen,
        load_library(folder.path() / "a.bvh", {}, {.unit = 0.01F, .up = UpAxis::y}).value(), 0,
        1e-4);
  });
}

TEST(RoundTrip, NothingStaysOfWhatIsLeftOut) {
  for_all(20, [](Dice& dice) {
    const Folder folder;
    const Library made = random_library(dice);
    save_library(made, folder.path() / "whole.glb").value();
    const Library library = load_library(folder.path() / "whole.glb").value();
    const size_t chosen = dice.index(library.clips.size());
    const size_t other = (chosen + 1) % library.clips.size();
    const Vec3 key = made.clips[other].take.joints[0].translation.values[1];
    const Vec3 vertex = made.character.model->meshes[0].positions[1];
    demand(holds_bytes(folder.read("whole.glb"), key), "the search finds a key that is there");
    for (const std::string name : {"a.glb", "a.fbx", "a.sinew", "a.bvh"}) {
      save_library(library, folder.path() / name, {.mesh = false, .clip = chosen}).value();
      const std::string bytes = folder.read(name);
      demand(!holds_bytes(bytes, key) && !holds_bytes(bytes, vertex), name + " has no numbers");
      const std::string& left_out = library.clips[other].info.name;
      demand(left_out.size() < 4 || bytes.find(left_out) == std::string::npos, "nor a name");
      const Library back = load_library(folder.path() / name).value();
      demand(back.clips.size() == 1 && back.character.model->meshes.empty(), "one clip is left");
    }
  });
}

}  // namespace
}  // namespace sinew::test
