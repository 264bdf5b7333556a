"""Hands keep what they touch through retargeting. The truth is the skin itself, as it is drawn."""

import copy
import os
import sys
import tempfile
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
#: A left wrist's place, where its fingers point, and where the back of its hand faces.
AT_THE_SIDE = np.array([[0.33, 0.95, 0.06], [0.1, -1, 0.2], [1, 0, 0]])
#: The height of the hips, and how far the trunk, the thighs, the shins and the feet pitch forward, in degrees.
STANDING = (0.98, 0, 0, 0, 0)
#: Barycentric coordinates of points that cover a triangle.
SHARES = np.array([(a, b, 6 - a - b) for a in range(7) for b in range(7 - a)]) / 6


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


def pitch(degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[1, 0, 0], [0, c, -s], [0, s, c]])


def gesture(wrist, fingers, back, start=AT_THE_SIDE, posture=STANDING):
    """The mannequin with one clip, in which both hands go from a start to a goal and their mirror images."""
    body = sinew.load("mannequin")
    for clip in body.clip_names:
        body.remove(clip)
    height, *pitches = posture
    hips, trunk = np.array([0, height, 0]), pitch(pitches[0])
    turns = np.zeros((2 * ARRIVED, len(body.joint_names), 3))
    turns[:, body.joint("hips"), 0] = np.radians(pitches[0])
    for f, pose in enumerate(turns):
        share = np.sin(min(f / ARRIVED, 1) * np.pi / 2) ** 2
        goal = start + (np.array([wrist, fingers, back]) - start) * share
        if start is AT_THE_SIDE:
            goal[0, 2] += 0.6 * wrist[2] * share * (1 - share)
        arm = left_arm((goal[0] - hips) @ trunk + [0, STANDING[0], 0], goal[1] @ trunk, goal[2] @ trunk)
        for side, mirror in (("left", 1), ("right", [1, -1, -1])):
            pose[[body.joint(side + part) for part in ("UpperArm", "LowerArm", "Hand")]] = arm * mirror
            pose[[body.joint(side + part) for part in ("UpperLeg", "LowerLeg", "Foot")], 0] = np.radians(np.diff(pitches))
    places = np.repeat(body.sample(body.add_clip("still", rotations=turns[:2]), times=[0]).local_positions, len(turns), 0)
    places[:, body.joint("hips")] = hips
    body.remove("still")
    body.add_clip("gesture", rotations=turns, translations=places, fps=FPS)
    return body


def clap():
    return gesture([0.022, 1.2, 0.27], [0, 0.5, 1], [1, 0, 0])


def hands_on_hips():
    return gesture([0.185, 1.06, -0.02], [-0.1, -0.8, 0.6], [1, 0, 0.2])


def hands_on_knees():
    hand = [[0, -0.75, 0.65], [0, 0.65, 0.75]]
    return gesture([0.1, 0.62, 0.255], *hand, start=np.array([[0.25, 0.75, 0.35], *hand]), posture=(0.81, 50, -45, 20, 0))


def hands_on_the_floor():
    hand = [[0, 0, 1], [0, 1, 0]]
    return gesture([0.2, 0.04, 0.46], *hand, start=np.array([[0.2, 0.2, 0.5], *hand]), posture=(0.47, 86, 0, 95, 150))


def lift_a_box():
    hand = [[0, 0, 1], [1, 0, 0]]
    return gesture([0.15, 1.45, 0.36], *hand, start=np.array([[0.15, 1.05, 0.26], *hand]))


def arms_at_the_sides():
    return gesture([0.24, 0.91, 0], [0, -1, 0], [1, 0, 0])


def hands_beside_the_head():
    return gesture([0.22, 1.65, 0.06], [0, 1, 0], [1, 0, 0], start=np.array([[0.45, 1.5, 0.25], [0, 1, 0], [1, 0, 0]]))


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

    def path(self, role):
        return self.character.sample("gesture", FPS).positions[:, self.character.joint(role)]

    def moves_with(self, role):
        probe = copy.copy(self.character)
        pose = probe.sample("gesture", times=[0, 0])
        places = pose.local_positions.copy()
        places[1, probe.joint(role), 0] += np.linalg.norm(places[1, probe.joint(role)])
        name = probe.add_clip("probe", rotations=pose.local_rotations, translations=places, fps=1)
        moved = np.linalg.norm(self.at(name, 1, probe) - self.at(name, 0, probe), axis=1)
        return moved / moved.max()

    def depth(self, vertices, points):
        """How deep points are in the body at most. A point is inside where the body's triangles surround it."""
        corners = vertices[self.triangles[self.body[self.triangles].all(1)]]
        deepest = 0
        for point in points:
            a, b, c = (corners - point).transpose(1, 0, 2)
            la, lb, lc = (np.linalg.norm(x, axis=1) for x in (a, b, c))
            below = la * lb * lc + (a * b).sum(1) * lc + (b * c).sum(1) * la + (c * a).sum(1) * lb
            if np.arctan2((a * np.cross(b, c)).sum(1), below).sum() > np.pi:
                deepest = max(deepest, np.linalg.norm(SHARES @ corners[np.argsort(la)[:50]] - point, axis=2).min())
        return deepest

    def gap(self, vertices, one, other):
        """The least distance between two parts, from points that are spread over their triangles."""
        clouds = [(SHARES @ vertices[self.triangles[part[self.triangles].all(1)]]).reshape(-1, 3) for part in (one, other)]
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

    def test_a_hand_rests_on_a_knee(self):
        for rig, skin, vertices, _ in self.each_rig(hands_on_knees()):
            self.assertLess(skin.gap(vertices, skin.hands[0], skin.moves_with("leftUpperLeg") > 0.5), 0.02, rig)
            hip, knee = (skin.path(role)[-1] for role in ("leftUpperLeg", "leftLowerLeg"))
            along = (vertices[skin.hands[0]].mean(0) - hip) @ unit(knee - hip) / np.linalg.norm(knee - hip)
            self.assertAlmostEqual(along, 1, delta=0.15, msg=rig)

    def test_a_hand_stays_on_the_floor(self):
        for rig, skin, vertices, _ in self.each_rig(hands_on_the_floor()):
            # The girl's sleeve moves with her hand and hangs under it, so only her thumb counts.
            hand = skin.moves_with("leftThumbProximal") > 0.5 if "vroid" in rig else skin.hands[0]
            self.assertLess(abs(vertices[hand][:, 1].min()), 0.02, rig)
            self.assertGreater(vertices[skin.body][:, 1].min(), -0.02, rig)
            self.assertLess(np.ptp(skin.path("leftHand")[ARRIVED:], axis=0).max(), 0.01, rig)

    def test_two_hands_keep_their_distance_on_a_prop(self):
        for rig, skin, _, _ in self.each_rig(lift_a_box()):
            self.assertLess(np.ptp(np.linalg.norm(skin.path("leftHand") - skin.path("rightHand"), axis=1)), 0.01, rig)

    def test_arms_stay_out_of_a_wide_body_and_a_big_head(self):
        for source in (arms_at_the_sides(), hands_beside_the_head()):
            for rig, skin, vertices, _ in self.each_rig(source):
                hand = vertices[skin.hands[0]]
                forearm = np.linspace(skin.path("leftLowerArm")[-1], skin.path("leftHand")[-1], 8)
                self.assertEqual(skin.depth(vertices, forearm), 0, rig)
                self.assertLess(skin.depth(vertices, hand[:: len(hand) // 30 + 1]), 0.02, rig)

    def test_hands_that_cannot_reach_round_a_belly_stay_outside_it(self):
        for source in (clap(), hands_on_knees()):
            skin = Skin(retargeted(source, "mixamo/characters/Punching.fbx"))
            vertices = skin.at("gesture", 1.5)
            self.assertEqual(skin.depth(vertices, [vertices[hand].mean(0) for hand in skin.hands]), 0)

    def test_nothing_is_added_on_a_body_that_is_alike(self):
        roles = ["chest", "leftUpperArm", "leftLowerArm", "leftHand"]
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "twin.glb"
            sinew.load("mannequin").save(file, clip=0)
            # With the same names, its clips would be copied and not retargeted.
            file.write_bytes(file.read_bytes().replace(b"ForeArm", b"Elbow_J").replace(b"UpLeg", b"Thigh"))
            renamed = sinew.load(file)
        for make in (clap, hands_on_hips, hands_on_knees, hands_on_the_floor, lift_a_box, arms_at_the_sides):
            source, twin = make(), copy.copy(renamed)
            twin.add_clips(source)
            places = [body.sample("gesture", FPS).positions[:, [body.joint(role) for role in roles]] for body in (source, twin)]
            np.testing.assert_allclose(*(own - own[:, :1] for own in places), atol=0.002, err_msg=make.__name__)


if __name__ == "__main__":
    unittest.main()
