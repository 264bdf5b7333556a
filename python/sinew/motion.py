"""A clip that has been sampled into arrays."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as native
from ._native import Floats


def _unpack(cooked: bytes, times: Floats) -> Motion:
    return Motion(native.make("character", "character_load_with", [{"name": "clip.sinew", "bytes": cooked}], 1, None), 0, times)


class Motion:
    """A clip exactly as it was authored, at some times. Each array is worked out when it is first read.

    The world is the character's model space. Later edits of the character do not change a motion.
    """

    def __init__(self, character: native.Handle, clip: int, times: Floats) -> None:
        self._character, self._clip = character, clip
        self._joints: int = native.call("character_joint_count", character)
        #: [frames], in seconds.
        self.times = times

    def __reduce__(self) -> tuple[Any, ...]:
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return _unpack, (native.written("character_pack_clip", self._character, self._clip), self.times), arrays

    def __len__(self) -> int:
        return len(self.times)

    def _sample(self, field: str, *item: int, kind: type[np.generic] = np.float32, mesh: int = 0) -> NDArray[Any]:
        times = native.floats(self.times, "times", (-1,))
        array = np.empty((len(times), *item), kind)
        native.call("character_sample", self._character, self._clip, times, len(times), {field: array, "mesh": mesh})
        return array

    @cached_property
    def positions(self) -> Floats:
        """[frames, joints, 3], in the world."""
        return self._sample("positions", self._joints, 3)

    @cached_property
    def rotations(self) -> Floats:
        """[frames, joints, 4], in the world."""
        return self._sample("rotations", self._joints, 4)

    @cached_property
    def matrices(self) -> Floats:
        """[frames, joints, 3, 4]: the top three rows of each joint's matrix in the world."""
        return self._sample("matrices", self._joints, 3, 4)

    @cached_property
    def _local(self) -> Floats:
        return self._sample("local", self._joints, 10)

    @property
    def local_positions(self) -> Floats:
        """[frames, joints, 3], in each parent's space."""
        return self._local[..., :3]

    @property
    def local_rotations(self) -> Floats:
        """[frames, joints, 4], in each parent's space."""
        return self._local[..., 3:7]

    @property
    def local_scales(self) -> Floats:
        """[frames, joints, 3], in each parent's space."""
        return self._local[..., 7:]

    @cached_property
    def morph_weights(self) -> Floats:
        """[frames, morphs]."""
        return self._sample("morph_weights", native.call("character_morph_count", self._character))

    @cached_property
    def contacts(self) -> NDArray[np.bool_]:
        """[frames, 2]: whether the left foot is planted, and the right."""
        return self._sample("contacts", 2, kind=np.bool_)

    def vertices(self, mesh: int = 0) -> Floats:
        """Returns [frames, vertices, 3]: one of the character's meshes, skinned and in the world."""
        return self._sample("vertices", native.ask("character_mesh", self._character, mesh).vertex_count, 3, mesh=mesh)
