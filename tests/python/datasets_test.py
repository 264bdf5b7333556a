"""Arrays of motion, in and out, and whole trees of them."""

import copy
import io
import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

sys.path.insert(0, str(Path(os.environ["SINEW"]).parent / "python"))

import sinew  # noqa: E402

SOURCE = Path(__file__).parents[2]
CORPUS = SOURCE.parent / "shared" / "corpus"
ENVIRONMENT = {**os.environ, "PYTHONPATH": sys.path[0]}
ENDS = ["head", "leftHand", "rightHand", "leftFoot", "rightFoot"]


def places(character, clip, roles=ENDS, fps=30):
    return character.sample(clip, fps).positions[:, [character.joint(role) for role in roles]]


def distances(a, b):
    return np.linalg.norm(a - b, axis=-1)


def to_z_up(positions):
    return positions[..., [0, 2, 1]] * [1, -1, 1]


class WithMannequin(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        warnings.simplefilter("ignore", sinew.SinewWarning)
        cls.hero = sinew.load("mannequin")
        cls.kick = places(cls.hero, "kick")
        cls.joints = cls.hero.to_arrays("kick", "smpl22", fps=30)["joints"]

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def loaded(self, name, **options):
        return places(sinew.load("mannequin", [self.folder / name], **options), -1)

    def added(self, **arrays):
        hero = copy.copy(self.hero)
        return places(hero, hero.add_clip("new", fps=30, **arrays))


class Arrays(WithMannequin):
    def test_each_layout_comes_back_with_no_flag(self):
        # Those with no spine or no feet get made-up ones.
        for layout, name, within in [("smpl22", "a.npy", 0.01), ("smpl24", "a.npy", 0.01), ("h36m", "a.npy", 0.07),
                                     ("coco", "a.npz", 0.07), ("mediapipe", "a.json", 0.07), ("smpl", "a.npz", 0.02),
                                     ("smplh", "a.npz", 0.02), ("smplx", "a.npz", 0.02)]:
            with self.subTest(layout):
                resampled = copy.copy(self.hero)
                resampled.edit("kick", fps=30)
                resampled.save(self.folder / name, clip="kick", layout=layout)
                self.assertLess(distances(self.loaded(name, fps=30), self.kick).mean(0).max(), within)

    def test_positions_are_those_of_the_joints(self):
        names = sinew.layout_joints("smpl22")
        assert_allclose(self.joints[:, [names.index("head"), names.index("left_wrist")]], self.kick[:, :2], atol=1e-3)

    def test_units_axes_and_numpys_ways_of_saving_are_found(self):
        for kind, array in {
            "Z up": to_z_up(self.joints), "Y down, in millimetres": self.joints * [1000, -1000, -1000],
            "left-handed": self.joints * [-1, 1, 1], "flat": self.joints.reshape(-1, 66), "a batch of one": self.joints[None],
            "big-endian doubles": self.joints.astype(">f8"), "column-major": np.asfortranarray(self.joints),
            "halves": self.joints.astype("f2"), "frames last": self.joints.transpose(1, 2, 0),
        }.items():
            with self.subTest(kind):
                np.save(self.folder / "a.npy", array)
                np.savez_compressed(self.folder / "a.npz", joints=array, fps=30, unused=np.array([{}]))
                self.assertLess(distances(self.loaded("a.npy", fps=30), self.kick).max(), 0.02)
                self.assertLess(distances(self.loaded("a.npz"), self.kick).max(), 0.02)

    def test_shoulders_from_positions_are_not_shrugged(self):
        collar = lambda ends: (ends[:, 1] - ends[:, 0]) / distances(ends[:, 1], ends[:, 0])[:, None]  # noqa: E731
        hero, roles = copy.copy(self.hero), ["leftShoulder", "leftUpperArm"]
        hero.add_clip("new", positions=self.joints, fps=30, skeleton="smpl22")
        self.assertLess(distances(collar(places(hero, "new", roles)), collar(places(hero, "kick", roles))).max(), np.radians(5))

    def test_gaps_and_doubtful_points_are_filled(self):
        holed, wild, scores = self.joints.copy(), self.joints.copy(), np.ones(self.joints.shape[:2])
        holed[3:6, 20] = np.nan
        wild[3:6, 20] += 0.5
        scores[3:6, 20] = 0.04
        self.assertLess(distances(self.added(positions=holed, skeleton="smpl22"), self.kick).max(), 0.03)
        self.assertLess(distances(self.added(positions=wild, confidences=scores, skeleton="smpl22"), self.kick).max(), 0.03)

    def test_landmarks_may_have_the_nan_that_python_writes(self):
        self.hero.save(self.folder / "a.json", clip="kick")
        whole, landmarks = self.loaded("a.json"), json.loads((self.folder / "a.json").read_text())
        landmarks["frames"][3]["keypoints3D"][15]["x"] = float("nan")
        (self.folder / "a.json").write_text(json.dumps(landmarks))
        self.assertLess(distances(self.loaded("a.json"), whole).max(), 0.02)

    def test_joints_may_come_in_any_order_and_turn_by_axis_angles(self):
        motion, count = self.hero.sample("kick", 30), len(self.hero.joint_names)
        parents = np.where(self.hero.parents < 0, -1, count - 1 - self.hero.parents)[::-1]
        skeleton = sinew.Skeleton(self.hero.joint_names[::-1], parents)
        got = self.added(positions=to_z_up(motion.positions[:, ::-1]), skeleton=skeleton, up="z")
        self.assertLess(distances(got, self.kick).max(), 0.02)
        sines = np.linalg.norm(motion.local_rotations[..., :3], axis=-1, keepdims=True)
        turns = motion.local_rotations[..., :3] / np.maximum(sines, 1e-9) * 2 * np.arctan2(sines, motion.local_rotations[..., 3:])
        assert_allclose(self.added(rotations=turns, translations=motion.local_positions), self.kick, atol=1e-3)

    def test_nothing_is_unpickled(self):
        class Trap:
            def __reduce__(trap):
                return os.mkdir, (str(self.folder / "sprung"),)

        np.save(self.folder / "a.npy", np.array([Trap()]))
        with self.assertRaisesRegex(sinew.SinewError, r"a\.npy: .*numpy\.save"):
            self.loaded("a.npy")
        self.assertFalse((self.folder / "sprung").exists())
        pickle.loads(pickle.dumps(Trap()))
        self.assertTrue((self.folder / "sprung").exists())

    def test_errors_name_the_file_and_what_to_do(self):
        vast = io.BytesIO()
        np.lib.format.write_array_header_1_0(vast, {"descr": "<f4", "fortran_order": False, "shape": (10**9, 22, 3)})
        (self.folder / "vast.npy").write_bytes(vast.getvalue())
        np.save(self.folder / "odd.npy", np.zeros((9, 19, 3)))
        np.save(self.folder / "unclear.npy", np.random.default_rng(0).normal(size=(9, 17, 3)))
        (self.folder / "flat.json").write_text(json.dumps([[{"x": 0, "y": 0, "visibility": 1}] * 33] * 2))
        for name, words in {"vast.npy": "limit", "odd.npy": r"\(9, 19, 3\).*17, 22", "unclear.npy": "h36m or coco.*--layout",
                            "flat.json": "frame 0.*no z"}.items():
            with self.subTest(name), self.assertRaisesRegex(sinew.SinewError, f"{name}: .*{words}"):
                self.loaded(name)

    def test_quality_measures_what_was_done_to_a_clip(self):
        motion, hero = self.hero.sample("idle", 30), copy.copy(self.hero)

        def quality(shift):
            turns, moved = (np.repeat(array[:1], len(motion), 0) for array in (motion.local_rotations, motion.local_positions))
            moved[:, 0] += shift
            return hero.quality(hero.add_clip("a", rotations=turns, translations=moved, fps=30))

        sound = hero.quality("idle")
        self.assertLess(max(sound.skating, sound.floating, sound.penetration), 0.005)
        self.assertAlmostEqual(quality([0, 0.05, 0]).floating, 0.05, delta=0.005)
        self.assertAlmostEqual(quality([0, -0.05, 0]).penetration, 0.05, delta=0.005)
        self.assertAlmostEqual(quality(motion.times[:, None] * [0.1, 0, 0]).skating, 0.1, delta=0.01)
        # A sine wave's mean jerk is 2 / pi of its amplitude times the cube of its angular frequency.
        waving = quality(0.2 * np.sin(10 * motion.times)[:, None] * [1, 0, 0])
        self.assertAlmostEqual(waving.jitter, 2 / np.pi * 200, delta=10)

    def test_the_manual_runs(self):
        self.hero.save(self.folder / "hero.fbx", clip="idle")
        self.hero.save(self.folder / "motion.npz", clip="walk")
        code = "\n".join(re.findall(r"(?s)```python\n(.*?)```", (SOURCE / "docs/datasets.md").read_text()))
        subprocess.run([sys.executable, "-Bc", code], cwd=self.folder, env=ENVIRONMENT, check=True, capture_output=True)
        self.assertEqual(np.load(self.folder / "features.npy").shape[1], 263)


class Trees(WithMannequin):
    def setUp(self):
        super().setUp()
        self.hero.save(self.folder / "hero.glb", clip="idle")
        for number in range(20):
            (self.folder / f"in/{number % 3}").mkdir(parents=True, exist_ok=True)
            np.savez(self.folder / f"in/{number % 3}/{number}.npz", joints=self.joints, fps=30)
        (self.folder / "in/1/bad.npy").write_bytes(b"\x93NUMPY")

    def convert(self, *flags):
        command = [sys.executable, "-B", SOURCE / "examples/dataset.py", "hero.glb", "in", "out", *flags]
        return subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=600).stderr

    def test_it_skips_bad_files_and_goes_on_where_it_stopped(self):
        self.assertRegex(self.convert(), r"(?s)skipped 1/bad\.npy: .*21 of 21.*20 converted, 1 skipped")
        self.assertLess(distances(self.loaded("out/2/5.npz.glb"), self.kick).max(), 0.02)
        (self.folder / "out/0/3.npz.glb").unlink()
        self.assertIn("\n1 converted, 1 skipped", self.convert())

    def test_it_runs_on_a_dask_cluster(self):
        from distributed import LocalCluster

        with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
            said = self.convert("--dask", cluster.scheduler_address, "--format", "npz", "--layout", "smpl22")
        self.assertIn("20 converted, 1 skipped", said)
        self.assertLess(distances(np.load(self.folder / "out/2/5.npz.npz")["joints"], self.joints).mean(0).max(), 0.02)


@unittest.skipUnless(CORPUS.exists(), "there is no corpus")
class Research(unittest.TestCase):
    @staticmethod
    def load(name, **options):
        warnings.simplefilter("ignore", sinew.SinewWarning)
        return sinew.load(CORPUS / "mixamo/characters/ybot.glb", [CORPUS / "research" / name], **options)

    def test_amass_stands_on_the_floor(self):
        hero = self.load("dmpl_sample.npz")
        self.assertAlmostEqual(hero.duration(-1), 1.95, delta=0.005)
        self.assertGreater(places(hero, -1, ["head"])[..., 1].min(), 1.3)
        # It does jumping jacks, so it is in the air for a part of the time.
        lows = np.min([hero.sample(-1, 30).vertices(m)[..., 1].min(1) for m in range(len(hero.meshes))], axis=0)
        self.assertLess(max(-lows.min(), abs(np.median(lows))), 0.02)

    def test_both_forms_of_humanml3d_give_one_motion(self):
        joints, features = (self.load(f"humanml3d_{form}_012314.npy") for form in ("joints", "vecs"))
        self.assertEqual([len(joints.sample(-1)), len(features.sample(-1))], [170, 170])
        self.assertLess(distances(places(joints, -1), places(features, -1)).max(), 0.04)

    def test_features_are_written_as_humanml3d_made_them(self):
        written = sinew.load(CORPUS / "research/humanml3d_joints_012314.npy").to_arrays(0, "humanml3d")["motion"]
        truth = np.load(CORPUS / "research/humanml3d_vecs_012314.npy")
        self.assertLess(np.abs(written - truth)[:-1].mean(0).max(), 0.005)

    def test_a_video_loses_its_skating_and_its_jumping_hand(self):
        raw, hero = self.load("mediapipe_dance.json"), self.load("mediapipe_dance.json", clean=True)
        self.assertLess(hero.quality(-1).skating, raw.quality(-1).skating / 4)
        turns = hero.sample(-1).rotations[:, [hero.joint("leftHand"), hero.joint("rightHand")]]
        self.assertGreater(np.abs((turns[1:] * turns[:-1]).sum(-1)).min(), np.cos(np.radians(50) / 2))


if __name__ == "__main__":
    unittest.main()
