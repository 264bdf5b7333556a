"""Retargets and cleans a tree of motion. It names and skips bad files, and goes on where it last stopped.

python3 dataset.py hero.fbx amass/ out/ [--format npz --layout smpl22] [--dask ADDRESS]
"""

import argparse
import copy
import importlib
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import sinew

SUFFIXES = {".npz", ".npy", ".json", ".bvh", ".fbx", ".glb", ".gltf", ".vrma"}
BATCH = 16  # a task loads the character once for this many files


@dataclass(frozen=True)
class Job:
    """On a cluster, each machine must see these paths."""

    hero: Path
    source: Path
    output: Path
    format: str = "glb"
    layout: sinew.Layout | None = None

    def result(self, file: Path, take: int = 0) -> Path:
        """It keeps the source's suffix, since walk.npy and walk.npz may both be there."""
        return self.output / f"{file}{f'.{take + 1}' if take else ''}.{self.format}"

    def remaining(self) -> list[Path]:
        files = (path for path in self.source.rglob("*") if path.suffix.lower() in SUFFIXES and self.output not in path.parents)
        return sorted(file for path in files if not self.result(file := path.relative_to(self.source)).exists())


def convert(job: Job, hero: sinew.Character, file: Path) -> None:
    if not (clips := hero.add_clips(job.source / file)):
        raise sinew.SinewError("it has no motion")
    job.result(file).parent.mkdir(parents=True, exist_ok=True)
    # A file is saved whole or not at all, so the first take, which comes last, shows that all are done.
    for take, clip in reversed(list(enumerate(clips))):
        hero.edit(clip, clean=True)
        hero.save(job.result(file, take), clip=clip, mesh=False, layout=job.layout)


def convert_batch(job: Job, files: list[Path]) -> list[tuple[Path, str | None]]:
    warnings.simplefilter("ignore", sinew.SinewWarning)
    hero = sinew.load(job.hero)
    outcomes: list[tuple[Path, str | None]] = []
    for file in files:
        try:
            convert(job, copy.copy(hero), file)
            outcomes.append((file, None))
        except sinew.SinewError as error:
            outcomes.append((file, str(error)))
    return outcomes


def run(job: Job, files: list[Path], executor: Executor) -> Iterator[tuple[Path, str | None]]:
    """Yields each file as it is done, with its error if it had one."""
    tasks = [executor.submit(convert_batch, job, files[start : start + BATCH]) for start in range(0, len(files), BATCH)]
    try:
        for task in as_completed(tasks):
            yield from task.result()
    finally:
        for task in tasks:
            task.cancel()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("hero", "source", "output"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--format", default="glb", choices=["glb", "fbx", "bvh", "npz", "npy", "json"])
    parser.add_argument("--layout", help="of the arrays that are written")
    parser.add_argument("--dask", metavar="ADDRESS", help="a Dask scheduler, in place of this machine's cores")
    given = parser.parse_args()
    if not given.source.is_dir():
        parser.error(f"{given.source} is no folder")
    job = Job(given.hero, given.source, given.output, given.format, given.layout)
    files, skipped = job.remaining(), 0
    cluster = given.dask and importlib.import_module("distributed").Client(given.dask)
    with cluster.get_executor(pure=False) if cluster else ProcessPoolExecutor() as executor:
        for done, (file, error) in enumerate(run(job, files, executor), 1):
            if error:
                skipped += 1
                print(f"\rskipped {file}: {error}", file=sys.stderr)
            print(f"\r{done} of {len(files)}", end="", file=sys.stderr)
    print(f"\r{len(files) - skipped} converted, {skipped} skipped", file=sys.stderr)
    return 1 if skipped else 0


if __name__ == "__main__":
    sys.exit(main())
