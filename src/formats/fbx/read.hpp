#pragma once

#include <filesystem>

#include "asset/source_file.hpp"
#include "formats/fbx/scene.hpp"
#include "formats/readers.hpp"
#include "sinew/asset/asset.hpp"

/// The steps that `read_fbx` is made of.
namespace sinew::fbx {

/// Rewrites an FBX 6 document so that it reads as an FBX 7 one.
void upgrade_from_6(Document& document);

struct Materials {
  /// One for each Material object, in the file's order, and then a plain one for faces that have
  /// none.
  std::vector<Material> list;
  /// FBX names a texture's UV set, and each mesh has its own order of sets. Until a material is on
  /// a mesh, its textures' `uv_set` is an index into these.
  std::vector<std::string> uv_names;
};

Materials read_materials(const Document& document, const std::vector<Object>& objects,
                         const Source& source, std::vector<std::string>& warnings);

/// Adds the nodes' user properties to `source`, and lists what no export can have.
void read_surplus(const std::vector<Object>& objects, const Scene& scene,
                  detail::SourceFile& source);

/// The meshes, their skin and their materials.
Model read_model(const std::vector<Object>& objects, const Scene& scene,
                 const Materials& materials);

/// The takes that animate anything, with the transform chain baked into plain tracks. `unplayed`
/// gets a sentence for each that animates what cannot be played.
std::vector<Take> read_takes(const Document& document, const std::vector<Object>& objects,
                             const Scene& scene, std::vector<std::string>& unplayed);

}  // namespace sinew::fbx
