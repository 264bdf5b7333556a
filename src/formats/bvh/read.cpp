// Biovision's hierarchy and motion.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "formats/bvh/stance.hpp"
#include "formats/readers.hpp"
#include "formats/text_lines.hpp"
#include "formats/units.hpp"
#include "runtime/text.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

constexpr size_t max_joints = 65535;

struct Channel {
  enum class Kind { position, rotation, scale };
  Kind kind;
  int axis;
};

class Reader {
 public:
  explicit Reader(const Source& source) : lines_(source.file), options_(source.options) {}

  Asset read() && {
    read_hierarchy();
    read_motion();
    const Unit guess = guess_unit(height(), units);
    asset_.file_unit = options_.unit.value_or(guess.metres);
    if (!options_.unit)
      asset_.warnings.push_back(fmt::format("states no unit; assumed {}", guess.name));
    if (frames_ > 0) asset_.takes.push_back(make_take());
    for (Joint& joint : joints_) joint.rest.translation *= asset_.file_unit;
    const bool roots_added = frames_ > 0 && !positions_are_whole();
    asset_.skeleton = Skeleton(std::move(joints_));
    bvh::stand_up(asset_, options_.up, roots_added);
    return std::move(asset_);
  }

 private:
  static constexpr std::array<Unit, 6> units{{{0.01F, "centimetres"},
                                              {1, "metres"},
                                              {0.1F, "decimetres"},
                                              {0.001F, "millimetres"},
                                              {0.0254F, "inches"},
                                              {0.056444F, "CMU's 5.64 cm"}}};

  /// The next word in small letters, on whichever line it is. Empty at the end of the file.
  std::string take() {
    if (word_ >= lines_.words().size()) {
      word_ = 0;
      if (!lines_.next()) return {};
    }
    return lower_case(std::string(lines_.words()[word_++]));
  }

  double take_number() {
    if (take().empty()) lines_.fail("the file ends where a number should be");
    return lines_.number(word_ - 1);
  }

  /// The rest of the line, up to any brace.
  std::string take_name() {
    std::string name;
    for (; word_ < lines_.words().size() && lines_.words()[word_] != "{"; ++word_)
      name += (name.empty() ? "" : " ") + std::string(lines_.words()[word_]);
    if (name.ends_with('{')) name.pop_back();
    return name;
  }

  void read_channels(size_t joint) {
    take_number();
    for (auto left = lines_.integer(word_ - 1, 0, 9, "the number of channels"); left > 0; --left) {
      const std::string name = take();
      constexpr std::array<std::string_view, 3> kinds{"position", "rotation", "scale"};
      const size_t axis = name.empty() ? 3 : std::string_view("xyz").find(name[0]);
      const auto* const kind =
          axis < 3 ? std::find(kinds.begin(), kinds.end(), name.substr(1)) : kinds.end();
      if (kind == kinds.end())
        lines_.fail(
            fmt::format("expected a channel such as Xposition or Zrotation, not \"{:.40}\"", name));
      channels_.push_back(
          {joint, {static_cast<Channel::Kind>(kind - kinds.begin()), static_cast<int>(axis)}});
    }
  }

  void read_hierarchy() {
    int open = no_parent;
    for (std::string word = take(); word != "motion" && !word.empty(); word = take()) {
      if (word == "root" || word == "joint" || (word == "end" && open != no_parent)) {
        if (joints_.size() == max_joints)
          lines_.fail(fmt::format("it is over the limit of {} joints", max_joints));
        const std::string name = take_name();
        joints_.push_back({word == "end" ? joints_[open].name + "_End" : name, open});
        open = static_cast<int>(joints_.size()) - 1;
      } else if (word == "hierarchy" || word == "{") {
        continue;
      } else if (open == no_parent) {
        lines_.fail(fmt::format("expected ROOT or MOTION, not \"{:.40}\"", word));
      } else if (word == "offset") {
        for (int c = 0; c < 3; ++c)
          joints_[open].rest.translation[c] = static_cast<float>(take_number());
      } else if (word == "channels") {
        read_channels(static_cast<size_t>(open));
      } else if (word == "}") {
        open = joints_[open].parent;
      } else {
        lines_.fail(
            fmt::format("expected OFFSET, CHANNELS, JOINT, End Site or }}, not \"{:.40}\"", word));
      }
    }
    if (open != no_parent)
      lines_.fail(fmt::format("joint \"{}\" is not closed", joints_[open].name));
    if (joints_.empty()) lines_.fail("there is no ROOT");
  }

  /// The number after the colon of "Frames: 10" or "Frame Time:0.03".
  double header_number() const {
    std::string_view line = lines_.rest(0);
    line.remove_prefix(std::min(line.find_first_of("0123456789.,-"), line.size()));
    return lines_.number_in(line.substr(0, line.find_first_of(" \t")));
  }

  void read_motion() {
    double stated = 0;
    bool more = lines_.next();
    for (; more && lower_case(std::string(lines_.words()[0])).starts_with("frame");
         more = lines_.next()) {
      const bool time = lower_case(std::string(lines_.rest(0))).find("time") != std::string::npos;
      (time ? seconds_ : stated) = header_number();
    }
    lines_.check_frames_left(joints_.size());
    while (more) {
      const size_t count = lines_.words().size();
      if (count < channels_.size() && frames_ > 0) {
        const size_t line = lines_.line();
        if (lines_.next())
          lines_.fail(fmt::format("the frame before this, on line {}, has {} of its {} values",
                                  line, count, channels_.size()));
        asset_.warnings.push_back(
            fmt::format("its last frame, on line {}, is cut short and left out", line));
        break;
      }
      lines_.expect_words(channels_.size(), "one for each channel");
      for (size_t c = 0; c < count; ++c) values_.push_back(static_cast<float>(lines_.number(c)));
      ++frames_;
      more = lines_.next();
    }
    if (static_cast<double>(frames_) != stated)
      asset_.warnings.push_back(
          fmt::format("says that it has {} frames, but has {}", stated, frames_));
    if (!(seconds_ >= 1e-5 && seconds_ <= 1e3)) {
      seconds_ = 1 / options_.fps.value_or(30);
      if (!options_.fps && frames_ > 1)
        asset_.warnings.emplace_back("states no frame time; assumed 30 frames a second");
    }
  }

  /// The longest way through the tree, which for a person is a little more than from head to toe
  /// however the rest pose lies.
  float height() const {
    std::vector<float> below(joints_.size());
    float longest = 0;
    for (size_t j = joints_.size(); j-- > 0;) {
      if (joints_[j].parent == no_parent) continue;
      const float own = below[j] + glm::length(joints_[j].rest.translation);
      longest = std::max(longest, own + below[joints_[j].parent]);
      below[joints_[j].parent] = std::max(below[joints_[j].parent], own);
    }
    return longest / 1.35F;
  }

  /// Biovision adds positions to the offset. Exporters that give every joint a position mostly
  /// write the whole of it instead, which shows in the first frame.
  bool positions_are_whole() const {
    float along = 0;
    float squared = 0;
    for (size_t c = 0; c < channels_.size(); ++c) {
      const auto& [joint, channel] = channels_[c];
      if (channel.kind != Channel::Kind::position || joints_[joint].parent == no_parent) continue;
      const float offset = joints_[joint].rest.translation[channel.axis];
      along += offset * values_[c];
      squared += offset * offset;
    }
    return along > squared / 2;
  }

  Take make_take() const {
    const bool whole = positions_are_whole();
    const auto time = [&](size_t frame) {
      return static_cast<float>(static_cast<double>(frame) * seconds_);
    };
    Take take{.name = "motion",
              .duration = time(frames_ - 1),
              .frame_rate = static_cast<float>(1 / seconds_)};
    for (size_t first = 0, end = 0; first < channels_.size(); first = end) {
      const size_t joint = channels_[first].first;
      std::array<bool, 3> keyed{};
      for (; end < channels_.size() && channels_[end].first == joint; ++end)
        keyed[static_cast<size_t>(channels_[end].second.kind)] = true;
      JointTracks& tracks = take.joints.emplace_back(JointTracks{joint});
      for (size_t frame = 0; frame < frames_; ++frame) {
        const Transform local = pose_joint(first, end, frame, whole);
        if (keyed[0]) tracks.translation.add(time(frame), local.translation * asset_.file_unit);
        if (keyed[1]) tracks.rotation.add(time(frame), glm::normalize(local.rotation));
        if (keyed[2]) tracks.scale.add(time(frame), local.scale);
      }
    }
    return take;
  }

  Transform pose_joint(size_t first, size_t end, size_t frame, bool whole) const {
    Transform local = joints_[channels_[first].first].rest;
    for (size_t c = first; c < end; ++c) {
      const auto [kind, axis] = channels_[c].second;
      const float value = values_[frame * channels_.size() + c];
      if (kind == Channel::Kind::position)
        local.translation[axis] = value + (whole ? 0 : local.translation[axis]);
      if (kind == Channel::Kind::scale) local.scale[axis] = value;
      if (kind == Channel::Kind::rotation)
        local.rotation *= axis_angle(std::array{x_axis, y_axis, z_axis}[axis],
                                     radians(std::remainder(value, 360.0F)));
    }
    return local;
  }

  TextLines lines_;
  size_t word_ = 0;
  const ReadOptions& options_;
  Asset asset_{.format = "BVH"};
  std::vector<Joint> joints_;
  /// Each with its joint, in the order of a frame's values.
  std::vector<std::pair<size_t, Channel>> channels_;
  std::vector<float> values_;
  size_t frames_ = 0;
  double seconds_ = 0;
};

}  // namespace

bool is_bvh(std::string_view text) {
  const std::string word = lower_case(std::string(first_word(text)));
  return word == "hierarchy" || word == "root";
}

Asset read_bvh(const Source& source) { return Reader(source).read(); }

}  // namespace sinew
