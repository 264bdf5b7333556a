"""Cleaning, against real motion that is spoiled in known ways."""

import copy
import os
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(os.environ["SINEW"]).parent / "python"))

import sinew  # noqa: E402

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
FPS = 30
NAMES = sinew.layout_joints("smpl22")
TOES = [NAMES.index(side + "foot") for side in ("left_", "right_")]
LIMBS = [NAMES.index(side + joint) for side in ("left_", "right_") for joint in ("knee", "ankle", "elbow", "wrist")]
#: Each take, and the second at which ten of its seconds start.
TAKES = {"motion/takes/Walk1.fbx": 10, "motion/takes/WalkTurns1.fbx": 20, "motion/takes/Run1.fbx": 8,
         "motion/takes/Jog1.fbx": 8, "motion/takes/Jumps1.fbx": 10, "mixamo/characters/Samba Dancing.fbx": 2}


def length(vectors):
    return np.linalg.norm(vectors, axis=-1)


def joints_of(character, clip):
    return character.to_arrays(clip, "smpl22", FPS)["joints"].astype(float)


def spoiled(truth, pinned=False):
    """With noise, gaps, a floor that drifts and a root that is too fast, and with Z up."""
    random, frames = np.random.default_rng(0), len(truth)
    seen = truth + 0.12 * (truth[:, :1] - truth[:1, :1]) * [1, 0, 1] + random.normal(0, 0.012, truth.shape)
    seen[..., 1] += np.linspace(0, 0.15, frames)[:, None]
    if pinned:
        seen = seen - seen[:, :1]
    for gap in range(12):
        start = random.integers(5, frames - 12)
        seen[start : start + random.integers(4, 7), random.integers(22) if gap > 2 else slice(None)] = np.nan
    return seen[..., [0, 2, 1]] * [1, -1, 1]


def cleaned(character, positions):
    character = copy.copy(character)
    character.edit(character.add_clip("seen", positions=positions, fps=FPS, skeleton="smpl22"), clean=True)
    return joints_of(character, "seen")


class Cleaning(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("ignore", sinew.SinewWarning)

    def test_a_strike_stays_sharp(self):
        hero = sinew.load("mannequin")
        truth, wrist = joints_of(hero, "jab"), NAMES.index("left_wrist")
        got = cleaned(hero, truth + np.random.default_rng(0).normal(0, 0.012, truth.shape))
        reach, true_reach = ((joints[:, wrist] - joints[:, 0])[:, 2] for joints in (got, truth))
        self.assertAlmostEqual(reach.max(), true_reach.max(), delta=0.025)
        self.assertGreater(np.diff(reach).max(), 0.8 * np.diff(true_reach).max())

    def test_a_spike_is_removed_and_reported(self):
        hero = sinew.load("mannequin")
        motion = hero.sample("idle", FPS)
        turns = motion.local_rotations.copy()
        turns[20, hero.joint("leftLowerArm")] = [0, 0, 0.8, 0.6]
        hero.add_clip("spiked", rotations=turns, translations=motion.local_positions, fps=FPS)
        with self.assertWarnsRegex(sinew.SinewWarning, '"spiked" mended glitches in 1 frame'):
            hero.edit("spiked", clean=True)
        self.assertLess(length(hero.sample("spiked", FPS).positions - motion.positions).max(), 0.005)

    def test_the_mannequins_clips_stay_as_they_are(self):
        hero, clean = sinew.load("mannequin"), sinew.load("mannequin", clean=True)
        for clip in hero.clip_names:
            self.assertLess(length(hero.sample(clip).positions - clean.sample(clip).positions).max(), 0.005, clip)

    def test_the_flag_and_a_recipe_clean_too(self):
        folder, hero = Path(self.enterContext(tempfile.TemporaryDirectory())), sinew.load("mannequin")
        np.savez(folder / "seen.npz", joints=spoiled(joints_of(hero, "idle")), fps=FPS)
        (folder / "hero.toml").write_text('character = "mannequin"\n[clips.seen]\nfile = "seen.npz"\nclean = true\n')
        subprocess.run([os.environ["SINEW"], "convert", "mannequin", "seen.npz", "--clean", "-o", "hero.glb"], cwd=folder, check=True, capture_output=True)
        raw = sinew.load("mannequin", [folder / "seen.npz"]).quality("seen")
        for name in ("hero.toml", "hero.glb"):
            self.assertLess(sinew.load(folder / name).quality("seen").jitter, raw.jitter / 10)


@unittest.skipUnless(CORPUS.exists(), "there is no corpus")
class RealTakes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        warnings.simplefilter("ignore", sinew.SinewWarning)
        cls.hero = sinew.load(CORPUS / "mixamo/characters/ybot.glb")
        cls.takes = {}
        for file, start in TAKES.items():
            hero = copy.copy(cls.hero)
            hero.edit(hero.add_clips(CORPUS / file)[-1], name="truth", trim=(start, start + 10))
            cls.takes[file] = hero

    def test_spoiled_motion_comes_back(self):
        for file, hero in self.takes.items():
            with self.subTest(file):
                truth = joints_of(hero, "truth")
                got = cleaned(self.hero, spoiled(truth))
                speeds, true_speeds = (length(np.diff(joints[:, TOES], axis=0)) * FPS for joints in (got, truth))
                heights = truth[1:, TOES, 1]
                planted = (true_speeds < 0.1) & (heights < np.quantile(heights, 0.2) + 0.04)
                self.assertGreater(planted.sum(), 20)
                self.assertLess(speeds[planted].mean(), 0.06)
                # The jumps were captured 2 cm over their floor, and cleaning puts them on it.
                floor = np.median(heights[planted]) - hero.rest_positions[hero.joint("leftToes"), 1] if "Jumps" in file else 0
                self.assertLess(np.abs(got[1:, TOES, 1] - heights + floor)[planted].mean(), 0.015)
                self.assertLess(length((got - got[:, :1] - truth + truth[:, :1])[:, LIMBS]).mean(0).max(), 0.035)
                accelerations = [np.sqrt((np.diff(joints[:, LIMBS], 2, axis=0) ** 2).sum(-1).mean(0)) for joints in (got, truth)]
                self.assertLess((accelerations[0] / accelerations[1]).max(), 1.4)

    def test_pinned_hips_get_their_travel_from_the_feet(self):
        for file, hero in self.takes.items():
            with self.subTest(file):
                truth = joints_of(hero, "truth")[:, 0]
                got = cleaned(self.hero, spoiled(joints_of(hero, "truth"), pinned=True))[:, 0]
                self.assertLess(length(got[-1] - got[0] - truth[-1] + truth[0]), 0.05 * length(np.diff(truth, axis=0)).sum())

    def test_sound_takes_stay_as_they_are(self):
        for file, hero in self.takes.items():
            # The floor of the jumps does drift.
            if "Jumps" not in file:
                hero.edit("truth", name="clean", clean=True)
                self.assertLess(length(hero.sample("truth").positions - hero.sample("clean").positions).max(), 0.005, file)


if __name__ == "__main__":
    unittest.main()
