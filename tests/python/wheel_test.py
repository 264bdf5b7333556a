"""Builds the wheel with pip, and uses it outside the checkout. It takes minutes, and so is a slow check."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
#: It has scikit-build-core and numpy, and is the oldest Python that the package is for.
CONDA = Path(os.environ["SINEW"]).parent / "conda/bin/python"
JOB = """
import pathlib, sinew
pathlib.Path("mocap").mkdir(exist_ok=True)
for clip in ("kick", "fall"):
    sinew.load("mannequin").save(f"mocap/my {clip}.bvh", clip=clip)
hero = sinew.load("mannequin", clips=[pathlib.Path("mocap")])
hero.save("hero.glb")
assert sinew.load("hero.glb").sample("my fall").positions[-1, hero.joint("head"), 1] < 0.4
print("retargeted by", sinew.__file__)
"""


@unittest.skipUnless(os.environ.get("SINEW_SLOW") and CONDA.exists(), "SINEW_SLOW=1 runs it, after tools/install-conda")
class Wheel(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_here(self, *words, **variables):
        done = subprocess.run(list(map(str, words)), cwd=self.folder, env=os.environ | variables, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout[-3000:] + done.stderr[-3000:])
        return done.stdout

    def test_pip_builds_it_from_a_git_url_and_it_works_in_other_pythons(self):
        pip = ["-m", "pip", "--no-input", "--disable-pip-version-check"]
        self.run_here(CONDA, "-m", "venv", "--system-site-packages", "old")
        # Debian's libraries, and not those of the Python that runs pip.
        flags = ["--no-index", "--no-deps", "--no-build-isolation", f"--config-settings=cmake.define.CMAKE_IGNORE_PREFIX_PATH={CONDA.parents[1]}"]
        self.run_here("old/bin/python", *pip, "wheel", *flags, f"git+file://{SOURCE}")
        (wheel,) = self.folder.glob("sinew-*-py3-none-*.whl")

        self.run_here("/usr/bin/python3", "-m", "venv", "--system-site-packages", "new")
        for python in ("old", "new"):
            self.run_here(f"{python}/bin/python", *pip, "install", "--no-index", "--no-deps", wheel)
            self.assertIn(f"retargeted by {self.folder / python}", self.run_here(f"{python}/bin/python", "-c", JOB))
        self.run_here("new/bin/sinew", "render", "hero.glb", "--size", "64x64", "-o", "a.png")

        (packages,) = self.folder.glob("new/lib/python*/site-packages")
        needed = self.run_here("ldd", packages / "sinew/native/libsinew.so", packages / "sinew/native/sinew")
        outside = {line.split()[0].split(".")[0] for line in needed.splitlines() if "=>" in line and str(packages) not in line}
        # The C and C++ runtimes are the system's own. libdl is a part of glibc.
        self.assertLessEqual(outside, {"libc", "libdl", "libm", "libgcc_s", "libstdc++"})
        script = f"import sys; sys.path.insert(0, {str(packages)!r})\n{JOB}"
        blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr", script]
        self.assertIn("retargeted by", self.run_here(*blender, PATH="/usr/bin:/bin"))


if __name__ == "__main__":
    sys.exit(unittest.main())
