"""What users stored with each release, and what they type, still works.

Each folder here is named by a release's commit. It holds that release's scenes, recordings, recipes, maps and cooked
files, and its flags. Nothing in one ever changes: SHA256SUMS says so. `outcomes.jsonl` has commands, each followed by
lines that the release printed. `abi` has a C program with its release's own header.
"""

import json
import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "outside"))
from manual import BUILD, InFolder, shell

RELEASES = sorted(path.parent for path in Path(__file__).resolve().parent.glob("*/SHA256SUMS"))
SINEW = BUILD / "sinew"
# Another version may compile a clip differently, within its error bound.
TOLERANCE = 2e-3


class Released(InFolder):
    def assert_has(self, actual, stored, where):
        """Later releases may add fields. One that is stored as null may have any value."""
        if isinstance(stored, dict):
            for key, value in stored.items():
                self.assertIn(key, actual, where)
                self.assert_has(actual[key], value, f"{where}.{key}")
        elif isinstance(stored, list):
            self.assertEqual(len(actual), len(stored), where)
            if where.endswith(".rotation") and sum(a * b for a, b in zip(actual, stored)) < 0:
                actual = [-a for a in actual]
            for index, value in enumerate(stored):
                self.assert_has(actual[index], value, f"{where}[{index}]")
        elif isinstance(stored, float):
            self.assertAlmostEqual(actual, stored, delta=TOLERANCE, msg=where)
        elif stored is not None:
            self.assertEqual(actual, stored, where)

    def test_no_released_file_has_changed(self):
        self.assertTrue(RELEASES)
        for release in RELEASES:
            shell("sha256sum --quiet --check SHA256SUMS", release)

    def test_c_programs_built_with_a_released_header_run_on_this_library(self):
        sources = [source for release in RELEASES for source in release.glob("abi/*.c")]
        self.assertTrue(sources)
        for source in sources:
            shell(f"cc {source} -o abi -L{BUILD} -Wl,-rpath,{BUILD} -lsinew -lm", self.folder)
            self.assertRegex(shell("./abi", self.folder), r"C API of .* works")

    def test_stored_files_have_their_outcomes(self):
        for release in RELEASES:
            outcomes = (release / "outcomes.jsonl").read_text().splitlines()
            self.assertTrue(outcomes)
            for stored in map(json.loads, outcomes):
                if command := stored.get("command"):
                    where, printed = command, shell(f"{SINEW} {command}", release).splitlines()
                    self.assertEqual(len(printed), stored["lines"], where)
                else:
                    self.assert_has(json.loads(printed[stored["line"]]), stored["has"], f"{where}: {stored['line']}")

    def test_a_cooked_file_keeps_its_texture(self):
        for release in RELEASES:
            shell(f"{SINEW} convert {release}/stored/flag.sinew -o flag.glb", self.folder)
            self.assertIn((RELEASES[0] / "stored/flag.png").read_bytes(), (self.folder / "flag.glb").read_bytes())

    def test_every_command_has_its_flags(self):
        for release in RELEASES:
            for command, *flags in map(str.split, (release / "flags.txt").read_text().splitlines()):
                offered = re.findall(r"(?<![\w-])--?\w[\w-]*", shell(f"{SINEW} {command} --help", self.folder))
                self.assertLessEqual(set(flags), set(offered), command)


if __name__ == "__main__":
    unittest.main()
