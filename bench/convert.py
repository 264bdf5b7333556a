"""Times `sinew convert` on large jobs, and beside Blender.

Usage: python3 bench/convert.py build/sinew CHARACTER.fbx FOLDER_OF_FBX_CLIPS
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# What people do without Sinew: import each clip, keep its action on the character, and export.
IN_BLENDER = """
import bpy, numpy, sys
numpy.bool = bool
character, *clips = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath=character)
rig = next(item for item in bpy.data.objects if item.type == "ARMATURE")
for clip in clips:
    before = set(bpy.data.objects)
    bpy.ops.import_scene.fbx(filepath=clip)
    for item in set(bpy.data.objects) - before:
        if item.type == "ARMATURE" and item.animation_data:
            rig.animation_data_create().nla_tracks.new().strips.new(clip, 1, item.animation_data.action)
        bpy.data.objects.remove(item)
bpy.ops.export_scene.gltf(filepath="blender.glb")
"""


def measure(*words: object, runs: int = 3) -> tuple[float, float]:
    """Returns a command's shortest time in seconds, and its peak memory in MB."""
    results = []
    for _ in range(runs):
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"This failed: {words}")
        results.append((time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6))
    return min(results)


def repeat_clips(clips: list[Path], count: int) -> Path:
    folder = Path(f"clips{count}")
    folder.mkdir()
    for number, clip in zip(range(count), itertools.cycle(clips)):
        (folder / f"{number}.fbx").symlink_to(clip)
    return folder


def long_take(sinew: Path, minutes: int) -> Path:
    """The mannequin's walk at 120 Hz, over and over."""
    measure(sinew, "convert", "mannequin", "--clip", "walk", "--in-place", "--fps", 120, "-o", "walk.bvh", runs=1)
    rig, motion = Path("walk.bvh").read_text().split("MOTION\n")
    frames = minutes * 60 * 120
    with open(f"{minutes}.bvh", "w") as out:
        out.write(f"{rig}MOTION\nFrames: {frames}\nFrame Time: {1 / 120}\n")
        out.writelines(itertools.islice(itertools.cycle(motion.splitlines(True)[2:-1]), frames))
    return Path(out.name)


def main(sinew: Path, character: Path, clips: list[Path]) -> None:
    many = repeat_clips(clips, 300)
    one, two = (measure(sinew, "convert", "mannequin", many, "--threads", n, "-o", f"{n}.glb")[0] for n in (1, 2))
    same = Path("1.glb").read_bytes() == Path("2.glb").read_bytes()
    print(f"300 retargeted clips: {one:.2f} s on one thread, {two:.2f} s on two, {one / two:.2f}x; same bytes: {same}")

    seconds, memory = measure(sinew, "convert", character, long_take(sinew, 60), "-o", "out.glb", runs=1)
    print(f"An hour at 120 Hz, retargeted: {seconds:.1f} s and {memory:.0f} MB")
    take = long_take(sinew, 10)
    short, longer = (measure(sinew, "convert", character, take, "--trim", t, "-o", "out.glb")[0] for t in (":0.1", ":10"))
    print(f"Ten seconds of ten minutes: {longer:.2f} s, and {short:.2f} s to read it and keep next to nothing")

    few = repeat_clips(clips, 30)
    ours = measure(sinew, "convert", character, few, "-o", "out.glb")[0]
    os.environ["PATH"] = "/usr/bin:/bin"
    blender = ["blender", "--background", "--python-exit-code", 1, "--python-expr", IN_BLENDER]
    theirs = measure(*blender, "--", character, *few.iterdir(), runs=1)[0]
    print(f"30 clips: {ours:.2f} s, and {theirs:.1f} s in Blender, {theirs / ours:.0f}x")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    program, model, folder = (Path(word).resolve() for word in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(program, model, sorted(folder.glob("*.fbx")))
