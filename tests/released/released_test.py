"""What was written against each release, or stored with it, still works.

Each folder here holds a release's examples, calls to its API, its scenes and its stored files. Nothing in one
ever changes: SHA256SUMS says so. `outcomes.jsonl` has commands, each followed by lines that the release printed.
"""

import json
import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "outside"))
from manual import BUILD, EXAMPLES_PRINT, InFolder, shell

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

    def test_programs_build_against_the_installed_package_and_run(self):
        shell(f"cmake --install {BUILD} --prefix installed", self.folder)
        library = next(self.folder.glob("installed/**/libsinew.so.0"))
        for release in RELEASES:
            out = self.folder / release.name
            shell(f"cmake -S {release} -B {out} -G Ninja -DCMAKE_PREFIX_PATH=$PWD/installed", self.folder)
            self.assertRegex(shell("ninja && ./cpp_api && ./c_api", out), r"(?s)C\+\+ API works.*C API of .* works")
            for source in sorted(release.glob("examples/*.c*")):
                self.assertRegex(shell(f"examples/{source.stem}", out), EXAMPLES_PRINT[source.stem])
            self.assertIn("He fell after", shell(f"python3 {release}/examples/arena.py {library}", out))

    def test_scenes_recordings_and_cooked_files_have_their_outcomes(self):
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
            self.assertIn((release / "stored/flag.png").read_bytes(), (self.folder / "flag.glb").read_bytes())

    def test_every_command_has_its_flags(self):
        for release in RELEASES:
            for command, *flags in map(str.split, (release / "flags.txt").read_text().splitlines()):
                offered = re.findall(r"(?<![\w-])--?\w[\w-]*", shell(f"{SINEW} {command} --help", self.folder))
                self.assertLessEqual(set(flags), set(offered), command)


if __name__ == "__main__":
    unittest.main()
