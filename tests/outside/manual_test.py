"""The manual's commands, snippets and links.

Its scenes are run by tests/scene, its page by tests/web, its build files by package_test.py, and the
commands for contributors by tools_test.py.
"""

import os
import re
import shlex
import subprocess
import unittest
from urllib.request import ProxyHandler, build_opener

from manual import BUILD, PAGES, SOURCE, InFolder, blocks, indented, shell

PATH = f"{BUILD}:{os.environ['PATH']}"
WITH_DISPLAY = shlex.quote(str(SOURCE / "tools/with-display"))


def commands(page):
    """Also those in running text, where they name their files."""
    inline = re.findall(r"`(sinew \w+ [a-z][^`]*)`", page.read_text())
    lines = [line.replace("./run", "sinew") for line in indented(page, r"sinew |\./run ") + inline]
    return [line for line in lines if line != "sinew"]


def briefly(line):
    """Small and short, where that makes no other difference."""
    if line.startswith(("sinew view", "sinew play")):
        # It must still be open when its time is up.
        return f"status=0; {WITH_DISPLAY} timeout 2 {line} --size 320x200 || status=$?; [[ $status == 124 ]]"
    if line.startswith("sinew render"):
        line = re.sub(r"--frames (\d+):\d+", r"--frames \1:\1", line)
        return line + " --size 128x72" + (" --seconds 0.2" if ".mp4" in line else "")
    return line


def squeezed(text):
    return " ".join(text.split())


class Manual(InFolder):
    def sinew(self, line, folder=None):
        return shell(line, folder or self.folder, PATH=PATH)

    def add_users_files(self):
        """The mannequin stands in, since a file is known by its content."""
        (self.folder / "clips").mkdir()
        for name, clip in {"hero": "idle", "walk": "walk", "run": "run", "clips/Walking": "walk", "clips/Jab Cross": "jab"}.items():
            self.sinew(f"sinew convert mannequin --clip {clip} -o a.glb && mv a.glb '{name}.fbx'")
        self.sinew("sinew convert mannequin --clip walk -o motion.npz")
        bones = " ".join(f"0 0 0 1 {bone % 2} {bone} 0" for bone in range(18)) + "\n"
        for name, text in {
            "keys.txt": "1 2 press\n",
            "cheb.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
            "cheb_attachment.txt": "3 18\n" + 3 * (17 * "0 " + "1\n"),
            **{f"cheb_skel_{gait}.txt": "2 18\n" + 3 * bones for gait in ("walk", "runAround", "crossWalk")},
        }.items():
            (self.folder / name).write_text(text)

    def test_every_command_works(self):
        self.add_users_files()
        done = set()
        for page in PAGES:
            for line in commands(page):
                if line.startswith("sinew new"):
                    shell(f"rm -rf {line.split()[2]}", self.folder)
                elif line in done:
                    continue
                done.add(line)
                with self.subTest(page=page.name, line=line):
                    self.sinew(briefly(line))
        self.assertGreater(len(done), 25)

    def test_the_output_has_the_fields_that_are_shown(self):
        shown = "".join(indented("docs/commands.md", r"[{ ]"))
        printed = self.sinew("sinew pose mannequin --vertex 12 --json; sinew simulate film --seconds 20 --trace hero --json")
        fields = re.findall(r'"\w+":', shown)
        self.assertGreater(len(fields), 15)
        for field in fields:
            self.assertTrue(field in printed, field)

    def test_the_overrides_each_change_a_scene(self):
        (self.folder / "a.toml").write_text(
            "timeline = [{ at = 0.5, set = { height = 2 } }]\n"
            "values.height = 1\n"
            'nodes.ball = { translate = [0, 1, 0], shape.type = "sphere" }\n'
        )
        flags = ["", *indented("docs/scenes.md", "--set")]
        ends = {self.sinew(f"sinew simulate a.toml --seconds 1 --trace ball --json {flag}") for flag in flags}
        self.assertEqual((len(flags), len(ends)), (5, 5))

    def test_the_map_pairs_what_it_says(self):
        for name, (root, leg) in {"dog": ("body", "hind_thigh.L"), "wag": ("Hips", "LeftUpLeg")}.items():
            joint = "{ OFFSET 0 1 0 CHANNELS 1 Xrotation"
            (self.folder / f"{name}.bvh").write_text(
                f"HIERARCHY ROOT {root} {joint} JOINT {leg} {joint} }} JOINT Tail {joint} }} }}\n"
                "MOTION\nFrames: 2\nFrame Time: 0.1\n0 0 0\n5 10 15\n"
            )
        (self.folder / "cat.bvh").write_text((self.folder / "wag.bvh").read_text().replace("Tail", "Brush"))
        (self.folder / "map").write_text("\n".join(indented("docs/retargeting.md", r"\w+ =|\[")))
        printed = self.sinew("sinew info dog.bvh wag.bvh cat.bvh --map map")
        self.assertRegex(printed, r"(?s)cat.bvh: .*Brush = Tail")
        self.assertRegex(printed, r"(?s)Hips\W+body.*LeftUpLeg\W+hind_thigh\.L")
        self.assertNotRegex(printed, r"Tail = Tail")

    def test_the_site_is_served(self):
        (line,) = indented("docs/web.md", "python3 ")
        self.sinew("sinew web mannequin -o site")
        # On a free port, and to this machine alone.
        command = [*line.split(), "--bind", "127.0.0.1", "0"]
        environment = os.environ | {"PYTHONUNBUFFERED": "1"}
        server = self.enterContext(subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.kill)
        address = re.search(r"http://[^)]+", server.stdout.readline())[0]
        for path, kind in {"": "text/html", "engine.wasm": "application/wasm", "site.json": "application/json"}.items():
            with build_opener(ProxyHandler({})).open(address + path) as reply:
                self.assertEqual(reply.headers.get_content_type(), kind)
                self.assertEqual(reply.read(), (self.folder / "site" / (path or "index.html")).read_bytes())

    def test_the_guides_changes_fit_the_scenes(self):
        self.add_users_files()
        changes = blocks("docs/your-own-character.md", "diff")
        for name, steps in [("arena", changes[:2]), ("fishing", changes[2:3]), ("fishing", changes[3:])]:
            self.sinew(f"rm -rf my && sinew new my --from {name} && cp -r hero.fbx clips cheb* my")
            scene = self.folder / "my/scene.toml"
            for step in steps:
                text = scene.read_text()
                for old, new in re.findall(r"^-(.*)\n((?:\+.*\n)+)", step, re.M):
                    self.assertIn(old, text)
                    text = text.replace(old, re.sub(r"^\+", "", new, flags=re.M).rstrip(), 1)
                scene.write_text(text)
                self.sinew(f"sinew simulate {scene} --seconds 1")

    def test_code_is_taken_from_the_examples_which_are_built_and_run(self):
        files = [*(SOURCE / "examples").iterdir(), *(SOURCE / "src/scene/components").iterdir()]
        examples = [squeezed(file.read_text()) for file in files if file.is_file()]
        snippets = [text for page in PAGES for kind in ("c", "cpp") for text in blocks(page, kind)]
        self.assertGreaterEqual(len(snippets), 3)
        for snippet in snippets:
            self.assertTrue(any(squeezed(snippet) in example for example in examples), snippet)

    def test_every_link_and_tool_is_there(self):
        for page in PAGES:
            text = page.read_text()
            prose = re.sub(r"```.*?```", "", text, flags=re.S)
            for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if heading:
                    titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                    self.assertIn(heading, [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], page.name)
            for tool in re.findall(r"`(tools/[\w-]+)", text):
                self.assertTrue((SOURCE / tool).exists(), f"{page.name}: {tool}")


if __name__ == "__main__":
    unittest.main()
