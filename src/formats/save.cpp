// Picks the writer for a file, and names what it leaves out.

#include "sinew/formats/save.hpp"

#include <algorithm>
#include <new>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/arrays/arrays.hpp"
#include "formats/files.hpp"
#include "formats/gltf/write.hpp"
#include "formats/writers.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"

namespace sinew {
namespace {

/// A cooked file holds what playback uses, and nothing else.
std::string write_cooked(const Library& library, const Shipment& shipment,
                         const CompileOptions& options) {
  Library chosen{library.character};
  for (const LibraryClip* clip : shipment.clips) chosen.clips.push_back(*clip);
  Character character = compile(std::move(chosen), options).value();
  if (!shipment.mesh)
    character.model = std::make_shared<Model>(Model{.skin = character.model->skin});
  const std::vector<std::string>& said = library.character.warnings;
  for (const std::string& warning : character.warnings) {
    if (std::find(said.begin(), said.end(), warning) == said.end())
      shipment.warnings.push_back(warning);
  }
  for (const detail::SourceFile::Node& node : shipment.source.nodes) {
    if (!node.properties.empty()) shipment.left_out.emplace_back("user properties");
  }
  return to_cooked(character);
}

std::vector<Exported::File> write_files(const Library& library, const Shipment& shipment,
                                        const std::filesystem::path& file,
                                        const ExportOptions& options) {
  const std::string extension = extension_of(file);
  if (is_array_extension(extension)) return {{file, write_array(shipment, extension, options)}};
  if (options.layout) throw Error("a layout is for a .npy, a .npz or a .json");
  if (extension == ".bvh") return {{file, write_bvh(shipment)}};
  if (shipment.mesh) shipment.left_out = shipment.source.unread;
  if (extension != ".fbx" && extension != ".sinew") return gltf::write_library(shipment, file);
  if (shipment.mesh) gltf::list_beyond_playback(shipment.source.gltf, shipment.left_out);
  std::vector<Exported::File> files(1, {file});
  files[0].bytes =
      extension == ".fbx" ? write_fbx(shipment) : write_cooked(library, shipment, options.compile);
  return files;
}

}  // namespace

bool can_export(const std::filesystem::path& file) {
  constexpr std::array known{".glb", ".gltf", ".vrm", ".fbx", ".bvh", ".sinew"};
  return std::find(known.begin(), known.end(), extension_of(file)) != known.end() ||
         is_array_extension(extension_of(file));
}

Result<Exported> export_library(const Library& library, const std::filesystem::path& file,
                                const ExportOptions& options) try {
  if (!can_export(file))
    throw Error("only .glb, .gltf, .vrm, .fbx, .bvh, .sinew, .npy, .npz and .json can be written");
  if (options.clip && *options.clip >= library.clips.size())
    throw Error(fmt::format("there is no clip {}", *options.clip));
  Exported exported;
  std::vector<std::string> left_out;
  const detail::SourceFile nothing_more;
  Shipment shipment{library.character,
                    library.source ? *library.source : nothing_more,
                    {},
                    options.mesh,
                    left_out,
                    exported.warnings,
                    options.buffer_name};
  for (size_t c = 0; c < library.clips.size(); ++c) {
    if (options.clip.value_or(c) == c) shipment.clips.push_back(&library.clips[c]);
  }
  exported.files = write_files(library, shipment, file, options);
  std::sort(left_out.begin(), left_out.end());
  left_out.erase(std::unique(left_out.begin(), left_out.end()), left_out.end());
  if (!left_out.empty())
    exported.warnings.push_back(fmt::format("left out: {}", fmt::join(left_out, "; ")));
  for (std::string& warning : exported.warnings)
    warning = one_line(fmt::format("{}: {}", utf8(file), warning));
  return exported;
} catch (const Error& error) {
  return Error(one_line(fmt::format("{}: {}", utf8(file), error.what())));
} catch (const std::bad_alloc&) {
  return Error(utf8(file) + ": needs more memory than there is");
}

}  // namespace sinew
