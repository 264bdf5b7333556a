#include "sinew/formats/load.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "asset/find_body.hpp"
#include "formats/cooked/cooked.hpp"
#include "formats/course/course.hpp"
#include "formats/files.hpp"
#include "formats/readers.hpp"
#include "formats/text_lines.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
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
  return "is not in a known format: expected FBX, glTF, GLB, BVH, OBJ or a text skeleton";
}

/// Enough of the start of a text file to tell its format by.
std::string opening(std::string_view bytes) {
  return to_text(std::string(bytes.substr(0, 1 << 18)));
}

Asset to_asset(const Character& character) {
  Asset asset{.format = character.format,
              .file_unit = character.file_unit,
              .skeleton = character.skeleton,
              .model = *character.model,
              .humanoid = character.humanoid};
  for (ClipId clip = 0; clip < character.clips.size(); ++clip)
    asset.takes.push_back(to_take(character, clip));
  return asset;
}

Asset read_by_content(const fs::path& file, const ReadOptions& options) {
  const std::string contents = read_file(file);
  std::string_view bytes = contents;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (cooked::is_cooked(bytes)) return to_asset(cooked::read(bytes));
  if (is_gltf(bytes)) return read_gltf({file, bytes, options});
  if (is_fbx(bytes)) return read_fbx({file, bytes, options});
  const std::string text = opening(bytes);
  if (is_bvh(text)) return read_bvh({file, bytes, options});
  if (is_obj(text)) return read_obj({file, bytes, options});
  switch (course::kind_of(file, text)) {
    case course::Kind::list: return course::read_list(file, options);
    case course::Kind::frames: return course::read_frames(file, options);
    case course::Kind::weights:
      throw Error("holds weights: name it after its OBJ, with a skeleton");
    case course::Kind::companion:
      throw Error("only describes a skeleton: name the file of its frames");
    case course::Kind::other: break;
  }
  throw Error(describe_stranger(bytes));
}

/// Runs `read`, and puts the file's name in front of what it warns of or throws.
template <class Read>
auto read_named(const fs::path& file, Read read) -> Result<decltype(read())> {
  const auto about_file = [&](const std::string& text) {
    return one_line(file.string() + ": " + text);
  };
  try {
    auto asset = read();
    asset.name = file.string();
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

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

/// A file that cannot be read is `other`, and is reported when it is read in earnest.
course::Kind text_kind(const fs::path& file) try {
  return extension_of(file) == ".txt" ? course::kind_of(file, opening(read_file(file)))
                                      : course::Kind::other;
} catch (const Error&) {
  return course::Kind::other;
}

/// The model files in a folder or, for anything else, the path itself.
std::vector<fs::path> expand(const fs::path& input) {
  std::error_code fault;
  if (!fs::is_directory(input, fault)) return {input};
  std::vector<fs::path> files = list_folder(input);
  std::erase_if(files, [](const fs::path& file) { return !is_model_file(file); });
  for (const fs::path& file : files) {
    if (text_kind(file) == course::Kind::list) return {file};
  }
  if (!files.empty()) return files;
  if (input == mannequin_name) return {input};
  throw Error(input.string() +
              ": the folder has no model or clip: no FBX, glTF, GLB, VRM, BVH or OBJ file");
}

bool starts_as_cooked(const fs::path& file) {
  std::array<char, 8> start{};
  std::error_code fault;
  // A pipe can be read only once.
  return fs::is_regular_file(file, fault) &&
         std::ifstream(file, std::ios::binary).read(start.data(), start.size()) &&
         cooked::is_cooked({start.data(), start.size()});
}

Character load_cooked(const fs::path& file) {
  Character character = read_named(file, [&] { return cooked::read(read_file(file)); }).value();
  for (ClipInfo& info : character.clip_info) info.file = character.name;
  return character;
}

/// Reads the first file that has a mesh, or else the first, and takes it off the list.
Asset take_character(std::vector<fs::path>& files, const ReadOptions& options) {
  const auto may_have_mesh = [](const fs::path& file) {
    return text_kind(file) == course::Kind::other && extension_of(file) != ".bvh" &&
           extension_of(file) != ".vrma";
  };
  auto chosen = std::find_if(files.begin(), files.end(), may_have_mesh);
  if (chosen == files.end()) chosen = files.begin();
  Asset character = read_asset(*chosen, options).value();
  for (auto file = chosen + 1; character.model.meshes.empty() && file != files.end(); ++file) {
    if (!may_have_mesh(*file)) continue;
    Asset candidate = read_asset(*file, options).value();
    if (candidate.model.meshes.empty()) continue;
    character = std::move(candidate);
    chosen = file;
  }
  files.erase(chosen);
  return character;
}

/// Reads a file for its takes, and for its meshes too if retargeting would gain by them.
Asset read_clips(const fs::path& file, ReadOptions options) {
  options.motion_only = true;
  Asset clips = read_asset(file, options).value();
  std::error_code fault;
  if (clips.takes.empty() || !clips.model.meshes.empty() || !fs::is_regular_file(file, fault) ||
      !needs_skin(clips))
    return clips;
  options.motion_only = false;
  // What is wrong with its looks is no concern of its clips.
  if (Result<Asset> whole = read_asset(file, options)) {
    clips.model = std::move(whole).value().model;
    clips.model.materials.clear();
  }
  return clips;
}

/// Skins an OBJ, if `files` has what that takes, and takes its weights off the list.
void skin_obj(Asset& character, std::vector<fs::path>& files, const ReadOptions& options) {
  const fs::path obj = character.name;
  std::optional<fs::path> weights;
  std::optional<fs::path> frames;
  std::erase_if(files, [&](const fs::path& file) {
    const course::Kind kind = text_kind(file);
    if (kind == course::Kind::frames && !frames) frames = file;
    if (kind != course::Kind::weights || weights) return false;
    weights = file;
    return true;
  });
  if (!weights && !frames) return;
  for (const char* suffix : {"_attachment.txt", "_skin.txt"}) {
    if (!weights) weights = find_beside(obj, obj.stem().string() + suffix);
  }
  if (!frames || !weights) {
    throw Error(character.name + (frames ? ": a skeleton cannot move it without a file of weights"
                                         : ": its weights need a skeleton file too"));
  }
  // The frames are read again as a clip, with their warnings.
  Asset skinned = read_asset(*frames, options).value();
  skinned.takes.clear();
  skinned.warnings.clear();
  character = read_named(obj, [&] {
                course::add_skin(skinned, obj, *weights);
                return std::move(skinned);
              }).value();
}

}  // namespace

std::string_view first_word(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    if (!text.starts_with('#')) return text.substr(0, text.find_first_of(blanks));
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
}

bool is_model_file(const fs::path& file) {
  static const std::set<std::string> extensions{".fbx",  ".gltf", ".glb", ".vrm",
                                                ".vrma", ".bvh",  ".obj", ".sinew"};
  std::error_code fault;
  // macOS leaves a hidden "._" twin beside each file on a foreign disk.
  if (file.filename().string().starts_with('.') || fs::is_directory(file, fault)) return false;
  // Frames of angles are a second copy of the frames beside them.
  const std::string stem = file.stem().string();
  if (lower_case(stem).ends_with("_skel_local") &&
      find_beside(file, stem.substr(0, stem.size() - 6) + ".txt"))
    return false;
  return extensions.contains(extension_of(file)) || text_kind(file) != course::Kind::other;
}

Result<Asset> read_asset(const fs::path& file, const ReadOptions& options) {
  require(options.unit.value_or(1) > 0 && options.fps.value_or(1) > 0,
          "a unit and a frame rate must be positive");
  std::error_code fault;
  if (file == mannequin_name && !fs::is_regular_file(file, fault)) return make_mannequin();
  return read_named(file, [&] { return read_by_content(file, options); });
}

Result<Character> load_character(const fs::path& character, const std::vector<fs::path>& clips,
                                 const LoadOptions& options) try {
  ReadOptions reading{.unit = options.unit, .fps = options.fps, .up = options.up};
  std::vector<fs::path> files = expand(character);
  const std::optional<Character> cooked =
      starts_as_cooked(files[0]) ? std::optional(load_cooked(files[0])) : std::nullopt;
  if (cooked) files.erase(files.begin());
  Asset asset = cooked ? Asset{.name = cooked->name} : take_character(files, reading);
  for (const fs::path& input : clips) {
    for (const fs::path& file : expand(input)) {
      // A character is often kept in the folder of its clips, and its own are in already.
      std::error_code fault;
      if (file == input || !fs::equivalent(file, asset.name, fault)) files.push_back(file);
    }
  }
  if (options.files_read != nullptr) {
    options.files_read->emplace_back(asset.name);
    options.files_read->insert(options.files_read->end(), files.begin(), files.end());
  }
  std::erase_if(files,
                [](const fs::path& file) { return text_kind(file) == course::Kind::companion; });
  if (asset.format == "OBJ") skin_obj(asset, files, reading);

  std::vector<Asset> clip_files;
  clip_files.reserve(files.size());
  for (const fs::path& file : files) clip_files.push_back(read_clips(file, reading));
  return cooked ? add_clips(*cooked, clip_files, options.compile)
                : compile(std::move(asset), clip_files, options.compile);
} catch (const Error& error) {
  return error;
}

}  // namespace sinew
