#pragma once

#include <filesystem>
#include <string_view>

#include "sinew/formats/load.hpp"

/// One reader for each format. They throw `Error`, and warn, with the place and the cause;
/// `read_asset` puts the file's name in front.
namespace sinew {

struct Source {
  /// Where to look for what the file refers to.
  std::filesystem::path file;
  /// With no byte order mark.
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

}  // namespace sinew
