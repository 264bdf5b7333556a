#pragma once

#include <map>

#include "apps/json.hpp"
#include "formats/loader.hpp"

/// The page's library is cooked in pieces by the worker's engine, and put together by the page's
/// own. An edit therefore redoes only its own clip. The page gives each piece a key, which changes
/// with all that the piece depends on.
namespace sinew::app {

class PieceCook {
 public:
  /// Writes the character as a cooked file with no clips, and returns its name and its warnings.
  Json cook_character(const std::string& key, const Recipe& recipe);
  /// The same for a clip, with no mesh. One that cannot be made has a `fault` instead.
  Json cook_clip(const std::string& key, const Recipe& recipe, const ClipRecipe& clip,
                 const std::string& file_version);

 private:
  ClipLoader& loader_for(const std::string& key, const Recipe& recipe);
  std::string write(const Character& character);

  std::string key_;
  std::optional<ClipLoader> loader_;
  size_t files_ = 0;
};

class PieceShelf {
 public:
  /// Takes in the request's `pieces`, and returns its `character` with its `clips`. Other pieces
  /// are forgotten.
  std::shared_ptr<const Character> assemble(const Json& request);

 private:
  std::map<std::string, Character> pieces_;
};

}  // namespace sinew::app
