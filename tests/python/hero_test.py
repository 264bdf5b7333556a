"""Stances, moving bodies, ledges, blows, aiming and props. Python stands on the C API, so these test both."""

import os
import pickle
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

sys.path.insert(0, str(Path(os.environ["SINEW"]).parent / "python"))

import sinew  # noqa: E402
from sinew import Colliders, Shape, Walker  # noqa: E402

TICK = 1 / 60


def run(walker, seconds, **wanted):
    """Returns what happened meanwhile."""
    happened = []
    for _ in range(round(seconds / TICK)):
        walker.step(TICK, **wanted)
        happened += walker.happened
    return happened


class Hero(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        warnings.simplefilter("ignore", sinew.SinewWarning)
        cls.hero = sinew.load("mannequin")

    def test_it_stays_in_a_stance_until_there_is_headroom(self):
        level = Colliders([Shape.plane(), Shape.box([4, 1, 2], [0, 1.9, 2])])
        walker = Walker(self.hero, level, stances=[sinew.Stance("crouch", height=1.3, handling={"max_speed": 0.5})])
        walker.stance = "crouch"
        run(walker, 4, velocity=[0, 0, 2])
        assert_allclose(walker.position, [0, 0, 2], atol=0.1)
        walker.stance = "stand"
        walker.set_handling("crouch", max_speed=1)
        run(walker, 1, velocity=[0, 0, 2])
        self.assertEqual(walker.stance, "crouch")
        run(walker, 1, velocity=[0, 0, 2])
        self.assertEqual(walker.stance, "stand")
        with self.assertRaisesRegex(sinew.SinewError, "crouch"):
            walker.stance = "croch"

    def test_a_crowds_members_go_as_they_are_ordered_and_roll_back(self):
        crowd = sinew.Crowd(self.hero, 3, "walk", moves=[sinew.Move("jab", events={"blow": 0.1})])
        crowd.place(2, [5, 0, 0], np.pi / 2)
        saved = crowd.save()
        for _ in range(120):
            palettes = crowd.step(TICK, speed=[1, 0.5, 1])
        far = crowd.positions[0, 2]
        self.assertAlmostEqual(far, 2.5, delta=0.2)
        assert_allclose(crowd.positions[1:], [[0, 0, far / 2], [5 + far, 0, 0]], atol=0.05)
        assert_allclose(palettes[0], palettes[2], atol=1e-6)
        self.assertGreater(np.abs(palettes[0] - palettes[1]).max(), 0.1)
        crowd.restore(saved)
        self.assertTrue(crowd.queue(1, "jab"))
        crowd.step(0.2)
        self.assertEqual(["blow" in crowd.events(member) for member in range(3)], [False, True, False])
        self.assertRaisesRegex(ValueError, "no such member", crowd.play, 3, "run")

    def test_a_direct_blend_shows_its_clip_at_the_time_that_is_set(self):
        actor = sinew.Actor(self.hero, direct=[sinew.DirectClip("idle"), sinew.DirectClip("kick", loop=False)])
        actor.set_direct(1, time=0.4, weight=1)
        actor.step(0.1)
        assert_allclose(actor.positions[:, 1], self.hero.sample("kick", times=[0.5]).positions[0, :, 1], atol=1e-3)
        self.assertRaisesRegex(ValueError, "no such clip", actor.set_direct, 2, 0, 1)

    def test_a_body_carries_it_and_its_footsteps_name_the_surface(self):
        deck = sinew.Body([Shape.box([9, 1, 9], [0, -0.5, 0]).with_surface(7)], [0, 2, 0])
        level = Colliders([Shape.plane()], [deck])
        walker = Walker(self.hero, level, [0, 2, 0])
        for tick in range(61):
            deck.place([tick * TICK, 2 + tick * TICK, 0])
            walker.step(TICK)
        assert_allclose(walker.position, [1, 3, 0], atol=0.01)
        steps = run(walker, 2, velocity=[0, 0, 1.4])
        self.assertEqual({(step.kind, step.foot, step.body, step.surface) for step in steps}, {("footstep", foot, 1, 7) for foot in (0, 1)})
        assert_allclose(steps[-1].point[1], 3, atol=1e-3)
        twin = Walker(self.hero, pickle.loads(pickle.dumps(level)), [1, 3, 0])
        run(twin, 1)
        assert_allclose(twin.position, [1, 3, 0], atol=0.01)

    def test_it_finds_a_fence_and_vaults_it(self):
        walker = Walker(self.hero, Colliders([Shape.plane(), Shape.box([4, 0.9, 0.2], [0, 0.45, 1.3])]))
        walker.step(TICK)
        self.assertIsNone(walker.find_ledge([0, 0, -1]))
        ledge = walker.find_ledge()
        assert_allclose([*ledge.edge, ledge.height, ledge.depth, ledge.drop], [0, 0.9, 1.2, 0.9, 0.2, 0.9], atol=0.01)
        self.assertTrue(walker.traverse(ledge))
        run(walker, 2)
        self.assertGreater(walker.position[2], 2)

    def test_a_warp_puts_a_hand_on_its_target(self):
        walker = Walker(self.hero)
        run(walker, 0.5)
        self.assertTrue(walker.queue_through("jab", [sinew.WarpTarget([0.6, 1.3, 1.4], "leftHand", time=0.3)]))
        run(walker, 0.3)
        assert_allclose(walker.positions[self.hero.joint("leftHand")], [0.6, 1.3, 1.4], atol=0.03)

    def test_it_is_frozen_pushed_corrected_and_sent(self):
        walker = Walker(self.hero)
        walker.step(TICK)
        walker.stop_time(0.5)
        walker.push([3, 0, 0])
        run(walker, 0.45)
        assert_allclose(walker.position, 0, atol=1e-6)
        run(walker, 1.5)
        self.assertGreater(walker.position[0], 0.4)
        walker.correct([0, 0, 0.05])
        walker.step(TICK)
        assert_allclose(walker.position[2], 0.05, atol=1e-4)
        walker.stop_at([3, 0, 2], facing=[1, 0, 0])
        self.assertEqual([event.kind for event in run(walker, 6)].count("arrival"), 1)
        assert_allclose(walker.position, [3, 0, 2], atol=0.002)

    def test_walkers_keep_apart_and_a_copy_follows_its_original(self):
        walker, other, remote = Walker(self.hero), Walker(self.hero, position=[0.1, 0, 2]), Walker(self.hero)
        for tick in range(180):
            if tick % 6 == 0:
                velocity, facing = remote.receive(walker.remote_state())
            sinew.keep_apart([walker, other], TICK)
            for one, wanted in ((walker, ([0, 0, 2],)), (other, ()), (remote, (velocity, facing))):
                one.step(TICK, *wanted)
            self.assertGreater(np.linalg.norm(walker.position - other.position), 0.45)
        self.assertGreater(walker.position[2], 4)
        assert_allclose(remote.position, walker.position, atol=0.02)
        for state in (b"short", b"\xff" * 88):
            with self.assertRaises(sinew.SinewError):
                remote.receive(state)

    def test_a_curve_fades_an_aim_and_a_prop_goes_to_the_hand(self):
        move = sinew.Move("jab", speed=0.1, windows={"combo": (0.1, 0.2)}, curves=[sinew.Curve("armed", [(0, 0), (0.1, 1)])])
        actor = sinew.Actor(
            self.hero,
            base="jab",
            moves=[move],
            attachments=[sinew.Attachment("muzzle", "leftHand")],
            constraints=[sinew.Constraint("aim", "aim", with_="muzzle", forward=[1, 0, 0], max_turn=3, curve="armed")],
        )
        actor.set_target("aim", [5, 3, 9])
        pistol = sinew.Prop()
        pistol.rest([1, 0, 0], None, TICK)
        pistol.reparent(0.5)
        for tick in range(1, 91):
            before = pistol.position
            actor.step(TICK)
            pistol.follow(actor, "muzzle", TICK)
            self.assertLess(np.linalg.norm(pistol.position - before), 0.15)
            if tick == 30:
                assert_allclose([actor.curve("armed"), actor.curve("combo")], [0.5, 0], atol=0.02)
        self.assertEqual(actor.curve("combo"), 1)
        muzzle = actor.attachment("muzzle")
        sight = np.array([5, 3, 9]) - muzzle[:, 3]
        assert_allclose(muzzle[:, 0], sight / np.linalg.norm(sight), atol=0.01)
        assert_allclose(pistol.position, muzzle[:, 3], atol=1e-4)

    def test_a_ragdoll_flinches_falls_rests_and_gets_up(self):
        deck = Colliders([Shape.box([30, 1, 30], [0, -1.5, 0])])
        options = sinew.Ragdoll(mass=80, bodies=[sinew.BodyOptions("leftHand", leave_out=True), sinew.BodyOptions("neck", radius=0.15, bend=(-0.1, 0.3))])
        actor, walker = sinew.Actor(self.hero, "idle", ragdoll=options), Walker(self.hero, deck, [0, -1, 0], actor={"ragdoll": options})
        bodies = {body.joint: body for body in actor.ragdoll_bodies}
        neck, head = bodies[self.hero.joint("neck")], self.hero.joint("head")
        assert_allclose([len(bodies), sum(body.mass for body in bodies.values()), neck.radius, neck.max_angles[1]], [15, 80, 0.15, 0.2], rtol=1e-5)
        for one, step in ((walker, walker.step), (actor, lambda seconds: actor.step(seconds, world=deck))):
            step(TICK)
            one.hit(one.positions[head], [0, 0, -3])
            step(0.1)
            self.assertEqual(one.ragdoll_phase, "flinching")
            self.assertLess(one.positions[head][2], -0.02)
            one.collapse([2, 0, 0])
            events = []
            for _ in range(500):
                step(TICK)
                events += [one.ragdoll_event] if one.ragdoll_event else []
                if one.ragdoll_phase == "resting":
                    assert_allclose(one.positions[head][1], -0.85, atol=0.1)
                    one.get_up()
            self.assertEqual((events, one.ragdoll_phase), (["came_to_rest", "stood_up"], "off"))
            assert_allclose(one.positions[head][1], 0.6, atol=0.1)
        with self.assertRaisesRegex(ValueError, "no ragdoll"):
            sinew.Actor(self.hero).collapse()

    def test_a_scenes_footstep_has_its_ground(self):
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a.toml"
        file.write_text("nodes.p = { model.file = 'mannequin', locomotion.velocity = [0, 0, 1.4] }")
        left, right = sorted(sinew.Scene(file).step(120)[-2:], key=lambda event: event.ground.foot)
        self.assertEqual((left.name, left.ground.foot, right.ground.foot), ("footstep", 0, 1))
        self.assertTrue(left.ground.point[0] > 0 > right.ground.point[0])
        assert_allclose(left.ground.speed, 1.4, atol=0.01)


if __name__ == "__main__":
    unittest.main()
