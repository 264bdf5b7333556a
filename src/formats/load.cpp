#include "sinew/formats/load.hpp"

#include <algorithm>

#include "asset/text.hpp"
#include "formats/files.hpp"
#include "formats/readers.hpp"
#include "sinew/mannequin/mannequin.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// What a file that is no model seems to be instead.
std::string describe_stranger(std::string_view bytes) {
  const size_t first = bytes.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return "is empty";
  const std::string start = lower_case(std::string(bytes.substr(first, 64)));
  if (start.starts_with("version https://git-lfs")) {
    return "is a Git LFS pointer, not the file itself: run \"git lfs pull\"";
  }
  if (start.starts_with("pk\x03\x04")) return "is a zip archive: unpack it first";
  if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
    return "is a web page, not a model: download it again";
  }
  return "is not in a known format: expected FBX, glTF or GLB";
}

Asset read_by_content(const fs::path& file, const ReadOptions& options) {
  const std::string contents = read_file(file);
  std::string_view bytes = contents;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (is_gltf(bytes)) return read_gltf({file, bytes, options});
  if (is_fbx(bytes)) return read_fbx({file, bytes, options});
  throw Error(describe_stranger(bytes));
}

/// The model files in a folder or, for anything else, the path itself.
std::vector<fs::path> expand(const fs::path& input) {
  std::error_code fault;
  if (!fs::is_directory(input, fault)) return {input};
  std::vector<fs::path> files = list_folder(input);
  std::erase_if(files, [&](const fs::path& file) {
    const std::string extension = lower_case(file.extension().string());
    // macOS leaves a hidden "._" twin beside each file on a foreign disk.
    return file.filename().string().starts_with('.') || fs::is_directory(file, fault) ||
           (extension != ".fbx" && extension != ".gltf" && extension != ".glb");
  });
  if (!files.empty()) return files;
  if (input == mannequin_name) return {input};
  throw Error(input.string() + ": the folder has no .fbx, .gltf or .glb file");
}

/// Reads the first file that has a mesh, or else the first, and takes it off the list.
Asset take_character(std::vector<fs::path>& files) {
  auto chosen = files.begin();
  Asset character = read_asset(*chosen).value();
  for (auto file = chosen + 1; character.model.meshes.empty() && file != files.end(); ++file) {
    Asset candidate = read_asset(*file).value();
    if (candidate.model.meshes.empty()) continue;
    character = std::move(candidate);
    chosen = file;
  }
  files.erase(chosen);
  return character;
}

}  // namespace

Result<Asset> read_asset(const fs::path& file, const ReadOptions& options) {
  std::error_code fault;
  if (file == mannequin_name && !fs::is_regular_file(file, fault)) return make_mannequin();
  const auto about_file = [&](const std::string& text) {
    return one_line(file.string() + ": " + text);
  };
  try {
    Asset asset = read_by_content(file, options);
    asset.name = file.string();
    for (std::string& warning : asset.warnings) warning = about_file(warning);
    return asset;
  } catch (const Error& error) {
    return Error(about_file(error.what()));
  } catch (const std::bad_alloc&) {
    return Error(about_file("needs more memory than there is"));
  }
}

Result<Character> load_character(const fs::path& character, const std::vector<fs::path>& clips,
                                 const CompileOptions& options) try {
  std::vector<fs::path> files = expand(character);
  Asset asset = take_character(files);
  for (const fs::path& input : clips) {
    for (const fs::path& file : expand(input)) {
      // A character is often kept in the folder of its clips, and its own are in already.
      std::error_code fault;
      if (file == input || !fs::equivalent(file, asset.name, fault)) files.push_back(file);
    }
  }
  std::vector<Asset> clip_files;
  clip_files.reserve(files.size());
  for (const fs::path& file : files) {
    clip_files.push_back(read_asset(file, {.motion_only = true}).value());
  }
  return compile(std::move(asset), clip_files, options);
} catch (const Error& error) {
  return error;
}

}  // namespace sinew
