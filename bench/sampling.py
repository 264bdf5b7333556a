"""Times sampling ten minutes of motion from Python, beside the same loop in C++.

usage: PYTHONPATH=build/python python3 bench/sampling.py
"""

import json
import subprocess
import timeit
from pathlib import Path

import numpy as np

import sinew


def main() -> None:
    hero = sinew.load("mannequin")
    times = np.arange(18_000) / 30 % hero.duration("idle")
    bench = Path(sinew.__file__).parents[2] / "sinew-bench"
    cpp_ms = json.loads(subprocess.check_output([bench, "sampling", "--json"]))["cases"]["sampling"]["ms"]
    python_ms = 1000 * min(timeit.repeat(lambda: hero.sample("idle", times=times).positions, number=1, repeat=30))
    print(json.dumps({"python_ms": python_ms, "cpp_ms": cpp_ms, "ratio": python_ms / cpp_ms}))


if __name__ == "__main__":
    main()
