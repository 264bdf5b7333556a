"""Hands keep what they touch through retargeting. The truth is the skin itself, as it is drawn."""

import copy
import os
import sys
import unittest
import warnings
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(os.environ["SINEW"]).parent / "python"))

import sinew  # noqa: E402

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
#: Two robots, a slender girl with wide sleeves, a child with a big head, and a fat bear with short arms.
RIGS = ["mixamo/characters/ybot.glb", "rigs/SK_Mannequin.FBX", "rigs/vroid.glb", "rigs/Godette_vrm_v4.vrm", "bodies/Teddy.fbx"]
FPS = 30
#: The hands are at their goals from this frame to the end.
ARRIVED = 30


def unit(vector):
    return np.asarray(vector, float) / np.linalg.norm(vector)


def axis_angle(matrix):
    twice = np.array([matrix[2, 1] - matrix[1, 2], matrix[0, 2] - matrix[2, 0], matrix[1, 0] - matrix[0, 1]])
    return twice / max(np.linalg.norm(twice), 1e-12) * np.arctan2(np.linalg.norm(twice), np.trace(matrix) - 1)


def frame(x, y):
    x, z = unit(x), unit(np.cross(x, y))
    return np.stack([x, np.cross(z, x), z], 1)


def left_arm(wrist, fingers, back):
    """The mannequin's left arm, as three local rotations. `back` is where the back of the hand faces."""
    upper, lower, line = 0.28, 0.25, wrist - np.array([0.18, 1.425, -0.02])
    along = (upper**2 - lower**2 + line @ line) / (2 * np.linalg.norm(line))
    hinge = unit(np.cross(line, [0.6, -0.3, -0.7]))
    elbow = unit(line) * along + unit(np.cross(hinge, line)) * np.sqrt(upper**2 - along**2)
    turns = [np.eye(3), frame(elbow, hinge), frame(line - elbow, hinge), frame(fingers, back)]
    return np.array([axis_angle(parent.T @ child) for parent, child in zip(turns, turns[1:])])


def gesture(wrist, fingers, back):
    """The mannequin with one clip, in which both hands go from its sides to a goal and its mirror image."""
    body = sinew.load("mannequin")
    for clip in body.clip_names:
        body.remove(clip)
    start = np.array([[0.33, 0.95, 0.06], [0.1, -1, 0.2], [1, 0, 0]])
    turns = np.zeros((2 * ARRIVED, len(body.joint_names), 3))
    for f, pose in enumerate(turns):
        share = np.sin(min(f / ARRIVED, 1) * np.pi / 2) ** 2
        goal = start + (np.array([wrist, fingers, back]) - start) * share
        goal[0, 2] += 0.6 * wrist[2] * share * (1 - share)
        arm = left_arm(*goal)
        for side, mirror in (("left", 1), ("right", [1, -1, -1])):
            pose[[body.joint(side + part) for part in ("UpperArm", "LowerArm", "Hand")]] = arm * mirror
    body.add_clip("gesture", rotations=turns, fps=FPS)
    return body


def clap():
    return gesture([0.022, 1.2, 0.27], [0, 0.5, 1], [1, 0, 0])


def hands_on_hips():
    return gesture([0.185, 1.06, -0.02], [-0.1, -0.8, 0.6], [1, 0, 0.2])


class Skin:
    """A character's vertices, sorted into hands and body by which of them move with a joint."""

    def __init__(self, character):
        self.character = character
        starts = np.cumsum([0] + [len(mesh.positions) for mesh in character.meshes])
        self.triangles = np.concatenate([mesh.triangles + start for mesh, start in zip(character.meshes, starts)])
        self.hands = [self.moves_with(side + "Hand") > 0.9 for side in ("left", "right")]
        self.body = (self.moves_with("leftUpperArm") < 0.1) & (self.moves_with("rightUpperArm") < 0.1)

    def at(self, clip, time, character=None):
        motion = (character or self.character).sample(clip, times=[time])
        return np.concatenate([motion.vertices(m)[0] for m in range(len(self.character.meshes))])

    def moves_with(self, role):
        probe = copy.copy(self.character)
        pose = probe.sample("gesture", times=[0, 0])
        places = pose.local_positions.copy()
        places[1, probe.joint(role), 0] += np.linalg.norm(places[1, probe.joint(role)])
        name = probe.add_clip("probe", rotations=pose.local_rotations, translations=places, fps=1)
        moved = np.linalg.norm(self.at(name, 1, probe) - self.at(name, 0, probe), axis=1)
        return moved / moved.max()

    def gap(self, vertices, one, other):
        """The least distance between two parts, from points that are spread over their triangles."""
        shares = np.array([(a, b, 6 - a - b) for a in range(7) for b in range(7 - a)]) / 6
        clouds = [(shares @ vertices[self.triangles[part[self.triangles].all(1)]]).reshape(-1, 3) for part in (one, other)]
        near = np.all((clouds[1] > clouds[0].min(0) - 0.1) & (clouds[1] < clouds[0].max(0) + 0.1), axis=1)
        a, b = (np.unique((cloud / 0.005).round(), axis=0) * 0.005 for cloud in (clouds[0], clouds[1][near]))
        squares = (a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T
        return np.sqrt(max(squares.min(initial=0.01), 0))


def retargeted(source, rig):
    character = sinew.load(CORPUS / rig, clips=[])
    character.add_clips(source)
    return character


def elbow_accelerations(character):
    """In arms a second squared."""
    places = character.sample("gesture", FPS).positions
    shoulder, elbow, wrist = (places[:, character.joint("left" + part)] for part in ("UpperArm", "LowerArm", "Hand"))
    arm = np.linalg.norm(elbow[0] - shoulder[0]) + np.linalg.norm(wrist[0] - elbow[0])
    return np.linalg.norm(np.diff(elbow, 2, axis=0), axis=1) * FPS**2 / arm


@unittest.skipUnless(CORPUS.exists(), "there is no corpus")
class Touch(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("ignore", sinew.SinewWarning)

    def each_rig(self, source):
        """Yields each rig's skin, its vertices once the hands have arrived, and how far left each of those is."""
        for rig in RIGS:
            character = retargeted(source, rig)
            skin = Skin(character)
            vertices = skin.at("gesture", 1.5)
            places = character.sample("gesture", times=[1.5]).positions[0]
            left = unit(places[character.joint("leftUpperLeg")] - places[character.joint("rightUpperLeg")])
            # An elbow that popped by a centimetre on an arm of half a metre would give 18.
            self.assertLess(elbow_accelerations(character).max(), 15, rig)
            yield rig, skin, vertices, (vertices - places[character.joint("hips")]) @ left

    def test_a_clap_meets_and_the_hands_do_not_cross(self):
        for rig, skin, vertices, left in self.each_rig(clap()):
            self.assertLess(skin.gap(vertices, *skin.hands), 0.02, rig)
            self.assertGreater(left[skin.hands[0]].mean() - left[skin.hands[1]].mean(), 0.02, rig)

    def test_a_hand_rests_on_a_hip_and_not_in_it(self):
        for rig, skin, vertices, left in self.each_rig(hands_on_hips()):
            for hand, side in zip(skin.hands, (1, -1)):
                self.assertLess(skin.gap(vertices, hand, skin.body), 0.02, rig)
                beside = skin.body & (np.linalg.norm((vertices - vertices[hand].mean(0))[:, 1:], axis=1) < 0.04)
                self.assertGreater(side * left[hand].mean(), (side * left[beside]).max() - 0.02, rig)


if __name__ == "__main__":
    unittest.main()
