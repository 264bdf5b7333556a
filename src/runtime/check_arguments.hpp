#pragma once

#include "runtime/clip_data.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"
#include "sinew/runtime/model.hpp"

/// What the public side of the pose kernels checks.
namespace sinew::detail {

inline void check_layers(const Skeleton& skeleton, std::span<const Clip> clips,
                         std::span<const ClipSample> layers) {
  for (const ClipSample& layer : layers) {
    if (!(layer.weight > 0)) continue;
    require(layer.clip < clips.size(), "a layer names a clip that is not in the list");
    const ClipData& clip = data_of(clips[layer.clip]);
    require(clip.joint_count == skeleton.size() && clip.morph_count == skeleton.morphs().size(),
            "a clip is of another skeleton");
  }
}

inline void check_skin(std::span<const SkinEntry> skin, size_t joint_count) {
  uint32_t needed = 0;
  for (const SkinEntry& entry : skin) needed = std::max(needed, entry.joint);
  require(skin.empty() || needed < joint_count, "the skin is of another skeleton");
}

/// How many of a batch's inputs each character has.
inline size_t each_of(size_t inputs, size_t characters) {
  require(characters == 0 ? inputs == 0 : inputs % characters == 0,
          "a batch needs equally many inputs for each character");
  return characters == 0 ? 0 : inputs / characters;
}

}  // namespace sinew::detail
