"""Runs the manual's commands that need the checkout. Most of them build, so they go one at a time."""

import json
import re
import unittest

from manual import BUILD, PAGES, SLOW, SOURCE, InFolder, indented, shell

PROGRAMS = r"tools/|build/[\w-]+ |(?:cmake|cpack|ctest|ninja|node|npm|npx|python3) "
# By `./check` itself, package_test.py, manual_test.py and tests/web.
RUN_ELSEWHERE = ("tools/check-layers", "cmake --install ", "cpack ", "python3 -m http.server ", "npm pack ")


def documented():
    quoted = [text for page in PAGES for text in re.findall(rf"`((?:{PROGRAMS})[^`]*)`", page.read_text())]
    lines = quoted + [line for page in PAGES for line in indented(page, PROGRAMS)]
    return {line for line in lines if not line.startswith(RUN_ELSEWHERE)}


def command(start):
    (line,) = (line for line in documented() if line.startswith(start))
    return line


def runs(*starts):
    """Gives a slow test the manual's commands that start so."""

    def decorate(test):
        runs.taken.update(map(command, starts))
        return SLOW(lambda self: test(self, *map(command, starts)))

    return decorate


runs.taken = set()


class Tools(InFolder):
    def test_no_command_is_left_out(self):
        self.assertEqual(documented(), runs.taken)

    def test_run_opens_a_window(self):
        (self.folder / "try").write_text(
            "./run &\n"
            "trap 'kill $!' EXIT\n"
            "timeout 300 xdotool search --sync --onlyvisible --name '^Sinew: ' getwindowname\n"
        )
        self.assertRegex(shell(f"tools/with-display bash {self.folder}/try", SOURCE), r"^Sinew: \w+")

    @runs("cmake --preset", "build/sinew-bench")
    def test_the_benchmark_gives_every_case_that_the_manual_has(self, configure, bench):
        cache = (BUILD / "CMakeCache.txt").read_text()
        ozz, acl = ("".join(re.findall(rf"^SINEW_{peer}_ROOT:\w+=(.*)", cache, re.M)) for peer in ("OZZ", "ACL"))
        shell(configure.replace("=OZZ", f"='{ozz}'").replace("=ACL", f"='{acl}'"), SOURCE)
        cases = json.loads(shell(re.sub(r"\d+$", "1", bench), SOURCE))["cases"]
        named = re.findall(r"^\| `(\w+)` \|", (SOURCE / "docs/performance.md").read_text(), re.M)
        self.assertEqual(set(cases), set(named))
        self.assertEqual(cases["single"]["ozz_ns"] is None, not ozz)

    @runs("node bench/browser.js")
    def test_the_browsers_benchmark_gives_a_ratio(self, line):
        self.assertRegex(shell(line, SOURCE), r"instanced_to_mixers: \d")

    @runs("tools/make-pictures")
    def test_every_picture_is_made_and_is_small(self, line):
        shell(line.replace("[FOLDER]", str(self.folder)), SOURCE)
        for folder in ("docs/pictures", "scenes/film/paintings"):
            made, kept = ({f.name: f.stat().st_size for f in (root / folder).iterdir()} for root in (self.folder, SOURCE))
            self.assertEqual(made.keys(), kept.keys())
            for name, size in made.items():
                self.assertAlmostEqual(size / kept[name], 1, delta=0.2, msg=name)
                self.assertLess(size, 1_500_000 if name.endswith(".gif") else 200_000, name)

    @runs("tools/check-determinism")
    def test_other_builds_give_the_same_bits(self, line):
        self.assertIn("arm64: ", shell(line, SOURCE))

    @runs("tools/check-windows")
    def test_the_windows_build_gives_the_same_under_wine(self, line):
        self.assertIn("蹴り ends with", shell(line, SOURCE))

    @runs("tools/fuzz")
    def test_every_parser_is_fuzzed(self, line):
        printed = shell(line.replace("[SECONDS [TARGET…]]", "2"), SOURCE)
        fuzzed = set(re.findall(r"^(\w+): Done \d+ runs", printed, re.M))
        self.assertLessEqual({"fbx_ascii", "fbx_binary", "bvh", "gltf", "cooked", "scene", "snapshot"}, fuzzed)

    @runs("tools/check-sanitizers", "tools/damage-files")
    def test_the_sanitizers_find_nothing(self, sanitizers, damage):
        self.assertIn("100% tests passed", shell(sanitizers, SOURCE))
        shell(f"{BUILD}/sinew convert mannequin --clip jab -o a.glb", self.folder)
        printed = shell(damage.replace("FOLDER [COUNT]", f"{self.folder} 40"), SOURCE)
        self.assertRegex(printed, r"'read': [1-9]")
        self.assertRegex(printed, r"'refused': [1-9]")


if __name__ == "__main__":
    unittest.main()
