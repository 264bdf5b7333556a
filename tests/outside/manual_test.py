"""The manual's commands, snippets and links.

Its scenes are run by tests/scene, its page by tests/web, and its build files by package_test.py.
"""

import os
import re
import shutil
import unittest

from manual import BUILD, FENCE, PAGES, SOURCE, InFolder, blocks, shell

PATH = f"{BUILD}:{os.environ['PATH']}"


def commands(page):
    lines = re.findall(r"^    ((?:sinew|\./run) .*)", FENCE.sub("", page.read_text()), re.M)
    lines = [re.sub(r"\s+#.*", "", line).replace("./run", "sinew") for line in lines]
    return [line for line in lines if line != "sinew"]


def briefly(line):
    """Small and short, where that makes no other difference."""
    if line.startswith("sinew view"):
        # It must still be open when its time is up.
        return f"status=0; xvfb-run -a timeout 2 {line} --size 320x200 || status=$?; [[ $status == 124 ]]"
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
        for name, clip in {"hero": "idle", "walk": "walk", "run": "run", "clips/Walking": "walk", "clips/Lead Jab": "jab"}.items():
            self.sinew(f"sinew convert mannequin --clip {clip} -o a.glb && mv a.glb '{name}.fbx'")
        bones = "0 0 0 1 0 0 0 0 0 0 1 0 1 0\n"
        for name, text in {
            "keys.txt": "1 2 press\n",
            "cheb.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
            "cheb_attachment.txt": "3 2\n1 0\n1 0\n0 1\n",
            "cheb_skel_walk.txt": "2 2\n" + 3 * bones,
        }.items():
            (self.folder / name).write_text(text)

    def test_every_command_works(self):
        self.add_users_files()
        done = set()
        for page in PAGES:
            for line in commands(page):
                if line.startswith("sinew new"):
                    shutil.rmtree(self.folder / line.split()[2], ignore_errors=True)
                elif line in done:
                    continue
                done.add(line)
                with self.subTest(page=page.name, line=line):
                    self.sinew(briefly(line))
        self.assertGreater(len(done), 25)

    def test_the_guides_changes_fit_the_scenes(self):
        self.add_users_files()
        changes = blocks("docs/your-own-character.md", "diff")
        for name, steps in {"arena": changes[:2], "fishing": changes[2:]}.items():
            self.sinew(f"sinew new {name} --from {name} && cp -r hero.fbx clips {name}")
            scene = self.folder / name / "scene.toml"
            for step in steps:
                text = scene.read_text()
                for old, new in re.findall(r"^-(.*)\n((?:\+.*\n)+)", step, re.M):
                    self.assertIn(old, text)
                    text = text.replace(old, re.sub(r"^\+", "", new, flags=re.M).rstrip(), 1)
                scene.write_text(text)
                self.sinew(f"sinew simulate {scene} --seconds 1")

    def test_code_is_taken_from_the_examples_which_are_built_and_run(self):
        examples = [squeezed(file.read_text()) for file in (SOURCE / "examples").iterdir() if file.is_file()]
        snippets = [text for page in PAGES for kind in ("c", "cpp") for text in blocks(page, kind)]
        self.assertGreaterEqual(len(snippets), 3)
        for snippet in snippets:
            self.assertTrue(any(squeezed(snippet) in example for example in examples), snippet)

    def test_every_link_and_tool_is_there(self):
        for page in PAGES:
            text = page.read_text()
            for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if heading:
                    titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                    self.assertIn(heading, [title.lower().replace(" ", "-") for title in titles], page.name)
            for tool in re.findall(r"`(tools/[\w-]+)", text):
                self.assertTrue((SOURCE / tool).exists(), f"{page.name}: {tool}")


if __name__ == "__main__":
    unittest.main()
