#pragma once

#include "sinew/sinew.hpp"

/// The character of the arena scene, with no scene: his strikes, his hit volumes and his health.
class Fighter {
 public:
  explicit Fighter(const sinew::Character& character) : actor(describe(character)) {}

  /// `move` is "jab", "cross" or "kick".
  void strike(std::string_view move) {
    if (health > 0) queue(move);
  }

  /// Tests something that flew along `path` during the last step. Returns whether it met him.
  bool meet(const sinew::Sweep& path) {
    std::optional<sinew::Contact> first;
    for (size_t v = 0; v < actor.description().volume_count(); ++v) {
      const std::optional<sinew::Sweep> own = actor.volume(v);
      const std::optional<sinew::Contact> contact = own ? first_contact(path, *own) : std::nullopt;
      if (contact && (!first || contact->fraction < first->fraction))
        first = {contact->fraction, contact->point, v};
    }
    if (first && first->target < strike_volumes) ++score;
    if (first && first->target >= strike_volumes) queue(--health > 0 ? "flinch" : "fall");
    return first.has_value();
  }

  sinew::Actor actor;
  int health = 5;
  int score = 0;

 private:
  static constexpr size_t strike_volumes = 7;

  void queue(std::string_view move) {
    actor.animator().queue(actor.description().repertoire().move_id(move).value());
  }

  static sinew::ActorDescription describe(const sinew::Character& character) {
    const auto blow = [](const char* name, float cancel) {
      return sinew::Move{.name = name, .cancel = sinew::Window{cancel, 9}, .expires = 3};
    };
    const auto inertial = sinew::Transition::inertial;
    const sinew::ActorOptions options{
        .animator =
            {.base = "walk",
             .blend_frames = 9,
             .settle_seconds = 0.24F,
             .moves = {blow("jab", 0.46F),
                       blow("cross", 0.6F),
                       blow("kick", 0.95F),
                       {.name = "flinch",
                        .blend_in = 5,
                        .transition = inertial,
                        .priority = 1,
                        .cancel = sinew::Window{0.35F, 9},
                        .expires = 0.2F},
                       {.name = "fall", .transition = inertial, .priority = 2, .hold = true}}},
        // A small sphere always blocks, a large one is there during a strike, and the last are
        // hurt.
        .volumes =
            {{.joint = "leftMiddleProximal", .radius = 0.07F},
             {.joint = "rightMiddleProximal", .radius = 0.07F},
             {.joint = "leftToes", .radius = 0.09F},
             {.joint = "rightToes", .radius = 0.09F},
             {.joint = "leftMiddleProximal",
              .radius = 0.2F,
              .during = "jab",
              .window = {0.2F, 0.44F}},
             {.joint = "rightMiddleProximal",
              .radius = 0.22F,
              .during = "cross",
              .window = {0.26F, 0.54F}},
             {.joint = "rightToes", .radius = 0.27F, .during = "kick", .window = {0.38F, 0.66F}},
             {.joint = "head", .radius = 0.15F, .offset = {0, 0.09F, 0.01F}},
             {.joint = "upperChest", .radius = 0.2025F},
             {.joint = "hips", .radius = 0.1875F, .offset = {0, 0.04F, 0}}},
        .apply_root_motion = false};
    return sinew::ActorDescription::make(character, options).value();
  }
};
