// The ways into the loader: from a recipe, or from a character and its clips.

#include "sinew/formats/load.hpp"

#include "formats/loader.hpp"
#include "math/float_mode.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"

namespace sinew {
namespace {

Recipe recipe_of(const std::filesystem::path& character,
                 const std::vector<std::filesystem::path>& clips,
                 std::vector<std::filesystem::path>& read) {
  Recipe recipe = is_recipe(character) ? read_recipe(character, &read).value() : Recipe{character};
  for (const std::filesystem::path& input : clips) {
    if (is_recipe(input))
      throw Error(utf8(input) + ": is a recipe, which goes first, in the character's place");
  }
  if (!clips.empty()) recipe.add_place.clear();
  recipe.add.insert(recipe.add.end(), clips.begin(), clips.end());
  return recipe;
}

/// Runs `load` with a list for the files that it reads, which the caller gets even if it fails.
template <class Made, class Load>
Result<Made> logging_reads(const LoadOptions& options, Load load) try {
  std::vector<std::filesystem::path> unwanted;
  return load(options.files_read != nullptr ? *options.files_read : unwanted);
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace

Result<Library> load_library(const Recipe& recipe, const LoadOptions& options) {
  const detail::StandardFloats floats;
  return logging_reads<Library>(
      options, [&](auto& read) { return run_recipe(recipe, options, true, read); });
}

Result<Library> load_library(const std::filesystem::path& character,
                             const std::vector<std::filesystem::path>& clips,
                             const LoadOptions& options) {
  const detail::StandardFloats floats;
  return logging_reads<Library>(options, [&](auto& read) {
    return run_recipe(recipe_of(character, clips, read), options, true, read);
  });
}

Result<Character> load_character(const std::filesystem::path& character,
                                 const std::vector<std::filesystem::path>& clips,
                                 const LoadOptions& options) {
  const detail::StandardFloats floats;
  return logging_reads<Character>(options, [&](auto& read) {
    return compile(run_recipe(recipe_of(character, clips, read), options, false, read),
                   options.compile);
  });
}

}  // namespace sinew
