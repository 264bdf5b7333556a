// A pose estimator's landmarks with their confidences, as JSON: a list of frames, alone or under
// "frames". A frame is a list of landmarks, alone or under one of the usual keys.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/arrays/arrays.hpp"

namespace sinew {
namespace {

using LandmarkJson = nlohmann::json;

constexpr size_t max_json_size = size_t{256} << 20;
constexpr size_t max_landmarks = 64;
constexpr size_t max_landmark_frames = 1'000'000;
/// Those in metres come first, since those of the picture are often beside them.
constexpr std::array landmark_keys{
    "keypoints3D",        "worldLandmarks", "world_landmarks", "pose_world_landmarks",
    "poseWorldLandmarks", "landmarks",      "keypoints"};

/// Returns the value of the first of these keys that an object has, or null.
const LandmarkJson* member_of(const LandmarkJson& object, std::span<const char* const> keys) {
  for (const char* key : keys) {
    if (const auto found = object.find(key); found != object.end()) return &*found;
  }
  return nullptr;
}

std::optional<float> number_of(const LandmarkJson& object,
                               std::initializer_list<const char*> keys) {
  const LandmarkJson* const value = member_of(object, {keys.begin(), keys.size()});
  if (value == nullptr || !value->is_number()) return std::nullopt;
  return static_cast<float>(std::clamp(value->get<double>(), -3e38, 3e38));
}

/// Returns a frame's landmarks, or null if nobody was found in it. Of several people it takes the
/// first.
const LandmarkJson* landmarks_in(const LandmarkJson& frame) {
  const LandmarkJson* list = frame.is_array() ? &frame : member_of(frame, landmark_keys);
  if (list != nullptr && list->is_array() && !list->empty() && list->front().is_array())
    list = &list->front();
  return list != nullptr && list->is_array() && !list->empty() ? list : nullptr;
}

/// Returns where each landmark goes. If all have the names of a layout, their order does not
/// matter.
std::vector<size_t> find_order(const LandmarkJson& list, std::optional<ArrayLayout>& layout) {
  constexpr std::array name_key{"name"};
  std::vector<size_t> order;
  for (const ArrayLayout known : {ArrayLayout::mediapipe, ArrayLayout::coco}) {
    const std::vector<std::string_view> names = joint_names(known);
    order.clear();
    for (const LandmarkJson& landmark : list) {
      const LandmarkJson* const name = member_of(landmark, name_key);
      const auto found =
          name != nullptr && name->is_string()
              ? std::find(names.begin(), names.end(), lower_case(name->get<std::string>()))
              : names.end();
      if (found != names.end()) order.push_back(found - names.begin());
    }
    if (order.size() != list.size() || list.size() != names.size()) continue;
    layout = known;
    return order;
  }
  order.resize(list.size());
  for (size_t j = 0; j < order.size(); ++j) order[j] = j;
  return order;
}

void read_frame(const LandmarkJson& list, std::span<const size_t> order, size_t frame,
                std::span<float> values) {
  if (list.size() != order.size())
    throw Error(fmt::format("frame {} has {} landmarks, and the first has {}", frame, list.size(),
                            order.size()));
  for (size_t j = 0; j < order.size(); ++j) {
    const LandmarkJson& landmark = list[j];
    if (landmark.contains("x") && !landmark.contains("z"))
      throw Error(fmt::format("frame {}: landmark {} has no z, and motion needs three dimensions",
                              frame, j));
    const std::array numbers{
        number_of(landmark, {"x"}).value_or(NAN), number_of(landmark, {"y"}).value_or(NAN),
        number_of(landmark, {"z"}).value_or(NAN),
        number_of(landmark, {"score", "visibility", "confidence"}).value_or(1)};
    std::copy(numbers.begin(), numbers.end(), &values[4 * order[j]]);
  }
}

}  // namespace

bool is_landmarks(std::string_view text) {
  text = text.substr(0, 1 << 16);
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos || (text[first] != '{' && text[first] != '[')) return false;
  const auto has = [&](const char* key) {
    return text.find(fmt::format("\"{}\"", key)) != std::string_view::npos;
  };
  return has("x") && has("y") && !has("asset") && !has("accessors") && !has("nodes") &&
         (has("visibility") || std::any_of(landmark_keys.begin(), landmark_keys.end(), has));
}

MotionArray read_landmarks(std::string_view text) try {
  if (text.size() > max_json_size)
    throw Error(fmt::format("is over the limit of {} MB for landmarks", max_json_size >> 20));
  // Python writes a missing number as NaN, which JSON does not have.
  std::string plain;
  for (size_t at = 0; (at = text.find("NaN")) != std::string_view::npos; text.remove_prefix(at + 3))
    plain.append(text.substr(0, at)).append("null");
  plain += text;
  const LandmarkJson root = LandmarkJson::parse(plain.data(), plain.data() + plain.size());
  const LandmarkJson* const frames =
      root.is_array() ? &root : member_of(root, std::array{"frames"});
  if (frames == nullptr || !frames->is_array()) throw Error("has no list of \"frames\"");
  MotionArray array{.frame_rate =
                        number_of(root, {"fps", "frameRate", "frame_rate", "ticksPerSecond"})};
  std::vector<size_t> order;
  std::optional<float> first_number;
  size_t count = 0;
  for (const LandmarkJson& frame : *frames) {
    // Frames that the numbers skip are a gap.
    if (const std::optional<float> number = number_of(frame, {"frameNum", "frame"})) {
      first_number = first_number.value_or(*number);
      count = std::max(count, static_cast<size_t>(std::clamp(*number - *first_number, 0.0F, 1e9F)));
    }
    if (++count > max_landmark_frames)
      throw Error(fmt::format("is over the limit of {} frames", max_landmark_frames));
    if (count > 100 * frames->size()) throw Error("its frames' numbers skip nearly all frames");
    const LandmarkJson* const list = landmarks_in(frame);
    if (list != nullptr && list->size() > max_landmarks)
      throw Error(fmt::format("frame {} has {} landmarks, which is no known layout", count - 1,
                              list->size()));
    if (list != nullptr && order.empty()) order = find_order(*list, array.layout);
    array.values.resize(count * order.size() * 4, NAN);
    if (list != nullptr)
      read_frame(*list, order, count - 1, std::span(array.values).last(order.size() * 4));
  }
  if (order.empty()) throw Error("has no landmarks in any frame");
  array.shape = {count, order.size(), 4};
  return array;
} catch (const LandmarkJson::exception& error) {
  throw Error(fmt::format("is damaged JSON: {:.200}", error.what()));
}

std::string write_landmarks(const MotionArray& array) {
  const std::vector<std::string_view> names = joint_names(array.layout.value());
  std::string text = fmt::format(R"({{"fps": {}, "frames": [)", array.frame_rate.value());
  for (size_t v = 0; v < array.values.size(); v += 3) {
    const size_t joint = v / 3 % names.size();
    text += fmt::format(R"({}{{"x": {}, "y": {}, "z": {}, "score": 1, "name": "{}"}})",
                        joint > 0 ? ", "
                        : v > 0   ? "]},\n{\"keypoints3D\": ["
                                  : "\n{\"keypoints3D\": [",
                        array.values[v], array.values[v + 1], array.values[v + 2], names[joint]);
  }
  return text + "]}\n]}\n";
}

}  // namespace sinew
