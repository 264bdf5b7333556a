#pragma once

#include "sinew/formats/recipe.hpp"

/// The window and the page edit a library as a recipe that has a table for each of its clips, in
/// the library's order. These throw `Error`.
namespace sinew::app {

/// Returns the recipe of that form for a character, or another recipe, and then files of clips.
/// What the options say of reading and cleaning goes into its tables.
Recipe list_clips(std::span<const std::string> inputs, const LoadOptions& options);
Recipe list_clips(Recipe given, const LoadOptions& options);

}  // namespace sinew::app
