"""Blender and assimp open what `sinew convert` writes, and find what `sinew pose` finds in the inputs."""

import json
import math
import shlex
import unittest
from pathlib import Path

from manual import BUILD, SOURCE, InFolder, shell

CORPUS = SOURCE.parent / "shared/corpus"
FRAME = 14
MILLIMETRE = 1e-3


class Programs(InFolder):
    def sinew(self, *words):
        return shell(shlex.join(map(str, [BUILD / "sinew", *words])), self.folder)

    def pose(self, *words):
        return json.loads(self.sinew("pose", *words, "--time", FRAME / 30, "--tolerance", 0.002, "--json"))

    def in_blender(self, files):
        jobs = json.dumps([[str(self.folder / file), FRAME] for file in files])
        script = Path(__file__).with_name("in_blender.py")
        words = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", script]
        # Blender takes its library from the first Python on the path, which must be Debian's.
        shell(shlex.join(map(str, [*words, "--", jobs])), self.folder, PATH="/usr/bin:/bin")
        return json.loads((self.folder / "blender.json").read_text())

    def assert_near(self, places, pose, names, what):
        for node in pose["nodes"]:
            if node["name"] in names:
                self.assertLess(math.dist(places[node["name"]], node["position"]), MILLIMETRE, f"{what}: {node['name']}")

    def assert_opens(self, inputs, clip, *flags):
        """Returns what Blender finds in the GLB and in the FBX."""
        info = json.loads(self.sinew("info", *inputs, "--json"))
        bones = {joint["name"] for joint in info["joints"] if joint["bone"]}
        self.assertTrue(bones)
        pose = self.pose(*inputs, "--clip", clip)
        files = ["out.glb", "out.fbx", "out.bvh"]
        for file in files:
            self.sinew("convert", *inputs, "--clip", clip, "--fps", 30, *flags, "-o", file)
        found = self.in_blender(files)
        for file, theirs in zip(files, found):
            what = f"{inputs[0]} as {file}"
            self.assertEqual(set(theirs["bones"]) - {"root"}, bones - {"root"}, what)
            self.assert_near(theirs["bones"], pose, bones - {"root"}, what)
            if file != "out.bvh" and "--no-mesh" not in flags:
                for corner, side in zip(theirs["bounds"], ("min", "max")):
                    self.assertLess(math.dist(corner, pose["bounds"][side]), 2 * MILLIMETRE, what)

        shell("assimp export out.fbx assimp.glb -fglb2", self.folder)
        places = {node["name"]: node["position"] for node in self.pose("assimp.glb", "--clip", 0)["nodes"]}
        # assimp keeps the file's centimetres.
        self.assert_near({name: [n / 100 for n in places[name]] for name in bones}, pose, bones - {"root"}, "assimp")
        return found[:2]

    def test_the_mannequin(self):
        self.assert_opens(["mannequin"], "kick")
        self.assert_opens(["mannequin"], "fall", "--root-motion", "root")

    def test_a_library_with_a_root_bone_and_no_mesh(self):
        for theirs in self.assert_opens(["mannequin"], "run", "--root-motion", "root", "--no-mesh"):
            self.assertIsNone(theirs["bounds"])
            self.assertGreater(theirs["bones"]["root"][2], 0.5)
            self.assertAlmostEqual(theirs["bones"]["root"][1], 0, delta=MILLIMETRE)

    @unittest.skipUnless(CORPUS.is_dir(), "there is no corpus")
    def test_real_characters(self):
        for name, flags in (("avatar.glb", []), ("Samba Dancing.fbx", []), ("Soldier.glb", ["--root-motion", "root"])):
            with self.subTest(name):
                inputs = [CORPUS / "mixamo/characters" / name, CORPUS / "mixamo/clips/Dying.fbx"]
                glb, fbx = self.assert_opens(inputs, "Dying", *flags)
                self.assertEqual(sorted(fbx["morphs"]), sorted(glb["morphs"]))
                self.assertEqual(fbx["images"] > 0, glb["images"] > 0)


if __name__ == "__main__":
    unittest.main()
