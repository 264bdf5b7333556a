"""Times cleaning a minute and an hour of a noisy walk.

usage: PYTHONPATH=build/python python3 bench/cleaning.py
"""

import json
import time
import warnings

import numpy as np

import sinew

FPS = 30
NOISE = 0.012  # metres


def seconds_to_clean(minutes: int) -> float:
    hero = sinew.load("mannequin")
    cycle = hero.to_arrays("walk", "smpl22", fps=FPS)["joints"]
    laps, frames = np.divmod(np.arange(minutes * 60 * FPS), len(cycle) - 1)
    joints = cycle[frames] + laps[:, None, None] * (cycle[-1, 0] - cycle[0, 0])
    joints += np.random.default_rng(0).normal(0, NOISE, joints.shape)
    clip = hero.add_clip("noisy", positions=joints, skeleton="smpl22", fps=FPS)
    start = time.perf_counter()
    hero.edit(clip, clean=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore", sinew.SinewWarning)
    print(json.dumps({"minute_s": seconds_to_clean(1), "hour_s": seconds_to_clean(60)}))
