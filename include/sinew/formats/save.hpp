#pragma once

#include <filesystem>
#include <string>

#include "sinew/asset/arrays.hpp"
#include "sinew/asset/library.hpp"
#include "sinew/cooked/cooked.hpp"

/// Characters and their clips as the bytes of files. Only `save_library` touches the disk.
namespace SINEW_EXPORT sinew {

/// Controls what `export_library` writes.
struct ExportOptions {
  /// False writes an animation library: the skeleton, its skin's joints and the clips, with no
  /// mesh.
  bool mesh = true;
  /// Writes only this one of the library's clips.
  std::optional<size_t> clip;
  /// How to compress the clips, when the result is a cooked file.
  CompileOptions compile;
  /// The name of the file beside a .gltf that holds its data. By default it is that file's name
  /// with .bin.
  std::string buffer_name;
  /// For an array, which holds one clip. By default a .npy is `smpl22`, a .npz `smplh`, and a .json
  /// `mediapipe`.
  std::optional<ArrayLayout> layout;
  /// The frames a second of an array. By default they are the clip's, but a .npy cannot state them,
  /// so it has those of its layout's datasets unless the clip was resampled.
  std::optional<float> frame_rate;
};

/// The files that an export made, for the caller to write.
struct Exported {
  struct File {
    std::filesystem::path path;
    std::string bytes;
  };
  /// The file that was asked for, and then any that belong beside it.
  std::vector<File> files;
  /// What the format could not hold, a line each.
  std::vector<std::string> warnings;
};

/// Whether a file's extension is .glb, .gltf, .vrm, .fbx, .bvh, .sinew, .npy, .npz or .json.
bool can_export(const std::filesystem::path& file);

/// Converts a library to the format that the extension of `file` names. A glTF or VRM character
/// that goes to one of those formats keeps its own document, with animations added and nothing else
/// changed.
Result<Exported> export_library(const Library& library, const std::filesystem::path& file,
                                const ExportOptions& options = {});

/// Writes what `export_library` makes, whole or not at all, and returns its warnings. It replaces
/// `file` unless that is one of `Library::files_read`. Beside it, it replaces only what Sinew
/// wrote: if another file has the name of a .gltf's buffer, the buffer gets a number.
Result<std::vector<std::string>> save_library(const Library& library,
                                              const std::filesystem::path& file,
                                              const ExportOptions& options = {});

/// Returns a compiled character as binary glTF, with its skin, morphs, colour textures and all its
/// clips. It has only what playback keeps: to lose nothing, use `export_library`. Throws `Error`
/// for a character that the format cannot hold.
std::string to_glb(const Character& character);

/// Returns the pairs of joints in these bindings, as text that `read_joint_map` reads. Unless all
/// have the same pairs, each file gets a section of its own.
std::string to_joint_map(std::span<const Binding> bindings);

}  // namespace sinew
