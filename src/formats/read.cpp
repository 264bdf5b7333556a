// Tells a file's format from its content, and reads it.

#include <algorithm>

#include <utf8.h>

#include "asset/find_body.hpp"
#include "cooked/cooked.hpp"
#include "formats/arrays/arrays.hpp"
#include "formats/course/course.hpp"
#include "formats/files.hpp"
#include "formats/inputs.hpp"
#include "formats/readers.hpp"
#include "formats/zip.hpp"
#include "math/float_mode.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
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
  if (start.starts_with("pk\x03\x04"))
    return "is a zip archive: name it .zip, and it is read as a folder";
  if (bytes.size() > 1 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5)
    return "is a Python pickle, which is never read: save its arrays with numpy.savez(file, "
           "**arrays)";
  if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
    return "is a web page, not a model: download it again";
  }
  return "is not in a known format: expected FBX, glTF, GLB, BVH, OBJ, NumPy arrays, landmarks or "
         "a text skeleton";
}

bool has_utf8_names(const Asset& asset) {
  const auto all_valid = [](const auto& parts) {
    return std::all_of(parts.begin(), parts.end(), [](const auto& part) {
      return ::utf8::is_valid(part.name.begin(), part.name.end());
    });
  };
  return all_valid(asset.skeleton.joints()) && all_valid(asset.skeleton.morphs()) &&
         all_valid(asset.takes) && all_valid(asset.model.meshes) &&
         all_valid(asset.model.materials);
}

Asset read_by_content(const fs::path& file, const ReadOptions& options) {
  std::string contents = read_file(file);
  std::string_view bytes = contents;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (cooked::is_cooked(bytes)) return to_asset(read_cooked_with_body(bytes));
  if (is_array(bytes)) return read_array({file, bytes, options});
  const auto read_model = [&](std::string_view model) {
    Asset asset = (is_gltf(model) ? read_gltf : read_fbx)({file, model, options});
    if (options.up != UpAxis::y) turn_upright(asset);
    return asset;
  };
  if (is_gltf(bytes) || is_fbx(bytes)) return read_model(bytes);
  const std::string text = opening(bytes);
  if (is_landmarks(text)) return read_array({file, to_text(std::move(contents)), options});
  if (is_gltf(text) || is_fbx(text)) return read_model(to_text(std::move(contents)));
  if (is_bvh(text) || is_obj(text)) {
    // Their readers take the file as text, and it may be long.
    std::string().swap(contents);
    return (is_bvh(text) ? read_bvh : read_obj)({file, {}, options});
  }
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

}  // namespace

std::string opening(std::string_view bytes) {
  return to_text(std::string(bytes.substr(0, 1 << 18)));
}

Character read_cooked_with_body(std::string_view bytes) {
  cooked::File file = cooked::read(bytes);
  if (!file.has_body) find_body(file.character, {});
  return std::move(file.character);
}

Asset to_asset(const Character& character) {
  Asset asset{.name = character.name,
              .format = character.format,
              .file_unit = character.file_unit,
              .skeleton = character.skeleton,
              .model = *character.model,
              .humanoid = character.humanoid,
              .avatar = character.avatar};
  for (ClipId clip = 0; clip < character.clips.size(); ++clip)
    asset.takes.push_back(to_take(character, clip));
  return asset;
}

std::string_view first_word(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    if (!text.starts_with('#')) return text.substr(0, text.find_first_of(blanks));
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
}

Result<Asset> read_asset(const fs::path& file, const ReadOptions& options) {
  const detail::StandardFloats floats;
  require(options.unit.value_or(1) > 0 && options.fps.value_or(1) > 0,
          "a unit and a frame rate must be positive");
  if (utf8(file) == mannequin_name && !is_file(file)) return make_mannequin();
  const std::shared_ptr<void> archives = zip::keep_archives_open();
  return read_named(file, [&] {
    Asset asset = read_by_content(file, options);
    if (!has_utf8_names(asset))
      asset.warnings.emplace_back("some of its names are not UTF-8, and will look wrong");
    return asset;
  });
}

}  // namespace sinew
