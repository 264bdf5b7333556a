#pragma once

#include <filesystem>
#include <string_view>

#include "formats/text_lines.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/formats/load.hpp"

/// One reader for each format. They throw `Error`, and warn, with the place and the cause;
/// `read_asset` puts the file's name in front.
namespace sinew {

struct Source {
  /// Where to look for what the file refers to.
  std::filesystem::path file;
  /// With no byte order mark. Empty for BVH and OBJ.
  std::string_view bytes;
  ReadOptions options;
};

bool is_fbx(std::string_view bytes);
Asset read_fbx(const Source& source);

bool is_gltf(std::string_view bytes);
Asset read_gltf(const Source& source);

bool is_bvh(std::string_view text);
Asset read_bvh(const Source& source);

bool is_obj(std::string_view text);
Asset read_obj(const Source& source);

/// Of the first line that is neither blank nor a comment after #.
std::string_view first_word(std::string_view text);

/// Enough of the start of a text file to tell its format by.
std::string opening(std::string_view bytes);

/// Runs `read`, and puts the file's name in front of what it warns of or throws.
template <class Read>
auto read_named(const std::filesystem::path& file, Read read) -> Result<decltype(read())> {
  const auto about_file = [&](const std::string& text) {
    return one_line(utf8(file) + ": " + text);
  };
  try {
    auto asset = read();
    asset.name = utf8(file);
    for (std::string& warning : asset.warnings) warning = about_file(warning);
    return asset;
  } catch (const LocatedError& error) {
    return Error(one_line(error.what()));
  } catch (const Error& error) {
    return Error(about_file(error.what()));
  } catch (const std::bad_alloc&) {
    return Error(about_file("needs more memory than there is"));
  }
}

}  // namespace sinew
