#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sinew/asset/take.hpp"
#include "sinew/runtime/avatar.hpp"
#include "sinew/runtime/humanoid.hpp"
#include "sinew/runtime/model.hpp"

namespace sinew::detail {
struct SourceFile;
}

namespace SINEW_EXPORT sinew {

/// A model file's contents in a form that no longer depends on its format: in metres, with Y up, at
/// full precision. `compile` makes a playable `Character` of it.
struct Asset {
  /// The file's name, as messages should give it.
  std::string name;
  /// The file's format in words, such as "FBX 7.4, binary".
  std::string format;
  /// The file's unit of length, in metres.
  float file_unit = 1;
  Skeleton skeleton;
  Model model;
  std::vector<Take> takes;
  std::vector<std::string> warnings;
  /// The roles that the file itself gives its joints, as VRM does. `compile` finds the rest.
  Humanoid humanoid;
  /// All that the file holds beyond what playback needs, for export. It is null unless that was
  /// asked for with `ReadOptions::keep_source`.
  std::shared_ptr<const detail::SourceFile> source;
  /// In a VRM animation, each expression is bound to one morph, whose tracks are its weights.
  Avatar avatar;
  /// In a VRM animation, the joint whose rotation says where the eyes look, seen from the head.
  std::optional<size_t> gaze_joint;
};

}  // namespace sinew
