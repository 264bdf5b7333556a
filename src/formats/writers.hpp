#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "asset/source_file.hpp"
#include "sinew/asset/library.hpp"

/// What the writers of the formats share. They throw `Error` with the cause alone.
namespace sinew {

/// What goes into one file.
struct Shipment {
  const Character& character;
  /// Empty where the character's file had nothing more than the character has.
  const detail::SourceFile& source;
  std::vector<const LibraryClip*> clips;
  bool mesh = true;
  /// A writer adds what its format cannot hold, as in "cameras".
  std::vector<std::string>& left_out;
  std::vector<std::string>& warnings;
  /// As in `ExportOptions`.
  std::string buffer_name;
};

std::string write_fbx(const Shipment& shipment);
/// Takes at most one clip.
std::string write_bvh(const Shipment& shipment);

/// For a format that has no place for what a VRM adds: names those parts as left out.
void list_avatar_parts(const Shipment& shipment);

/// Returns `name` or, if that is taken, the same with the first number that is free.
std::string free_name(const std::string& name, std::span<const std::string> taken,
                      char separator = ' ');

/// For a format that has a key at every frame. Returns the time in the take of each frame, `step`
/// seconds apart, and warns if it has keys between them. The last frame is the take's end, which
/// moves by up to half a frame to be on one.
std::vector<float> frame_times(const LibraryClip& clip, double step,
                               std::vector<std::string>& warnings);

/// Returns the degrees about X, Y and Z that give Rz * Ry * Rx. Of all that do, these are the
/// nearest to `before`, so that curves stay smooth.
Vec3 to_euler_degrees(Quat rotation, Vec3 before);

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace sinew
