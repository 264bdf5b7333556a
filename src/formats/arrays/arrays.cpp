#include "formats/arrays/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asset/arrays/identify.hpp"
#include "formats/arrays/npy.hpp"
#include "formats/files.hpp"

namespace sinew {
namespace {

/// The arrays of a .npz, under the names that datasets and estimators give them.
class NamedArrays {
 public:
  explicit NamedArrays(std::string_view bytes) : entries_(npy::list_npz(bytes)) {}

  using Names = std::initializer_list<const char*>;

  bool has_motion() const {
    return find(whole_poses) != nullptr || find(body_poses) != nullptr ||
           positions_name() != nullptr;
  }

  MotionArray read_motion() const {
    MotionArray motion;
    if (const std::optional<npy::Array> rate =
            read({"mocap_framerate", "mocap_frame_rate", "fps", "frame_rate"})) {
      if (rate->values.size() != 1) throw Error("its frame rate is not one number");
      motion.frame_rate = rate->values[0];
    }
    if (find({"mocap_framerate", "mocap_frame_rate"}) != nullptr) motion.up = UpAxis::z;
    std::optional<npy::Array> array = read(whole_poses);
    if (!array) array = join_poses();
    if (array) {
      const std::vector<float> path =
          read({"trans", "transl", "translation"}).value_or(npy::Array{}).values;
      for (size_t v = 0; v + 2 < path.size(); v += 3)
        motion.translations.emplace_back(path[v], path[v + 1], path[v + 2]);
    } else if (const char* name = positions_name()) {
      array = read({name});
      motion.confidences =
          read({"confidences", "confidence", "scores", "visibility"}).value_or(npy::Array{}).values;
    }
    if (!array)
      throw Error(fmt::format(
          R"(has no motion: expected "poses" or "joints" among its arrays, which are {:.300})",
          names()));
    motion.shape = std::move(array->shape);
    motion.values = std::move(array->values);
    return motion;
  }

 private:
  static constexpr Names whole_poses{"poses", "pose"};
  static constexpr Names body_poses{"pose_body", "body_pose"};

  const char* find(Names names) const {
    for (const char* name : names) {
      if (entries_.contains(name)) return name;
    }
    return nullptr;
  }

  const char* positions_name() const {
    return find({"joints", "positions", "joints3d", "joints_3d", "keypoints3d", "keypoints_3d",
                 "keypoints", "landmarks", "reconstruction", "motion", "arr_0"});
  }

  std::optional<npy::Array> read(Names names) const try {
    const char* const name = find(names);
    return name != nullptr ? std::optional(npy::read(entries_.at(name).unpack())) : std::nullopt;
  } catch (const Error& error) {
    throw Error(fmt::format("its array \"{}\" {}", find(names), error.what()));
  }

  /// The root's orientation and the body's pose, where they are stored apart.
  std::optional<npy::Array> join_poses() const {
    const std::optional<npy::Array> body = read(body_poses);
    const std::optional<npy::Array> root = read({"root_orient", "global_orient"});
    if (!body) return std::nullopt;
    const size_t frames = root ? root->values.size() / 3 : 0;
    if (!root || frames == 0 || body->values.size() % frames != 0)
      throw Error(R"(its body's pose needs a "global_orient" with an axis-angle for each frame)");
    const size_t numbers = body->values.size() / frames;
    npy::Array whole{{frames, 3 + numbers}};
    for (size_t f = 0; f < frames; ++f) {
      for (const std::span part : {std::span(root->values).subspan(3 * f, 3),
                                   std::span(body->values).subspan(f * numbers, numbers)})
        whole.values.insert(whole.values.end(), part.begin(), part.end());
    }
    return whole;
  }

  std::string names() const {
    std::string list;
    for (const auto& entry : entries_) list += (list.empty() ? "" : ", ") + entry.first;
    return list;
  }

  std::map<std::string, npy::Entry> entries_;
};

MotionArray read_motion(std::string_view bytes) {
  if (npy::is_npz(bytes)) return NamedArrays(bytes).read_motion();
  if (!npy::is_npy(bytes)) return read_landmarks(bytes);
  npy::Array array = npy::read(bytes);
  return {.shape = std::move(array.shape), .values = std::move(array.values)};
}

std::string write_npz(const MotionArray& array, float frame_rate) {
  const std::string values = npy::write(array.shape, array.values);
  const std::string rate = npy::write({}, {&frame_rate, 1});
  using Arrays = std::vector<std::pair<std::string, std::string>>;
  if (array.translations.empty())
    return npy::write_npz(Arrays{
        {array.layout == ArrayLayout::humanml3d ? "motion" : "joints", values}, {"fps", rate}});
  // A shape of all zeros is the model's mean body.
  constexpr std::array<float, 16> betas{};
  const size_t frames = array.translations.size();
  return npy::write_npz(
      Arrays{{"poses", values},
             {"trans",
              npy::write(std::array<size_t, 2>{frames, 3}, {&array.translations[0].x, 3 * frames})},
             {array.layout == ArrayLayout::smplx ? "mocap_frame_rate" : "mocap_framerate", rate},
             {"betas", npy::write(std::array{betas.size()}, betas)},
             {"gender", npy::write("neutral")}});
}

}  // namespace

bool is_array(std::string_view bytes) {
  return npy::is_npy(bytes) || npy::is_npz(bytes) || is_landmarks(bytes);
}

bool is_motion_array(const std::filesystem::path& file) try {
  constexpr size_t opening_size = 1 << 16;
  const std::string extension = extension_of(file);
  if (extension == ".npz") return NamedArrays(read_file(file)).has_motion();
  if (extension == ".json") return is_landmarks(to_text(peek_at(file, opening_size)));
  if (extension != ".npy") return false;
  const npy::Header header = npy::read_header(peek_at(file, opening_size));
  return header.holds_objects() || arrays::may_be_motion(header.shape);
} catch (const Error&) {
  // It is reported when it is read in earnest.
  return extension_of(file) != ".json";
}

Asset read_array(const Source& source) {
  MotionArray array = read_motion(source.bytes);
  array.name = utf8(source.file.stem());
  const ReadOptions& options = source.options;
  if (options.layout) array.layout = options.layout;
  if (options.up) array.up = options.up;
  if (!array.frame_rate) array.frame_rate = options.fps;
  array.unit = options.unit;
  return make_asset(array).value();
}

bool is_array_extension(std::string_view extension) {
  return extension == ".npy" || extension == ".npz" || extension == ".json";
}

std::string write_array(const Shipment& shipment, std::string_view extension,
                        const ExportOptions& options) {
  if (shipment.clips.size() != 1)
    throw Error(
        fmt::format("an array holds one clip, and there are {}: choose one with --clip, or write "
                    "each with --split",
                    shipment.clips.size()));
  const ArrayLayout layout =
      options.layout.value_or(extension == ".npy"   ? ArrayLayout::smpl22
                              : extension == ".npz" ? ArrayLayout::smplh
                                                    : ArrayLayout::mediapipe);
  const std::string_view name = layout_names()[static_cast<size_t>(layout)];
  if (arrays::has_rotations(layout) && extension != ".npz")
    throw Error(fmt::format("{} is several arrays, so it needs a .npz", name));
  if (layout == ArrayLayout::humanml3d && extension == ".json")
    throw Error("humanml3d has no landmarks, so it needs a .npy");
  // A .npy cannot state its rate, so it gets the one that its readers expect.
  const LibraryClip& clip = *shipment.clips[0];
  const bool usual = !clip.resampled && (extension == ".npy" || layout == ArrayLayout::humanml3d);
  const float rate = options.frame_rate.value_or(usual ? arrays::usual_frame_rate(layout)
                                                       : frame_rate_of(clip.take));
  const MotionArray array = to_array(shipment.character, clip.take, layout, rate).value();
  return extension == ".npy"   ? npy::write(array.shape, array.values)
         : extension == ".npz" ? write_npz(array, rate)
                               : write_landmarks(array);
}

}  // namespace sinew
