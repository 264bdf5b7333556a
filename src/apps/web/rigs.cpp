// The engine's side of web/src/three.ts: it retargets clips onto a three.js model, and plays them.

#include <map>

#include "apps/json.hpp"
#include "locomotion/settings.hpp"
#include "runtime/utf8.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/asset/edit_library.hpp"
#include "sinew/asset/make_asset.hpp"
#include "sinew/sinew.hpp"

#ifdef __EMSCRIPTEN__
#include <emscripten.h>

// It reads a start and an offset from the first six, and for a hit writes its fraction and its
// normal.
EM_JS(int, page_raycast, (double* numbers),
      { return Module.raycast(HEAPF64.subarray(numbers >> 3, (numbers >> 3) + 6)); });
#else
extern "C" int page_raycast(double* numbers);
#endif

namespace sinew::app {
namespace {

/// The page's own raycasts.
class PageWorld final : public CollisionWorld {
 public:
  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override {
    std::array<double, 6> numbers{from.x, from.y, from.z, offset.x, offset.y, offset.z};
    const int found = page_raycast(numbers.data());
    if (found < 0) throw Error("the raycast failed");
    if (found == 0) return std::nullopt;
    const Vec3 normal = normalize_or({numbers[1], numbers[2], numbers[3]}, y_axis);
    return WorldHit{static_cast<float>(numbers[0]), from + WorldPoint{offset} * numbers[0],
                    glm::dot(normal, offset) > 0 ? -normal : normal};
  }
  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override {
    return sweep_with_rays(*this, capsule, offset);
  }
};

WorldPoint point_of(const Json& list, size_t at = 0) {
  return {list.at(at).get<double>(), list.at(at + 1).get<double>(), list.at(at + 2).get<double>()};
}

/// From a position, a quaternion and a scale, in one list.
WorldTransform transform_of(const Json& list) {
  return {point_of(list), glm::normalize(Quat{list.at(6).get<float>(), Vec3{point_of(list, 3)}}),
          point_of(list, 7)};
}

Mesh read_mesh(const Json& json) {
  const Json& numbers = json.at("positions");
  std::vector<Vec3> positions(numbers.size() / 3);
  for (size_t v = 0; v < positions.size(); ++v) positions[v] = point_of(numbers, 3 * v);
  std::vector<Influence> influences(4 * positions.size());
  for (uint32_t i = 0; i < influences.size(); ++i)
    influences[i] = {i / 4, json.at("entries").at(i), json.at("weights").at(i)};
  return make_mesh(json.at("name"), std::move(positions), json.at("indices"), influences).value();
}

Expression read_expression(const Json& json) {
  const auto override_of = [&](const char* key) {
    using enum Expression::Override;
    return json.at(key) == "block" ? block : json.at(key) == "blend" ? blend : none;
  };
  Expression expression{json.at("name"),     {},
                        json.at("binary"),   override_of("blink"),
                        override_of("look"), override_of("mouth")};
  for (const Json& bind : json.at("binds"))
    expression.binds.push_back({bind.at("morph"), bind.at("weight")});
  return expression;
}

Library read_model(const Json& request) {
  CharacterParts parts{.name = request.at("name")};
  for (const Json& joint : request.at("joints")) {
    const auto [translation, rotation, scale] = transform_of(joint.at("rest"));
    parts.joints.push_back(
        {joint.at("name"), joint.at("parent"), {translation, rotation, scale}, joint.at("bone")});
  }
  for (const Json& name : request.at("morphs")) parts.morphs.push_back({name});
  for (const Json& entry : request.at("skin")) {
    const Json& columns = entry.at("matrix");
    parts.model.skin.push_back(
        {entry.at("joint"), Affine::from_columns(point_of(columns), point_of(columns, 4),
                                                 point_of(columns, 8), point_of(columns, 12))});
  }
  for (const Json& mesh : request.at("meshes")) parts.model.meshes.push_back(read_mesh(mesh));
  Asset asset = make_asset(std::move(parts)).value();
  for (const Json& expression : request.at("expressions"))
    asset.avatar.expressions.push_back(read_expression(expression));
  return make_library(std::move(asset)).value();
}

/// three.js has no tangents like those of a take, so a cubic track becomes one of frames.
template <class T>
void add_track(Json& tracks, size_t target, const char* property, const Track<T>& track,
               const Take& take) {
  if (track.empty()) return;
  Track<T> keys = track;
  if (track.interpolation == Interpolation::cubic) {
    keys = {};
    const int frames =
        std::max(static_cast<int>(std::ceil(take.duration * 2 * frame_rate_of(take))), 1);
    for (int f = 0; f <= frames; ++f) {
      const float time = take.duration * static_cast<float>(f) / static_cast<float>(frames);
      keys.add(time, track.at(time));
    }
  }
  std::vector<float> values;
  for (const T& value : keys.values) {
    if constexpr (std::is_same_v<T, float>) {
      values.push_back(value);
    } else {
      values.insert(values.end(), {value.x, value.y, value.z});
      if constexpr (std::is_same_v<T, Quat>) values.push_back(value.w);
    }
  }
  tracks.push_back({{"target", target},
                    {"property", property},
                    {"times", keys.times},
                    {"values", values},
                    {"step", keys.interpolation == Interpolation::step}});
}

Json describe_clip(const LibraryClip& clip) {
  Json tracks = Json::array();
  for (const auto& [joint, translation, rotation, scale] : clip.take.joints) {
    add_track(tracks, joint, "position", translation, clip.take);
    add_track(tracks, joint, "quaternion", rotation, clip.take);
    add_track(tracks, joint, "scale", scale, clip.take);
  }
  for (const auto& [morph, weight] : clip.take.morphs)
    add_track(tracks, morph, "morph", weight, clip.take);
  return {{"name", clip.info.name}, {"duration", clip.take.duration}, {"tracks", tracks}};
}

/// An actor, which locomotion may move.
class Puppet {
 public:
  Puppet(const Character& character, const Json& request) {
    const WorldTransform placement = transform_of(request.at("placement"));
    ActorOptions options{{.base = request.value("base", "")}};
    if (character.humanoid.joint(Role::head)) options.constraints = {{"look", LookAtConstraint{}}};
    if (request.value("ragdoll", false)) options.ragdoll.emplace();
    if (!request.contains("locomotion")) {
      plain_.emplace(ActorDescription::make(
                         options.ragdoll ? add_get_up_clips(character).value() : character, options)
                         .value(),
                     placement);
      return;
    }
    const Json& own = request["locomotion"];
    LocomotionSettings settings;
    for (const detail::LocomotionSetting& setting : detail::locomotion_settings) {
      // JavaScript writes "jump_height" as "jumpHeight".
      std::string key(setting.name);
      for (size_t at = 0; (at = key.find('_')) != std::string::npos;)
        key.replace(at, 2, 1, static_cast<char>(std::toupper(key[at + 1])));
      settings.*setting.member = own.value(key, settings.*setting.member);
    }
    const LocomotionClips clips{own.value("idle", ""),
                                own.value("gaits", std::vector<std::string>{}),
                                own.value("turnLeft", ""),
                                own.value("turnRight", ""),
                                own.value("takeOff", ""),
                                own.value("fall", ""),
                                own.value("land", ""),
                                own.value("transitions", std::vector<std::string>{}),
                                own.value("takes", std::vector<std::string>{}),
                                detail::method_named(own.value("method", ""))};
    walker_.emplace(make_playable(character, {clips, settings, {}, options}).value(), placement);
  }

  Json answer(const std::string& what, const Json& request) {
    Actor& actor = walker_ ? walker_->actor() : *plain_;
    const auto move = [&] {
      return actor.description()
          .repertoire()
          .move_id(request.at("clip").get<std::string>())
          .value();
    };
    if (what == "queue")
      return {{"accepted", actor.animator().queue(move()) != Animator::Queued::refused}};
    if (what == "play" && walker_)
      throw Error("locomotion picks this actor's base; queue an action instead");
    if (what == "play") actor.animator().play(move(), request.at("seconds"));
    if (what == "teleport")
      walker_ ? walker_->teleport(transform_of(request.at("placement")))
              : actor.teleport(transform_of(request.at("placement")));
    if (what == "look") {
      const size_t look = actor.description().constraint_id("look").value();
      actor.set_target(look, point_of(request.at("target")));
      actor.set_weight(look, request.at("weight"));
    }
    if (what == "collapse") actor.collapse(point_of(request.at("velocity")));
    if (what == "hit") actor.hit(point_of(request.at("point")), point_of(request.at("velocity")));
    if (what == "get_up") actor.get_up();
    if (what != "step") return Json::object();
    const float seconds = request.at("seconds");
    walker_ ? walker_->step({point_of(request.at("velocity")), point_of(request.at("facing")),
                             request.at("jump")},
                            PageWorld(), seconds)
            : actor.step(seconds);
    return describe(actor);
  }

 private:
  /// The page reads the pose from memory: ten floats for each joint, and then the morphs' weights.
  Json describe(const Actor& actor) {
    const LocalPose& local = actor.local_pose();
    pose_.clear();
    for (size_t j = 0; j < local.joint_count(); ++j) {
      const auto [t, r, s] = local.joint(j);
      pose_.insert(pose_.end(), {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z});
    }
    pose_.insert(pose_.end(), local.morph_weights().begin(), local.morph_weights().end());
    const WorldPoint& at = actor.placement().origin;
    return {{"pose", reinterpret_cast<uintptr_t>(pose_.data())},
            {"position", {at.x, at.y, at.z}},
            {"rotation", to_json(actor.placement().rotation())},
            {"ragdoll", actor.ragdoll_phase()},
            {"grounded", !walker_ || walker_->capsule().grounded}};
  }

  std::optional<Actor> plain_;
  std::optional<Locomotion> walker_;
  std::vector<float> pose_;
};

class Rigs {
 public:
  Json answer(const Json& request) {
    const std::string what = request.at("do");
    const int id = request.at("id");
    if (what == "model") {
      models_[id] = {read_model(request)};
    } else if (what == "free") {
      models_.erase(id);
      puppets_.erase(id);
    } else if (what == "retarget") {
      return retarget(model(id), request);
    } else if (what == "actor") {
      Model& own = model(request.at("model"));
      if (!own.compiled) own.compiled = compile(own.library).value();
      puppets_.emplace(id, Puppet(*own.compiled, request));
    } else {
      if (!puppets_.contains(id)) throw Error("the actor has been disposed of");
      return puppets_.at(id).answer(what, request);
    }
    return Json::object();
  }

 private:
  struct Model {
    Library library;
    std::optional<Character> compiled;
  };

  Model& model(int id) {
    if (!models_.contains(id)) throw Error("the rig has been disposed of");
    return models_.at(id);
  }

  static Json retarget(Model& own, const Json& request) {
    Library library = own.library;
    std::vector<JointPair> map;
    const Json& pairs = request.at("map");
    for (const auto& pair : pairs.items()) map.push_back({pair.key(), pair.value(), "the map"});
    add_takes(library,
              to_asset(load_library(to_path(request.at("file").get<std::string>())).value()), map)
        .value();
    Json json{{"clips", Json::array()}, {"warnings", Json::array()}};
    for (size_t c = own.library.clips.size(); c < library.clips.size(); ++c) {
      if (request.at("inPlace"))
        edit_clip(library, c, {.root_motion = RootMotionMode::none}).value();
      json["clips"].push_back(describe_clip(library.clips[c]));
    }
    for (size_t w = own.library.character.warnings.size(); w < library.character.warnings.size();
         ++w)
      json["warnings"].push_back(library.character.warnings[w]);
    own = {std::move(library)};
    return json;
  }

  std::map<int, Model> models_;
  std::map<int, Puppet> puppets_;
};

}  // namespace
}  // namespace sinew::app

/// The answer lasts until the next call. A fault comes back as `{"error": …}`.
extern "C" const char* sinew_request(const char* request) {
  using namespace sinew::app;
  static Rigs rigs;
  static std::string answer;
  try {
    answer = to_text(rigs.answer(Json::parse(request)));
  } catch (const std::exception& error) {
    answer = to_text(Json{{"error", error.what()}});
  }
  return answer.c_str();
}
