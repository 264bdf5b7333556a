"""What the tests that use Sinew from outside share."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SINEW"]).parent
PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]
SLOW = unittest.skipUnless(os.environ.get("SINEW_SLOW"), "SINEW_SLOW=1 runs it")
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
EXAMPLES_PRINT = {
    "actor": r"torch is 2\.\d m up",
    "levels": r"(?s)Level 0 has 1\d\d actors.*Level 4 has [34]\d\d actors",
    "walk": r"stands 1\.7 m up",
    "hero": r"(?s)stood up: at \S+ 0.00 3\.[7-9].*climbed: at \S+ 0.60.*lift: at \S+ 3\.[56]\d 18.50.*within 0\.\d degrees.*landed at 1\d.* on wood and [1-9].*copy is 0\.0",
    "ragdoll": r"fell [12]\.\d m to the side, and runs on at 3\.0",
    "games": r"(?s)tip is 2\.\d m up.*scores 2, and has 3 health",
    "shipped": r"has run 3\.\d m",
    "play": r"hand is [01]\.\d+ m",
    "queue": r"(?s)jab lands.*kick lands",
    "attach": r"badge is at \S+, 1\.[23]",
    "ik": r" 0\.0 mm from",
    "crowd": r"runner goes 3\.\d+ m/s, and a walker 1\.2",
    "rollback": r"[1-9]\d* rollbacks, checksum (\w+)\n[1-9]\d* rollbacks, checksum \1\n",
    "arm": "Drew 5 shapes",
    "own_gl": "Drew",
    "retarget": r"fall ends with the hips 0\.[12] m up",
    "kick": r"(The foot is 0\.[5-9].*\n|The foot is 1\..*\n)\1",
}


def blocks(page, language):
    return [text for kind, text in FENCE.findall((SOURCE / page).read_text()) if kind == language]


def indented(page, start=""):
    """The page's indented lines that start with a pattern, without their comments."""
    lines = re.findall(rf"^    ((?:{start}).*)", FENCE.sub("", (SOURCE / page).read_text()), re.M)
    return [re.sub(r"\s+#.*", "", line) for line in lines]


def shell(line, folder, **variables):
    """What the line prints. It must succeed."""
    environment = {k: v for k, v in os.environ.items() if k != "DISPLAY"} | variables
    run = subprocess.run(["bash", "-ec", line], cwd=folder, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, f"{line}\nstatus {run.returncode}\n{run.stdout[-3000:]}{run.stderr[-3000:]}"
    return run.stdout


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
