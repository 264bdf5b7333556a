#include "check.hpp"
#include "sinew/motion/animator.hpp"
#include "sinew/motion/contacts.hpp"
#include "sinew/motion/crowd.hpp"
#include "sinew/motion/edit.hpp"
#include "sinew/motion/player.hpp"
#include "sinew/motion/repertoire.hpp"
#include "sinew/motion/root_motion.hpp"

namespace released {
using namespace sinew;
namespace {

Repertoire make_repertoire(const Character& hero) {
  const Move gait{"gait", {BlendPoint{"walk", {1, 0}, false}, {"run", {3, 0}}}, {"speed", ""}};
  const Move strike{"strike",
                    {{"jab"}},
                    {},
                    0.1F,
                    "",
                    1,
                    {ClipEvent{"lands", 0.1F}},
                    true,
                    3,
                    3,
                    Transition::inertial,
                    1,
                    Window{0.3F, 0.5F},
                    forever,
                    false};
  const AnimatorLayer upper{"upper", {AnimatorLayer::Branch{"Spine", 1}}, false, false, "", "", "",
                            0.1F};
  const StateChange start{"idle", "gait", {Condition{"speed", Condition::Test::above, 0.5F}},
                          false,  0.2F,   Transition::cross_fade};
  return Repertoire::make(hero, {"idle",
                                 15,
                                 0.2F,
                                 longest_queue,
                                 {NamedValue{"speed", 0}},
                                 {gait, strike},
                                 {upper},
                                 {start}})
      .value();
}

void check_animator(const Repertoire& moves) {
  const MoveId strike = moves.move_id("strike").value();
  CHECK(moves.move_count() == 11 && moves.move_name(strike) == "strike");
  CHECK(moves.layer_of(strike) == 0 && moves.queue_length() == 16);
  Animator animator(moves);
  CHECK(animator.queue(strike) == Animator::Queued::started);
  CHECK(animator.queue(strike) == Animator::Queued::waiting);
  Snapshot snapshot;
  animator.save(snapshot);
  animator.advance(0.2F);
  const FiredEvent event = animator.events()[0];
  CHECK(event.name == "lands" && event.count == 1 && moves.event_names()[event.index] == "lands");
  const Animator::Status status = animator.status(0);
  CHECK(status.playing == strike && status.action && near(status.time, 0.2));
  CHECK(status.duration > 0.2F && status.weight == 1 && status.clip_weights[0] == 1);
  CHECK(!(status.outgoing && !status.inertial) && (status.planted[0] || status.planted[1]));
  const Request next = status.waiting[0];
  CHECK(next.move == strike && near(next.waited, 0.2) && animator.within(strike, {0, 0.1F}));
  const LocalPose pose = animator.pose();
  animator.restore(snapshot).value();
  animator.advance(0.2F);
  CHECK(animator.pose() == pose);

  animator.cancel(0, 0.1F, Transition::cut);
  animator.play(animator.repertoire().move_id("idle").value(), 0.1F, Transition::cut);
  animator.set_value(moves.value_id("speed").value(), 3);
  for (int tick = 0; tick < 20; ++tick) animator.advance(0.1F);
  CHECK(near(animator.root_motion().translation.z, 0.33, 0.06));
}

void check_crowd(const Character& hero, const Repertoire& moves) {
  const ParallelFor in_turn = [](size_t count, const std::function<void(size_t)>& work) {
    for (size_t i = 0; i < count; ++i) work(i);
  };
  Crowd crowd(moves, 2);
  crowd.place(1, Crowd::Stand{{5, 0, 0}, 0});
  crowd.set_value(1, 0, 1);
  crowd.start(1, 0.3F);
  crowd.play(1, moves.move_id("gait").value(), 0.1F);
  CHECK(crowd.queue(0, crowd.repertoire().move_id("kick").value()) != Animator::Queued::refused);
  const Crowd::Director director = [](size_t, float) { return Crowd::Order{1, 1, 0, 1}; };
  for (int tick = 0; tick < 10; ++tick) crowd.advance(0.1F, director, in_turn);
  CHECK(crowd.size() == 2 && crowd.stand(1).position.z > 0.8F && crowd.velocity(1).z > 1);

  const CrowdRig rig(moves, *hero.model, 0.2F);
  CHECK(rig.skeleton.size() < hero.skeleton.size() && !rig.clips.empty());
  std::array<Layer, 2 * most_blend_points> room;
  CHECK(!crowd.layers(1, room, 0).empty());
  std::vector<Affine> palette(rig.model.skin.size());
  crowd.pose(rig, std::vector<uint32_t>{1}, palette, in_turn, 0);
  CHECK(palette[0] != Affine{});
  Snapshot snapshot;
  crowd.save(snapshot);
  CHECK(crowd.restore(snapshot));
}

}  // namespace

void check_motion(const Character& hero) {
  const Skeleton& skeleton = hero.skeleton;
  const ClipId id = hero.clip_id("walk").value();
  const Clip& walk = hero.clips[id];
  const Vec3 travel = hero.clip_info[id].travel;
  const SplitClip split = split_root_motion(hero, walk);
  CHECK(split.carriers.size() == 1 && near(split.path.at(99).translation, travel, 1e-3F));
  CHECK(near(split.path.between(0, 2.0 * walk.duration(), true).translation, 2.0F * travel, 0.01F));
  const RootMotion step = RootPath({RootMotion{}, RootMotion{z_axis, pi / 2}}, 1).at(1);
  CHECK(near(step.then(step).move({}).translation, {1, 0, 1}));
  for (const Clip& edited :
       {join_root_motion(skeleton, split), close_loop(skeleton, split.in_place),
        trim(skeleton, walk, 0, 99), resample(skeleton, walk, 20), mirror(skeleton, walk),
        make_additive(skeleton, walk, skeleton.rest_pose())})
    CHECK(near(edited.duration(), walk.duration()));
  const FootContacts left = find_contacts(skeleton, walk, true)[0];
  CHECK(skeleton.joints()[left.joint].name.starts_with("Left") && left.planted.size() == 1);
  CHECK(left.planted[0].from < left.planted[0].to);

  Player player;
  player.play(hero, id, 0);
  player.advance(hero, 1.5F * walk.duration());
  CHECK(player.layers().size() <= Player::most_layers && player.layers().back().clip == id);
  CHECK(near(player.travelled(), 1.5F * travel, 0.01F) && near(player.offset(hero), travel, 0.01F));

  const Repertoire moves = make_repertoire(hero);
  check_animator(moves);
  check_crowd(hero, moves);
}

}  // namespace released
