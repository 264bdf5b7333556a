#include "retargeting.hpp"

#include <algorithm>
#include <cmath>

#include "asset/retarget/anatomy.hpp"
#include "formats/files.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::bench {
namespace {

constexpr float frame_seconds = 1.0F / 60;

/// A humanoid at each frame of a clip.
struct Performance {
  retarget::Anatomy body;
  std::vector<ModelPose> poses;

  Vec3 at(size_t frame, int joint) const { return poses[frame].joints[joint].translation(); }
  Vec3 bone(size_t frame, const std::array<int, 3>& limb, size_t which) const {
    return at(frame, limb[which + 1]) - at(frame, limb[which]);
  }
  float leg_length() const {
    return glm::length(bone(0, body.sides[0].leg, 0)) + glm::length(bone(0, body.sides[0].leg, 1));
  }
};

retarget::Anatomy anatomy_of(const Skeleton& skeleton, const Model& model) {
  retarget::Rig rig(skeleton, model);
  return retarget::find_anatomy(rig);
}

template <class PoseAt>
Performance perform(const Skeleton& skeleton, const Model& model, float duration, PoseAt pose_at) {
  Performance performance{anatomy_of(skeleton, model)};
  for (int frame = 0; static_cast<float>(frame) * frame_seconds <= duration; ++frame)
    performance.poses.push_back(
        to_model(skeleton, pose_at(static_cast<float>(frame) * frame_seconds)));
  return performance;
}

/// The turn about Y that best lays one's hips over the other's: a file may face any way.
Quat facing(const Performance& from, const Performance& to) {
  Vec2 sum{0};
  for (size_t f = 0; f < from.poses.size(); ++f) {
    const auto across = [&](const Performance& p) {
      return glm::normalize(p.at(f, p.body.sides[0].leg[0]) - p.at(f, p.body.sides[1].leg[0]));
    };
    sum += Vec2{glm::dot(across(from), across(to)), glm::cross(across(from), across(to)).y};
  }
  return axis_angle(y_axis, std::round(std::atan2(sum.y, sum.x) / (pi / 2)) * (pi / 2));
}

/// In degrees, over upper arms, forearms, thighs and shins.
float widest_angle(const Performance& from, const Performance& to) {
  const Quat turn = facing(from, to);
  float min = 1;
  for (size_t f = 0; f < from.poses.size(); ++f) {
    for (size_t i = 0; i < 8; ++i) {
      const auto way = [&](const Performance& p) {
        const retarget::Anatomy::Side& side = p.body.sides[i % 2];
        return glm::normalize(p.bone(f, i < 4 ? side.arm : side.leg, i / 2 % 2));
      };
      min = std::min(min, glm::dot(turn * way(from), way(to)));
    }
  }
  return std::acos(min) / radians(1);
}

/// In metres: the most that an ankle or a toe strays during one plant, beyond the source's own at
/// the character's size. A joint is planted while the source's is low and slow.
float farthest_slide(const Performance& from, const Performance& to) {
  const float leg = from.leg_length();
  const float scale = to.leg_length() / leg;
  float farthest = 0;
  for (size_t i = 0; i < 4; ++i) {
    const auto joint = [&](const Performance& p) {
      return i < 2 ? p.body.sides[i].leg[2] : p.body.sides[i % 2].toe;
    };
    if (joint(from) == retarget::absent || joint(to) == retarget::absent) continue;
    const auto moved = [&](const Performance& p, size_t start, size_t end) {
      return glm::length((p.at(end, joint(p)) - p.at(start, joint(p))) * Vec3{1, 0, 1});
    };
    float floor = HUGE_VALF;
    for (size_t f = 0; f < from.poses.size(); ++f)
      floor = std::min(floor, from.at(f, joint(from)).y);
    size_t start = 0;
    float theirs = 0;
    float ours = 0;
    for (size_t f = 1; f < from.poses.size(); ++f) {
      const bool planted = from.at(f, joint(from)).y < floor + 0.03F * leg &&
                           moved(from, f - 1, f) < 0.15F * leg * frame_seconds;
      if (planted) {
        theirs = std::max(theirs, moved(from, start, f) * scale);
        ours = std::max(ours, moved(to, start, f));
        if (f + 1 < from.poses.size()) continue;
      }
      farthest = std::max(farthest, ours - theirs);
      start = f;
      theirs = ours = 0;
    }
  }
  return farthest;
}

std::vector<Asset> read_folders(const std::filesystem::path& corpus,
                                std::initializer_list<const char*> folders) {
  std::vector<Asset> assets;
  for (const char* folder : folders) {
    for (const std::filesystem::path& file : list_folder(corpus / folder)) {
      if (is_model_file(file)) assets.push_back(read_asset(file).value());
    }
  }
  std::erase_if(assets, [](const Asset& asset) {
    return anatomy_of(asset.skeleton, asset.model).limb_count() < 4;
  });
  return assets;
}

}  // namespace

Figures measure_retargeting(const std::filesystem::path& corpus) {
  const std::vector<Asset> files = read_folders(corpus, {"mixamo/clips", "locomotion", "bvh"});
  std::vector<Asset> heroes = read_folders(corpus, {"mixamo/characters"});
  heroes.push_back(read_asset("mannequin").value());
  Figures figures{{"pairs", 0}};
  for (Asset& hero : heroes) {
    hero.takes.clear();
    const std::string name = std::filesystem::path(hero.name).stem().string();
    for (const Asset& file : files) {
      const Character character = compile(hero, {&file, 1}).value();
      for (size_t c = 0; c < character.clips.size(); ++c) {
        const Take& take = file.takes.at(c);
        const Performance from = perform(file.skeleton, file.model, take.duration, [&](float time) {
          return evaluate(file.skeleton, take, time);
        });
        const Performance to =
            perform(character.skeleton, *character.model, take.duration, [&](float time) {
              LocalPose pose;
              sample(character.skeleton, character.clips[c], time, pose);
              return pose;
            });
        const auto keep_worst = [&](const std::string& key, double value) {
          figures[key] = std::max(figures[key], value);
        };
        keep_worst(name + "_degrees", widest_angle(from, to));
        keep_worst(name + "_slide_mm", 1000 * farthest_slide(from, to));
        ++figures["pairs"];
      }
    }
  }
  return figures;
}

}  // namespace sinew::bench
