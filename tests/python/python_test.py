"""The Python package, as it is imported from the build folder."""

import copy
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import unittest
import warnings
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ["SINEW"])
CORPUS = SOURCE.parent / "shared/corpus"
sys.path.insert(0, str(PROGRAM.parent / "python"))

import sinew  # noqa: E402

#: The body of the mannequin, as a pose estimator might name it.
BODY = {
    "pelvis": ("hips", -1), "left_hip": ("leftUpperLeg", 0), "right_hip": ("rightUpperLeg", 0), "spine1": ("spine", 0),
    "left_knee": ("leftLowerLeg", 1), "right_knee": ("rightLowerLeg", 2), "spine2": ("upperChest", 3),
    "left_ankle": ("leftFoot", 4), "right_ankle": ("rightFoot", 5), "left_foot": ("leftToes", 7), "right_foot": ("rightToes", 8),
    "neck": ("neck", 6), "head": ("head", 11), "left_collar": ("leftShoulder", 6), "right_collar": ("rightShoulder", 6),
    "left_shoulder": ("leftUpperArm", 13), "right_shoulder": ("rightUpperArm", 14), "left_elbow": ("leftLowerArm", 15),
    "right_elbow": ("rightLowerArm", 16), "left_wrist": ("leftHand", 17), "right_wrist": ("rightHand", 18),
}


def command(*words):
    return subprocess.run([PROGRAM, *map(str, words)], check=True, capture_output=True, text=True).stdout


def farthest(a, b):
    return np.linalg.norm(np.asarray(a) - np.asarray(b), axis=-1).max()


class Python(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cooked = Path(tempfile.mkdtemp()) / "hero.sinew"
        command("convert", "mannequin", "-o", cls.cooked)
        cls.addClassCleanup(cls.cooked.parent.rmdir)
        cls.addClassCleanup(cls.cooked.unlink)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        warnings.simplefilter("ignore", sinew.SinewWarning)
        self.hero = sinew.load(self.cooked)

    def assert_as_pose(self, hero, inputs, clip):
        motion = hero.sample(clip, fps=30)
        frame = 2 * len(motion) // 3
        nodes = json.loads(command("pose", *inputs, "--clip", clip, "--time", frame / 30, "--json"))["nodes"]
        self.assertEqual(hero.joint_names, [node["name"] for node in nodes])
        self.assertLess(farthest(motion.positions[frame], [node["position"] for node in nodes]), 1e-4, (inputs, clip))
        return motion

    def test_a_clip_is_sampled_as_it_was_authored(self):
        motion = self.assert_as_pose(self.hero, [self.cooked], self.hero.clip_names.index("fall"))
        self.assertEqual((motion.positions.shape, motion.positions.dtype), ((61, 65, 3), np.float32))
        self.assertLess(motion.positions[-1, self.hero.joint("head"), 1], 0.4)
        self.assertLess(motion.vertices()[-1, :, 1].max(), 0.7)
        np.testing.assert_allclose(motion.matrices[..., 3], motion.positions)
        np.testing.assert_allclose(np.abs((motion.rotations[:, 0] * motion.local_rotations[:, 0]).sum(-1)), 1, atol=1e-5)
        contacts = self.hero.sample("walk").contacts
        self.assertTrue(contacts.any(1).mean() > 0.9 and 0.5 < contacts.mean() < 0.75)

    @unittest.skipUnless(CORPUS.is_dir(), "there is no corpus")
    def test_real_clips_are_where_the_command_has_them(self):
        slow = os.environ.get("SINEW_SLOW")
        cases = [json.loads(file.read_text()) for file in sorted((CORPUS / "expected").rglob("*.json"))]
        for case in [case for case in cases if not case.get("args")][:: 1 if slow else 5]:
            inputs = [CORPUS / name for name in [case["file"], *case.get("with", [])]]
            hero = sinew.load(inputs[0], inputs[1:])
            for clip in range(len(hero.clip_names))[: None if slow else 1]:
                motion = self.assert_as_pose(hero, inputs, clip)
                if clip == 0:
                    again = hero.sample(hero.add_clip("again", positions=motion.positions), fps=30)
                    size = farthest(*np.percentile(motion.positions[0], [0, 100], axis=0))
                    self.assertLess(farthest(again.positions, motion.positions), 0.01 * max(size / 2, 1), inputs)

    def test_positions_alone_come_back_with_the_skin_in_place(self):
        motion = self.hero.sample("kick", fps=30)
        again = self.hero.sample(self.hero.add_clip("again", positions=motion.positions), fps=30)
        self.assertLess(farthest(again.positions, motion.positions), 0.001)
        self.assertLess(np.linalg.norm(again.vertices() - motion.vertices(), axis=-1).mean(), 0.01)

    def test_positions_of_another_skeleton_with_no_rest_pose_are_retargeted(self):
        joints = [self.hero.joint(role) for role, _ in BODY.values()]
        skeleton = sinew.Skeleton(list(BODY), [parent for _, parent in BODY.values()])
        for clip in ("kick", "run"):
            # It is turned, so that it faces along no axis.
            turn = np.array([[0.6, 0, -0.8], [0, 1, 0], [0.8, 0, 0.6]])
            positions = self.hero.sample(clip, fps=30).positions[:, joints] @ turn
            again = self.hero.sample(self.hero.add_clip("again", positions=positions, skeleton=skeleton), fps=30)
            self.assertLess(farthest(again.positions[:, joints], positions), 0.05, clip)

    def test_rotations_make_a_clip_and_a_character(self):
        arm = sinew.Skeleton(["shoulder", "elbow", "hand"], [-1, 0, 1], [[0, 1, 0], [1, 0, 0], [1, 0, 0]])
        character = sinew.Character.from_skeleton(arm)
        rotations = np.tile([0, 0, 0, 1.0], (2, 3, 1))
        rotations[1, 1] = [0, 0, 0.5**0.5, 0.5**0.5]
        character.add_clip("bend", fps=1, rotations=rotations)
        character.add_clip("carried", fps=1, rotations=rotations, translations=[[0, 1, 0], [0, 1, 3]], skeleton=arm)
        self.assertLess(farthest(character.sample("bend").positions[1, 2], [1, 2, 0]), 1e-3)
        self.assertLess(farthest(character.sample("carried").positions[1, 2], [1, 2, 3]), 1e-3)

    def test_clips_are_edited_retargeted_and_saved(self):
        self.hero.edit("jab", name="other jab", mirror=True, trim=(0, 0.5), speed=2)
        self.hero.rename("kick", "蹴り")
        self.hero.save(self.folder / "蹴り.bvh", clip="蹴り")
        self.hero.remove("蹴り")
        self.assertAlmostEqual(self.hero.duration("other jab"), 0.25, 3)
        hands = [self.hero.sample(clip, times=[time]).positions[0, self.hero.joint(hand)] for clip, time, hand in
                 (("jab", 0.3, "leftHand"), ("other jab", 0.15, "rightHand"))]
        self.assertLess(farthest(hands[0] * [-1, 1, 1], hands[1]), 0.01)
        self.assertEqual(self.hero.add_clips(self.folder / "蹴り.bvh"), ["蹴り"])
        self.hero.edit("run", root_motion="root")
        self.hero.save(self.folder / "hero.glb")
        again = sinew.load(("hero.glb", (self.folder / "hero.glb").read_bytes()))
        self.assertEqual(again.clip_names, self.hero.clip_names)
        self.assertGreater(again.sample("run").positions[-1, again.joint("root"), 2], 2)
        with self.assertWarnsRegex(sinew.SinewWarning, "there is a clip"):
            warnings.simplefilter("always")
            self.hero.add_clips(self.folder / "蹴り.bvh")

    def test_actors_blend_raise_events_reach_and_hit(self):
        options = {
            "values": {"pace": 0.5},
            "moves": [sinew.Move("go", [sinew.BlendPoint("walk", 0), sinew.BlendPoint("run", 1)], by_x="pace"),
                      sinew.Move("wave", [sinew.BlendPoint("jab")], layer="arm", events={"up": 0.1}, blend_in=0)],
            "layers": [sinew.Layer("arm", {"leftShoulder": 1})],
            "constraints": [sinew.Constraint("reach", "two_bone", ["rightUpperArm", "rightLowerArm", "rightHand"]),
                            sinew.Constraint("feet", "feet")],
            "attachments": [sinew.Attachment("torch", "rightHand")],
            "volumes": [sinew.Volume("body", "hips", 0.3)],
        }
        actors = sinew.Actors(self.hero, 3, "go", **options)
        actors[0].set_value("pace", 0)
        actors[2].set_value("pace", 1)
        actors[1].queue("wave")
        events = []
        for _ in range(60):
            actors.step(1 / 60)
            events += actors[1].events
        self.assertEqual(events, ["up"])
        self.assertTrue(1 < actors[0].position[2] < actors[1].position[2] < actors[2].position[2] < 4)
        self.assertIsNone(actors[0].contact("body", actors[2], "body"))
        one = actors[0]
        snapshot, target = one.save(), one.position + [-0.2, 1.3, 0.3]
        one.set_target("reach", target)
        one.step(1 / 60)
        self.assertLess(farthest(one.attachment("torch")[:, 3], target), 0.001)
        one.restore(snapshot)
        np.testing.assert_array_equal(actors.positions[0], one.positions)
        self.assertGreater(farthest(one.attachment("torch")[:, 3], target), 0.1)

    def test_actors_get_levels_of_detail_and_their_ground_in_arrays(self):
        options = {"constraints": [sinew.Constraint("feet", "feet")], "levels": [sinew.DetailLevel(5, 2, without_feet=True)]}
        actors = sinew.Actors(self.hero, 9, "idle", **options)
        for index in range(9):
            actors[index].place([index + 0.5, 0, 0], teleport=True)
        actors.choose_levels([0, 0, 0], importance=[1] * 8 + [2])
        self.assertEqual([actors[index].level for index in range(9)], [0, 0, 0, 0, 0, 1, 1, 1, 0])
        before, twin = actors.positions, copy.copy(actors)
        actors.step(1 / 60, grounds=lambda points: 0.1 + 0 * points[:, 0])
        twin.step(1 / 60, lambda _: 0.1)
        np.testing.assert_array_equal(actors.positions, twin.positions)
        np.testing.assert_allclose((actors.positions - before)[:, 0, 1], [0.1] * 5 + [0] * 3 + [0.1], atol=0.005)
        self.assertEqual(sum(actors.step(1 / 60) or actors[5].posed for _ in range(6)), 3)
        actors.choose_levels([0, 0, 0], budget=0)
        self.assertEqual(actors[0].level, 1)

    def test_a_scene_warns_once_of_an_expression_that_turns_nan(self):
        (self.folder / "a.toml").write_text("[nodes.a]\ntranslate = [0, 'sqrt(-t)', 0]")
        scene = sinew.Scene(self.folder / "a.toml")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            scene.step(3)
            scene.step(3)
        self.assertEqual(len(caught), 1)
        self.assertIn("a.toml:2", str(caught[0].message))

    def test_a_walker_climbs_colliders_and_stands_on_raycasts(self):
        stairs = [sinew.Shape.box([4, 0.3 * (i + 1), 9], [0, 0, 6 + 0.3 * i]) for i in range(4)]

        def floor_and_wall(start, offset):
            hits = [((at - start[axis]) / offset[axis], normal) for axis, at, normal in ((1, 0, [0, 1, 0]), (2, 2, [0, 0, -1]))
                    if offset[axis] * normal[axis] < 0]
            return min((hit for hit in hits if 0 <= hit[0] <= 1), default=None)

        for world, end in ((sinew.Colliders([sinew.Shape.plane(), *stairs]), [0, 0.6, 4.6]), (floor_and_wall, [0, 0, 1.73])):
            walker = sinew.Walker(self.hero, world, lean=0)
            for _ in range(240):
                walker.step(1 / 60, [0, 0, 1.2])
            self.assertLess(farthest(walker.position, end), 0.06)
        self.assertEqual(walker.planted, (True, True))
        self.assertIn(("idle", "idle"), walker.roles)
        np.testing.assert_allclose(walker.speeds, [1.5, 4.2], 0.02)

    def test_grounding_stands_an_actor_on_a_step(self):
        actor = sinew.Actor(self.hero, "idle")
        grounding = sinew.Grounding(self.hero, sinew.Colliders([sinew.Shape.plane(), sinew.Shape.box([1, 0.3, 1], [0.52, 0, 0])]))
        for _ in range(60):
            actor.step(1 / 60)
            grounding.solve(actor, 1 / 60)
        left, right = (actor.positions[self.hero.joint(foot), 1] for foot in ("leftToes", "rightToes"))
        self.assertAlmostEqual(left - right, 0.15, delta=0.015)
        grounding.restore(grounding.save())

    def test_a_walker_matches_raw_capture_and_says_what_it_plays(self):
        with tempfile.TemporaryDirectory() as folder:
            command("bake", SOURCE / "tests/support/capture/stage.toml", "-o", f"{folder}/take.glb")
            Path(folder, "hero.toml").write_text('character = "take.glb"\nclips.take.ranges = [{ seconds = [30, 50], tag = "tired" }]')
            performer = sinew.load(f"{folder}/hero.toml")
        walker = sinew.Walker(performer, snap=0)
        self.assertEqual([(one.start, one.tag) for one in walker.ranges], [(0, ""), (30, "tired")])
        self.assertIn("a steady run forward", walker.missing)
        self.assertIsNone(walker.matched)
        walker.prefer("tired")
        walker.step(1 / 60, velocity=[0, 0, 1.2])
        self.assertGreater(walker.matched.time, 30)
        self.assertGreater(walker.matched.wanted[3, 2], 0.5)
        self.assertRaisesRegex(sinew.SinewError, "tired", walker.prefer, "tierd")
        self.assertEqual(sinew.Walker(performer, method="gaits").ranges, [])

    def test_an_index_finds_the_nearest_rows(self):
        rows, queries = np.split(np.random.default_rng(1).normal(size=(2050, 20)).astype(np.float32), [2000])
        found, costs = sinew.FeatureIndex(rows).nearest(queries)
        squares = ((queries[:, None] - rows) ** 2).sum(2)
        np.testing.assert_array_equal(found, squares.argmin(1))
        np.testing.assert_allclose(costs, squares.min(1), rtol=1e-5)
        self.assertEqual(sinew.FeatureIndex(rows).nearest(queries[:1], max_cost=0.1)[0][0], -1)

    def test_a_scene_has_the_checksum_that_the_command_gives(self):
        scene = sinew.Scene("arena", seed=3, overrides=["health=7"])
        scene.key("k")
        self.assertIn("kick", [event.name for event in scene.step(30)])
        (self.folder / "keys").write_text("0 k down")
        lines = command("simulate", "arena", "--seed", 3, "--set", "health=7", "--input", self.folder / "keys", "--seconds", 0.5, "--json")
        self.assertEqual((scene.checksum, scene.values["health"]), (json.loads(lines.splitlines()[-1])["checksum"], 7))

    def test_pictures_show_the_clip_and_are_pngs(self):
        sheet = self.hero.sheet("fall", 2, 1, size=(80, 100))
        shirt = (np.asarray(sheet, int) @ [1, 0, -1]) > 60
        self.assertEqual(shirt.shape, (100, 160))
        self.assertTrue(shirt[:, :80].sum() > 20 and shirt[:, 80:].sum() > 10 and (shirt[:, :80] != shirt[:, 80:]).sum() > 20)
        sheet.save(self.folder / "a.png")
        raw = subprocess.run("ffmpeg -v error -i a.png -f rawvideo -pix_fmt rgb24 -".split(), cwd=self.folder, capture_output=True).stdout
        self.assertEqual(raw, sheet.pixels.tobytes())

    def test_misuse_is_an_exception(self):
        hero, frames = self.hero, self.hero.sample("jab").positions
        holed = frames.copy()
        holed[3, 5, 1] = np.inf
        for kind, words, act in (
            (ValueError, "shape", lambda: hero.add_clip("a", positions=frames[:, 1:])),
            (TypeError, "numbers", lambda: hero.add_clip("a", positions=frames.astype(str))),
            (ValueError, r"\[3, 5, 1]", lambda: hero.add_clip("a", positions=holed)),
            (sinew.SinewError, "unit length", lambda: hero.add_clip("a", rotations=np.zeros((2, 65, 4)))),
            (sinew.SinewError, "frames", lambda: hero.add_clip("a", positions=frames[:0])),
            (ValueError, "parent", lambda: hero.add_clip("a", positions=frames[:, :2], skeleton=sinew.Skeleton("ab", [1, 7]))),
            (sinew.SinewError, "no such file", lambda: sinew.load(self.folder / "none.fbx")),
            (sinew.SinewError, "jabb", lambda: hero.sample("jabb")),
            (IndexError, "range", lambda: hero.sample(99)),
            (ValueError, "fps", lambda: hero.sample("jab", fps=float("nan"))),
            (ValueError, "mesh", lambda: hero.sample("jab").vertices(9)),
            (ValueError, "one of", lambda: hero.edit("jab", name="b", loop="often")),
            (sinew.SinewError, "cannot be written", lambda: hero.save(self.folder / "no/a.glb")),
            (TypeError, "jump_hieght", lambda: sinew.Walker(hero, jump_hieght=1)),
            (ValueError, "finite", lambda: sinew.Actor(hero).step(float("nan"))),
            (ValueError, "range", lambda: sinew.Actors(hero, -1)),
            (ZeroDivisionError, "", lambda: sinew.Walker(hero, lambda *_: 1 / 0).step(0.1)),
            (ZeroDivisionError, "", lambda: sinew.load(self.cooked, progress=lambda *_: 1 / 0)),
        ):
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                act()
        self.assertEqual(len(hero.clip_names), 9)
        actor = sinew.Actor(hero, "walk", constraints=[sinew.Constraint("feet", "feet")])
        self.assertRaises(RuntimeError, actor.step, 0.1, lambda _: actor.close())
        self.assertRaises(ValueError, actor.step, 0.1, lambda _: actor.step(0.1))
        hero.close()
        actor.step(0.1)
        actor.close()
        for act in (lambda: hero.sample("jab"), lambda: actor.positions):
            self.assertRaisesRegex(ValueError, "closed", act)

    def test_another_thread_runs_during_a_call(self):
        actors, started = sinew.Actors(self.hero, 2000, "walk", constraints=[sinew.Constraint("feet", "feet")]), threading.Event()
        # With this interval, the other thread can run only where the GIL is let go.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(100)
        steps = []
        worker = threading.Thread(target=lambda: (started.set(), [steps.append(actors.step(0.1)) for _ in range(30)]))
        worker.start()
        started.wait()
        self.assertLess(len(steps), 30)
        worker.join()

    def test_the_manual_runs(self):
        self.hero.save(self.folder / "hero.fbx", clip="idle")
        (self.folder / "mocap").mkdir()
        self.hero.save(self.folder / "mocap/Dying.bvh", clip="fall")
        code = "\n".join(re.findall(r"(?s)```python\n(.*?)```", (SOURCE / "docs/python.md").read_text()))
        subprocess.run([sys.executable, "-Bc", code], cwd=self.folder, env={**os.environ, "PYTHONPATH": sys.path[0]}, check=True, capture_output=True)
        self.assertTrue((self.folder / "hero.glb").exists())


if __name__ == "__main__":
    unittest.main()
