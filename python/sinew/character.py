"""A character with its clips: loading, sampling, adding, editing, drawing and saving."""

from __future__ import annotations

import ctypes
import io
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._native import Floats
from .arrays import Arrays, Layout, Quality
from .motion import Motion
from .picture import Picture, draw
from .skeleton import Mesh, Skeleton

PathLike = Union[str, "os.PathLike[str]"]
#: A path, or a file in memory as its name and its bytes.
Source = Union[PathLike, tuple[str, bytes]]
#: A clip's name, or its index.
Clip = Union[str, int]


def load(
    character: Source,
    clips: Sequence[Source] | PathLike = (),
    *,
    unit: float | None = None,
    fps: float | None = None,
    up: Literal["y", "z"] | None = None,
    layout: Layout | None = None,
    clean: bool = False,
    map: Mapping[str, str | None] | None = None,
    recursive: bool = False,
    skip_bad: bool = False,
    textures: Sequence[PathLike] | PathLike = (),
    tolerance: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    read_file: Callable[[str], bytes | None] | None = None,
) -> Character:
    """Loads a character, and retargets the clips of other files or folders onto it.

    `character` is an FBX, glTF, VRM, BVH, OBJ or cooked file, a folder, a zip archive, a recipe or "mannequin".
    `unit` (metres), `fps`, `up` and `layout` are for formats that do not state them. `clean` cleans every clip. `map` says which joint of the
    character each joint of the clips drives, where the guess is wrong. `skip_bad` makes a file of clips that
    cannot be used a warning. `textures` are more folders that the character's textures may be read from.
    `tolerance` is how far the skin may stray in playback, as a fraction of the
    character's size. `read_file` gives the buffers and textures that a file in memory refers to.
    """
    files = [
        {"name": file[0], "bytes": bytes(file[1])} if isinstance(file, tuple) else {"name": file}
        for file in [character, *native.as_list(clips)]
    ]
    given: list[bytes] = []

    def read(path: bytes, start: int, size: int) -> int:
        content = read_file(native.text_of(path)) if read_file else None
        if content is None:
            return 0
        given[:] = [bytes(memoryview(content))]
        ctypes.c_char_p.from_address(start).value = given[0]
        native.at("size_t", size).value = len(given[0])
        return 1

    compiling = {"tolerance": tolerance, "parallel_for": native.on_all_cores}
    options = {
        "unit": unit, "fps": fps, "up": up, "map": map, "recursive": recursive, "skip_bad": skip_bad,
        "compile": compiling, "progress": progress, "read_file": read, "texture_folders": textures,
        "layout": layout, "edit": {"clean": clean},
    }
    return Character(native.make("library", "library_load", files, len(files), options), compiling)


def _unpack(packed: bytes, compiling: Mapping[str, Any]) -> Character:
    return Character(native.make("library", "library_unpack", packed, len(packed)), compiling, quiet=True)


class Character(native.Closeable):
    """A skeleton with its meshes and its clips. Get one from `load` or `Character.from_skeleton`."""

    def __init__(self, library: native.Handle, compiling: Mapping[str, Any], quiet: bool = False) -> None:
        self._handle, self._compiling = library, compiling
        self._playable: native.Handle | None = None
        #: What walkers share, by their options.
        self._walking: dict[bytes, native.Handle] = {}
        self._names: list[str] = []
        self._warned: set[str] = set(native.listed("library_warning", library) if quiet else ())
        self._library_warnings = 0
        self._changed()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (native.written("library_pack", self._handle), self._compiling)

    def __copy__(self) -> Character:
        return Character(native.make("library", "library_copy", self._handle), self._compiling, quiet=True)

    def __deepcopy__(self, _memo: object) -> Character:
        return self.__copy__()

    @staticmethod
    def from_skeleton(skeleton: Skeleton) -> Character:
        """Makes a character with no mesh and no clips yet. The skeleton needs its offsets."""
        return Character(native.make("library", "library_create", skeleton._rig()), {})

    def close(self) -> None:
        """Frees it now. Motions and actors that were made of it keep working."""
        self._playable, self._walking = None, {}
        super().close()

    def _warn(self, texts: Iterable[str]) -> None:
        fresh = [text for text in texts if text not in self._warned]
        self._warned.update(fresh)
        native.warn(fresh)

    def _warn_of_library(self) -> None:
        texts = list(native.listed("library_warning", self._handle, first=self._library_warnings))
        self._library_warnings += len(texts)
        self._warn(texts)

    def _changed(self) -> None:
        """Takes note of clips that were edited, or added at the end."""
        self._playable, self._walking = None, {}
        with self._handle.lock:
            self._names += native.listed("library_clip_name", self._handle, first=len(self._names))
        self._warn_of_library()

    @property
    def _compiled(self) -> native.Handle:
        """A clip is compiled when the character is first played after that clip has changed."""
        playable = self._playable
        if playable is None:
            playable = self._playable = native.make("character", "library_compile", self._handle, self._compiling)
            self._warn(native.listed("character_warning", playable))
        return playable

    def _index(self, clip: Clip) -> int:
        names = self.clip_names
        if isinstance(clip, str):
            return names.index(clip) if clip in names else int(native.ask("character_find_clip", self._compiled, clip))
        return range(len(names))[clip]

    @property
    def clip_names(self) -> list[str]:
        return self._names[: native.call("library_clip_count", self._handle)]

    @property
    def joint_names(self) -> list[str]:
        """Every node of the file, with parents before their children."""
        return list(native.listed("character_joint_name", self._compiled))

    @property
    def parents(self) -> NDArray[np.int32]:
        """For each joint, the index of its parent, or -1."""
        count = native.call("character_joint_count", self._compiled)
        return np.array([native.call("character_joint_parent", self._compiled, j) for j in range(count)], np.int32)

    @property
    def morph_names(self) -> list[str]:
        return list(native.listed("character_morph_name", self._compiled))

    @property
    def rest_positions(self) -> Floats:
        """[joints, 3], in the world."""
        count = native.call("character_joint_count", self._compiled)
        return native.fill("character_rest_model_pose", self._compiled, count=count, item=(3, 4))[..., 3]

    @property
    def meshes(self) -> list[Mesh]:
        return [Mesh._read(self._compiled, m) for m in range(native.call("character_mesh_count", self._compiled))]

    def joint(self, name: str) -> int:
        """Returns the index of a joint, by its name with or without its namespace, or by a role such as "leftHand"."""
        return int(native.ask("character_find_joint", self._compiled, name))

    def duration(self, clip: Clip) -> float:
        """Returns a clip's length in seconds."""
        return float(native.call("character_clip_duration", self._compiled, self._index(clip)))

    def sample(self, clip: Clip, fps: float | None = None, *, times: ArrayLike | None = None) -> Motion:
        """Samples a clip as it was authored: at `times`, or else from its start at `fps`, which defaults to its file's."""
        index = self._index(clip)
        if times is None:
            rate = native.call("character_clip_frame_rate", self._compiled, index) if fps is None else fps
            if not 0 < rate < math.inf:
                raise ValueError("fps must be positive")
            times = np.arange(math.floor(self.duration(index) * rate + 0.01) + 1) / rate
        return Motion(self._compiled, index, native.floats(times, "times", (-1,)).copy())

    def quality(self, clip: Clip) -> Quality:
        """Measures a humanoid's clip for skating, floating, penetration and jitter."""
        found = native.ask("character_quality", self._compiled, self._index(clip))
        return Quality(found.skating, found.floating, found.penetration, found.jitter)

    def to_arrays(self, clip: Clip, layout: Layout = "smpl22", fps: float | None = None) -> dict[str, NDArray[Any]]:
        """Returns a humanoid's clip in a dataset's layout, as the arrays that a .npz of it would hold.

        Those are "joints" or, for "humanml3d", "motion", with "fps"; or else AMASS's "poses", "trans" and others.
        """
        options = {"clip": self.clip_names[self._index(clip)], "layout": layout, "frame_rate": fps}
        return dict(np.load(io.BytesIO(native.written("library_export", self._handle, "arrays.npz", options))))

    def add_clip(
        self,
        name: str,
        *,
        fps: float | None = None,
        positions: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        translations: ArrayLike | None = None,
        confidences: ArrayLike | None = None,
        up: Literal["y", "z"] | None = None,
        skeleton: Skeleton | Layout | None = None,
        map: Mapping[str, str | None] | None = None,
    ) -> str:
        """Adds a clip from arrays, and returns its name, which gets a number if it was taken.

        Give either `positions`, [frames, joints, 3] in the world, or `rotations` in each parent's space: quaternions,
        [frames, joints, 4], or axis-angles, [frames, joints, 3]. `translations` go with rotations: [frames, joints, 3],
        or [frames, 3] for the root of `skeleton`. `confidences`, [frames, joints], go with positions. A NaN is a gap.

        The arrays are for `skeleton`, from which they are retargeted, or else for this character. In place of a
        `Skeleton` it takes a layout's name, such as "coco". `fps` defaults to 30, or to that of the layout's
        datasets. `up` is found from the body where it can be.
        """
        arrays = Arrays(positions, rotations, translations, confidences)
        common = {"name": name, "frame_rate": fps, "up": up, "map": map}
        if isinstance(skeleton, str):
            native.call("library_add_array", self._handle, {**common, **arrays.in_layout(skeleton)})
        else:
            joints = len(skeleton.names) if skeleton else native.call("library_joint_count", self._handle)
            native.call("library_add_frames", self._handle, {**common, **arrays.for_skeleton(skeleton, joints)})
        self._changed()
        return self.clip_names[-1]

    def add_clips(self, source: Character | Source, map: Mapping[str, str | None] | None = None) -> list[str]:
        """Retargets all the clips of another character or file onto this one, and returns their names."""
        other = source if isinstance(source, Character) else load(source)
        pairs, known = native.as_list(map or {}), len(self.clip_names)
        native.call("library_add_library", self._handle, other._handle, pairs, len(pairs))
        self._changed()
        return self.clip_names[known:]

    def edit(
        self,
        clip: Clip,
        *,
        name: str | None = None,
        trim: tuple[float, float] | None = None,
        clean: bool = False,
        loop: Literal["whole", "cycle", "automatic"] | None = None,
        mirror: bool = False,
        reverse: bool = False,
        speed: float | None = None,
        root_motion: Literal["hips", "root", "none"] | None = None,
        fps: float | None = None,
    ) -> None:
        """Edits a clip or, with `name`, a copy of it. The edits are made in the order of the parameters.

        `trim` is the seconds to keep, and `fps` resamples it. `clean` removes jitter and keeps planted feet in place,
        and a warning reports what it changed. docs/library.md describes the others.
        """
        index = self._index(clip)
        edit = {"trim": trim, "loop": loop, "mirror": mirror, "reverse": reverse, "speed": speed, "root_motion": root_motion, "frame_rate": fps, "clean": clean}
        if name is not None:
            native.call("library_copy_clip", self._handle, index, name)
            index = native.call("library_clip_count", self._handle) - 1
        try:
            native.call("library_edit_clip", self._handle, index, edit)
        except Exception:
            if name is not None:
                native.call("library_remove_clip", self._handle, index)
            raise
        self._changed()

    def rename(self, clip: Clip, name: str) -> None:
        with self._handle.lock:
            index = self._index(clip)
            native.call("library_rename_clip", self._handle, index, name)
            self._names[index] = native.call("library_clip_name", self._handle, index)
        self._changed()

    def remove(self, clip: Clip) -> None:
        with self._handle.lock:
            index = self._index(clip)
            native.call("library_remove_clip", self._handle, index)
            del self._names[index]
        self._changed()

    def save(self, path: PathLike, *, clip: Clip | None = None, mesh: bool = True, layout: Layout | None = None) -> None:
        """Writes it with all its clips, or only `clip`, as .glb, .gltf, .vrm, .fbx, .bvh or .sinew.

        A .npy, a .npz or a .json holds one clip as an array, in `layout`. It does not replace a file that the character or its clips were loaded from.
        """
        only = None if clip is None else self.clip_names[self._index(clip)]
        options = {"no_mesh": not mesh, "clip": only, "compile": self._compiling, "layout": layout}
        native.call("library_export", self._handle, Path(path), options, None, None)
        self._warn_of_library()

    def picture(
        self, clip: Clip, time: float = 0, *, size: tuple[int, int] = (640, 480), azimuth: float | None = None,
        elevation: float | None = None, zoom: float | None = None, skeleton: bool = False,
    ) -> Picture:
        """Draws one moment of a clip. `azimuth` goes round from the character's front toward its left."""
        times = native.floats([time], "time", (1,))
        view: dict[str, Any] = {"azimuth": azimuth, "elevation": elevation, "zoom": zoom, "skeleton": skeleton}
        return Picture(draw("draw_clip", self._compiled, self._index(clip), times, 1, size=size, **view)[0])

    def sheet(
        self, clip: Clip, columns: int = 6, rows: int = 2, *, size: tuple[int, int] = (200, 280),
        azimuth: float | None = None, skeleton: bool = False,
    ) -> Picture:
        """Draws a contact sheet of evenly spaced moments of a clip. `size` is that of one of them."""
        times = np.linspace(0, self.duration(clip), columns * rows, dtype=np.float32)
        tiles = draw("draw_clip", self._compiled, self._index(clip), times, len(times), size=size, count=len(times), azimuth=azimuth, skeleton=skeleton)
        width, height = size
        return Picture(tiles.reshape(rows, columns, height, width, 3).swapaxes(1, 2).reshape(rows * height, columns * width, 3))
