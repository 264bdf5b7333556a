#pragma once

#include <filesystem>

#include "asset/source_file.hpp"
#include "formats/fbx/scene.hpp"
#include "sinew/asset/asset.hpp"

/// The steps that `read_fbx` is made of.
namespace sinew::fbx {

/// Rewrites an FBX 6 document so that it reads as an FBX 7 one.
void upgrade_from_6(Document& document);

/// One for each Material object, in the file's order, and then a plain one for faces that have
/// none. If `source` is not null, it gets their other textures.
std::vector<Material> read_materials(const std::vector<Object>& objects,
                                     const std::filesystem::path& file,
                                     std::vector<std::string>& warnings,
                                     detail::SourceFile* source);

/// Adds the nodes' user properties to `source`, and lists what no export can have.
void read_surplus(const std::vector<Object>& objects, const Scene& scene,
                  detail::SourceFile& source);

/// Adds the meshes and their skin to a model that has its materials. If `source` is not null, it
/// gets their other UV sets and their colours.
void read_meshes(const std::vector<Object>& objects, const Scene& scene, Model& model,
                 detail::SourceFile* source);

/// The takes that animate anything, with the transform chain baked into plain tracks.
std::vector<Take> read_takes(const Document& document, const std::vector<Object>& objects,
                             const Scene& scene);

}  // namespace sinew::fbx
