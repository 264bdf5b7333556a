"""Python's objects save, copy and pickle as a user expects."""

import copy
import math
import multiprocessing
import os
import pickle
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(os.environ["SINEW"]).parent / "python"))

import sinew  # noqa: E402


def sample_walk(character):
    return character.sample("walk", fps=30)


class Objects(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("ignore", sinew.SinewWarning)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "hero.glb"
        sinew.load("mannequin").save(self.file)
        self.hero = sinew.load(self.file)

    def saved(self, character, name="out.glb", **options):
        character.save(self.folder / name, **options)
        return (self.folder / name).read_bytes()

    def test_save_replaces_no_file_that_was_loaded(self):
        clip = self.folder / "kick.fbx"
        before = self.saved(self.hero, clip.name, clip="kick")
        self.hero.add_clips(clip)
        for character in (self.hero, copy.copy(self.hero), pickle.loads(pickle.dumps(self.hero))):
            for file in (self.file, clip):
                self.assertRaisesRegex(sinew.SinewError, "is one of the inputs", character.save, file)
        self.assertEqual(clip.read_bytes(), before)

    def test_a_new_name_is_saved_even_if_it_is_a_number(self):
        self.hero.rename("run", "0")
        self.saved(self.hero)
        self.assertEqual(sinew.load(self.folder / "out.glb").clip_names, self.hero.clip_names)
        self.saved(self.hero, "one.glb", clip="0")
        self.assertAlmostEqual(sinew.load(self.folder / "one.glb").duration(0), 0.7, places=5)

    def test_a_copy_and_a_pickle_are_whole_and_their_own(self):
        self.hero.edit("walk", name="back", reverse=True)
        for twin in (copy.copy(self.hero), copy.deepcopy(self.hero), pickle.loads(pickle.dumps(self.hero))):
            for name in ("out.glb", "out.fbx", "out.sinew"):
                self.assertEqual(self.saved(twin, name), self.saved(self.hero, name), name)
            twin.remove("walk")
            twin.close()
            self.assertIn("walk", self.hero.clip_names)
        damaged = pickle.dumps(self.hero).replace(b"LeftHand", b"LeftFist", 1)
        self.assertRaisesRegex(sinew.SinewError, "damaged", pickle.loads, damaged)

    def test_characters_and_motions_cross_processes(self):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            theirs = pool.apply(sample_walk, [self.hero])
        ours = sample_walk(self.hero)
        np.testing.assert_array_equal(theirs.positions, ours.positions)
        np.testing.assert_array_equal(theirs.contacts, ours.contacts)
        np.testing.assert_array_equal(theirs.vertices(), ours.vertices())
        skeleton = sinew.Skeleton(["a", "b"], [-1, 0])
        self.assertEqual(pickle.loads(pickle.dumps(skeleton)), skeleton)

    def test_actors_and_walkers_copy_with_their_state(self):
        actor, actors, walker = sinew.Actor(self.hero, "walk"), sinew.Actors(self.hero, 2, "run"), sinew.Walker(self.hero)
        for one, arguments in ((actor, ()), (actors, ()), (walker, ([0, 0, 1],))):
            one.step(0.4, *arguments)
            twin, before = copy.copy(one), one.positions
            twin.step(0.2, *arguments)
            np.testing.assert_array_equal(one.positions, before)
            one.step(0.2, *arguments)
            np.testing.assert_array_equal(one.positions, twin.positions)
            self.assertRaises(ValueError, one.step, math.nan)

    def test_quaternions_keep_their_sign(self):
        turns = np.linspace(0, 3 * math.pi, 60)
        rotations = np.tile(np.array([0, 0, 0, 1.0]), (60, len(self.hero.joint_names), 1))
        rotations[:, self.hero.joint("hips")] = np.stack([0 * turns, np.sin(turns), 0 * turns, np.cos(turns)], -1)
        motion = self.hero.sample(self.hero.add_clip("spin", rotations=rotations))
        for frames in (motion.rotations, motion.local_rotations):
            self.assertGreater((frames[1:] * frames[:-1]).sum(-1).min(), 0.9)

    def test_clips_that_are_compiled_one_by_one_play_as_if_all_were(self):
        for change in (
            lambda hero: hero.edit("run", speed=2),
            lambda hero: hero.remove("idle"),
            lambda hero: hero.rename("jab", "poke"),
            lambda hero: hero.edit("kick", name="left kick", mirror=True),
            lambda hero: hero.edit("walk", root_motion="root"),
        ):
            self.hero.sample(0)
            change(self.hero)
            fresh = copy.copy(self.hero)
            self.assertEqual(self.hero.clip_names, fresh.clip_names)
            for name in fresh.clip_names:
                np.testing.assert_array_equal(self.hero.sample(name).positions, fresh.sample(name).positions, name)
            self.assertTrue(sinew.Actor(self.hero).queue(fresh.clip_names[-1]))


if __name__ == "__main__":
    unittest.main()
