// Skeletons and their frames: in world space, or as angles with a hierarchy beside them.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "formats/course/course.hpp"
#include "formats/files.hpp"
#include "formats/text_lines.hpp"
#include "formats/units.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::course {
namespace {

namespace fs = std::filesystem;

constexpr int64_t max_bones = 65535;

/// Each bone's place, in the file's unit.
using Frame = std::vector<Transform>;

Transform operator*(const Transform& a, const Transform& b) {
  return {a.translation + a.rotation * b.translation, glm::normalize(a.rotation * b.rotation)};
}

Transform undo(const Transform& a) {
  const Quat back = glm::conjugate(a.rotation);
  return {back * -a.translation, back};
}

Vec3 vector_at(const TextLines& lines, size_t word) {
  return {lines.number(word), lines.number(word + 1), lines.number(word + 2)};
}

/// A quaternion (x y z w), and then a position.
Transform rigid_at(const TextLines& lines, size_t word) {
  const Quat rotation{static_cast<float>(lines.number(word + 3)), vector_at(lines, word)};
  if (!(glm::length(rotation) > 1e-3F))
    lines.fail(fmt::format("the quaternion from value {} on has no length", word + 1));
  return {vector_at(lines, word + 4), glm::normalize(rotation)};
}

struct Hierarchy {
  std::vector<Joint> joints;
  std::vector<EulerOrder> orders;
};

void expect_bones(TextLines& lines, size_t word, size_t bones) {
  lines.expect("the number of bones");
  const auto stated = static_cast<size_t>(lines.integer(word, 1, max_bones, "the number of bones"));
  if (stated != bones)
    lines.fail(fmt::format("it has {} bones, but the frames have {}", stated, bones));
}

Hierarchy read_hierarchy(const std::optional<fs::path>& file, size_t bones) {
  Hierarchy tree{std::vector<Joint>(bones), std::vector<EulerOrder>(bones)};
  for (size_t j = 0; j < bones; ++j) tree.joints[j].name = fmt::format("bone{}", j);
  if (!file) return tree;
  TextLines lines(*file);
  expect_bones(lines, 0, bones);
  for (size_t line = 0; line < bones; ++line) {
    lines.expect("a bone");
    const int64_t index = lines.integer(0, 0, static_cast<int64_t>(bones) - 1, "a bone's index");
    Joint& joint = tree.joints[index];
    joint.parent =
        static_cast<int>(lines.integer(1, -1, index - 1, "its parent, which comes first,"));
    if (lines.words().size() < 4)
      lines.fail("expected an index, a parent, a rotation order and a name");
    constexpr std::array orders{"euler_xyz", "euler_xzy", "euler_yzx",
                                "euler_yxz", "euler_zxy", "euler_zyx"};
    const auto* const order =
        std::find(orders.begin(), orders.end(), lower_case(std::string(lines.words()[2])));
    if (order == orders.end())
      lines.fail(
          fmt::format("expected an order such as EULER_XYZ, not \"{:.40}\"", lines.words()[2]));
    tree.orders[index] = static_cast<EulerOrder>(order - orders.begin());
    joint.name = lines.rest(3);
  }
  return tree;
}

/// Reads lines of world-space bones, or of angles, as frames in each parent's space.
class FrameReader {
 public:
  FrameReader(const Hierarchy& tree, const std::optional<fs::path>& statics) : tree_(tree) {
    if (!statics) return;
    TextLines lines(*statics);
    expect_bones(lines, 0, tree.joints.size());
    for (size_t j = 0; j < tree.joints.size(); ++j) {
      lines.expect("a bone's transforms");
      lines.expect_words(56, "eight quaternions with positions");
      std::array<Transform, 8> parts;
      for (size_t i = 0; i < parts.size(); ++i) parts[i] = rigid_at(lines, 7 * i);
      const auto& [t, r_off, r_p, pre, post, s_off, s_p, s] = parts;
      before_.push_back((j == 0 ? Transform{} : t) * r_off * r_p * pre);
      after_.push_back(undo(post) * undo(r_p) * s_off * s_p * s * undo(s_p));
    }
  }

  Frame read(const TextLines& lines) const {
    return before_.empty() ? world(lines) : angles(lines);
  }

 private:
  Frame world(const TextLines& lines) const {
    lines.expect_words(7 * tree_.joints.size(), "a quaternion and a position for each bone");
    Frame frame;
    for (size_t j = 0; j < tree_.joints.size(); ++j) frame.push_back(rigid_at(lines, 7 * j));
    for (size_t j = frame.size(); j-- > 0;) {
      if (tree_.joints[j].parent != no_parent)
        frame[j] = undo(frame[tree_.joints[j].parent]) * frame[j];
    }
    return frame;
  }

  Frame angles(const TextLines& lines) const {
    lines.expect_words(3 + 3 * tree_.joints.size(),
                       "three angles for each bone, and the root's position");
    Frame frame;
    for (size_t j = 0; j < tree_.joints.size(); ++j) {
      const Quat turn = from_euler(vector_at(lines, j == 0 ? 0 : 3 + 3 * j), tree_.orders[j]);
      frame.push_back(before_[j] * Transform{.rotation = turn} * after_[j]);
    }
    frame[0].translation += vector_at(lines, 3);
    return frame;
  }

  const Hierarchy& tree_;
  Frame before_;
  Frame after_;
};

/// With the warning that says what was assumed.
Asset make_asset(Hierarchy tree, const std::vector<Frame>& frames, const ReadOptions& options) {
  Frame bind = frames[0];
  Bounds bounds;
  for (size_t j = 0; j < bind.size(); ++j) {
    if (tree.joints[j].parent != no_parent) bind[j] = bind[tree.joints[j].parent] * bind[j];
    bounds.add(bind[j].translation);
  }
  static constexpr std::array<Unit, 2> units{{{1, "metres"}, {0.01F, "centimetres"}}};
  const Unit guess = guess_unit(bounds.diagonal(), units);
  const float rate = options.fps.value_or(30);
  Asset asset{.format = "text skeleton", .file_unit = options.unit.value_or(guess.metres)};
  if (!options.unit)
    asset.warnings.push_back(fmt::format("states no unit; assumed {}", guess.name));
  if (!options.fps) asset.warnings.emplace_back("states no frame rate; assumed 30 frames a second");

  Take take{.duration = static_cast<float>(frames.size() - 2) / rate, .frame_rate = rate};
  for (size_t j = 0; j < bind.size(); ++j) {
    tree.joints[j].rest = {frames[0][j].translation * asset.file_unit, frames[0][j].rotation};
    JointTracks& tracks = take.joints.emplace_back(JointTracks{j});
    for (size_t f = 1; f < frames.size(); ++f) {
      tracks.translation.add(static_cast<float>(f - 1) / rate,
                             frames[f][j].translation * asset.file_unit);
      tracks.rotation.add(static_cast<float>(f - 1) / rate, frames[f][j].rotation);
    }
  }
  asset.skeleton = Skeleton(std::move(tree.joints));
  if (frames.size() > 1) asset.takes.push_back(std::move(take));
  return asset;
}

}  // namespace

Asset read_frames(const fs::path& file, const ReadOptions& options) {
  TextLines lines(file);
  lines.expect("the numbers of frames and bones");
  lines.expect_words(2, "frames and bones");
  const auto count =
      static_cast<size_t>(lines.integer(0, 0, 1'000'000'000, "the number of frames"));
  const auto bones = static_cast<size_t>(lines.integer(1, 1, max_bones, "the number of bones"));
  lines.expect("a pose");

  const std::string stem = utf8(file.stem());
  const size_t mark = std::min(lower_case(stem).rfind("_skel"), stem.size());
  const bool local = lower_case(stem).ends_with("_local") || lines.words().size() == 3 + 3 * bones;
  const auto companion = [&](const char* suffix) {
    const std::string name = stem.substr(0, mark) + suffix;
    std::optional<fs::path> found = find_beside(file, name);
    if (!found && local) lines.fail(fmt::format("frames of angles need \"{}\" beside them", name));
    return found;
  };
  Hierarchy tree = read_hierarchy(companion("_hierarchy.txt"), bones);
  const FrameReader reader(tree, local ? companion("_static_transforms.txt") : std::nullopt);
  lines.check_frames_left(bones);
  std::vector<Frame> frames;
  if (const auto twin =
          local ? find_beside(file, stem.substr(0, mark) + "_skel.txt") : std::nullopt) {
    // The bind pose in angles can be the rig's default pose, and not the one that the mesh is in.
    TextLines bind(*twin);
    expect_bones(bind, 1, bones);
    bind.expect("the bind pose");
    frames.push_back(FrameReader(tree, std::nullopt).read(bind));
  } else if (const auto bind_file = local ? companion("_binding_pose_local.txt") : std::nullopt) {
    TextLines bind(*bind_file);
    expect_bones(bind, 1, bones);
    bind.expect("the bind pose");
    frames.push_back(reader.read(bind));
  }
  do {
    frames.push_back(reader.read(lines));
  } while (lines.next());

  Asset asset = make_asset(std::move(tree), frames, options);
  if (frames.size() - 1 != count)
    asset.warnings.push_back(
        fmt::format("says that it has {} frames, but has {}", count, frames.size() - 1));
  // "cheb_skel_walk" is "walk", and "JabCross_skel" is "JabCross".
  for (Take& take : asset.takes)
    take.name = mark + 6 < stem.size() && !local ? stem.substr(mark + 6) : stem.substr(0, mark);
  return asset;
}

}  // namespace sinew::course
