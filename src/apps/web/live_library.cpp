#include "apps/web/live_library.hpp"

#include <fstream>

#include <fmt/format.h>

#include "asset/assemble.hpp"
#include "formats/files.hpp"
#include "sinew/cooked/cooked.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::app {
namespace {

/// Files often begin with a take that only holds the rest pose.
bool moves(const Take& take) {
  const auto turns = [](const JointTracks& tracks) {
    const std::vector<Quat>& keys = tracks.rotation.values;
    return std::any_of(keys.begin(), keys.end(),
                       [&](Quat key) { return angle_between(key, keys[0]) > radians(1); });
  };
  return take.duration > 0.1F && std::any_of(take.joints.begin(), take.joints.end(), turns);
}

}  // namespace

ClipLoader& PieceCook::loader_for(const std::string& key, const Recipe& recipe) {
  if (!loader_ || key != key_) loader_.emplace(recipe);
  key_ = key;
  return loader_.value();
}

std::string PieceCook::write(const Character& character) {
  std::string file = fmt::format("/piece{}.sinew", files_++);
  std::ofstream(file, std::ios::binary) << to_cooked(character);
  return file;
}

Json PieceCook::cook_character(const std::string& key, const Recipe& recipe) {
  const Character character = compile(Library{loader_for(key, recipe).character()}).value();
  return {{"file", write(character)}, {"warnings", character.warnings}};
}

Json PieceCook::cook_clip(const std::string& key, const Recipe& recipe, const ClipRecipe& clip,
                          const std::string& file_version) {
  ClipLoader& loader = loader_for(key, recipe);
  try {
    ClipLoader::Loaded loaded = loader.load(clip, file_version);
    const bool lively = moves(loaded.clip.take);
    Library alone{loader.character(), {std::move(loaded.clip)}};
    alone.character.warnings = std::move(loaded.warnings);
    Character compiled = compile(std::move(alone)).value();
    compiled.model = std::make_shared<Model>(Model{.skin = compiled.model->skin});
    return {{"file", write(compiled)},
            {"warnings", compiled.warnings},
            {"length", loaded.take_duration},
            {"moves", lively}};
  } catch (const Error& error) {
    return {{"fault", error.what()}, {"warnings", Json::array()}};
  }
}

std::shared_ptr<const Character> PieceShelf::assemble(const Json& request) {
  for (const Json& piece : request.at("pieces")) {
    const std::string file = piece.at("file");
    pieces_[piece.at("key")] = read_cooked(read_file(file), "your character").value();
    std::filesystem::remove(file);
  }
  std::map<std::string, Character> used;
  const auto use = [&](const std::string& key) -> const Character& {
    if (pieces_.contains(key)) used.insert(pieces_.extract(key));
    return used.at(key);
  };
  auto character = std::make_shared<Character>(use(request.at("character")));
  for (const Json& clip : request.at("clips")) {
    const Character& piece = use(clip.at("key"));
    character->clips.push_back(piece.clips.at(0));
    character->clip_info.emplace_back(piece.clip_info.at(0)).name = clip.at("name");
  }
  pieces_ = std::move(used);
  return character;
}

}  // namespace sinew::app
