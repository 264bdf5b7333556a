"""Skeletons and meshes as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._native import Floats


@dataclass
class Skeleton:
    """The joints that your own arrays are for, such as those of SMPL or of a pose estimator."""

    names: Sequence[str]
    #: For each joint, the index of its parent, or -1. `add_clip` takes the joints in any order, and
    #: `Character.from_skeleton` with parents before their children.
    parents: Sequence[int]
    #: [joints, 3]: where each joint is from its parent in the rest pose. Positions alone need none.
    offsets: ArrayLike | None = None
    #: [joints, 4]: each joint's rotation in its parent's space in the rest pose. By default there is none.
    rotations: ArrayLike | None = None

    def _parents(self) -> list[int]:
        parents = np.asarray(self.parents)
        if parents.dtype.kind not in "iu" or parents.shape != (len(self.names),):
            raise ValueError(f"parents must be {len(self.names)} whole numbers, one for each name")
        return [int(parent) for parent in parents.astype(np.int32)]

    def _order(self) -> list[int]:
        """Returns the joints with each after its parent, and otherwise as they are."""
        parents = self._parents()
        placed: dict[int, None] = {-1: None}
        for joint in range(len(parents)):
            chain = [joint]
            while chain[-1] not in placed:
                if not 0 <= chain[-1] < len(parents) or len(chain) > len(parents):
                    raise ValueError(f"the parents of {self.names[joint]!r} do not lead to a root")
                chain.append(parents[chain[-1]])
            placed.update(dict.fromkeys(reversed(chain)))
        return list(placed)[1:]

    def _rig(self, order: list[int] | None = None) -> dict[str, Any]:
        count = len(self.names)
        order = order or list(range(count))
        places, own = {joint: place for place, joint in enumerate(order)}, self._parents()
        parents = np.array([places.get(own[joint], own[joint]) for joint in order], np.int32)
        rest = None
        if self.offsets is not None:
            rest = np.tile(np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1], np.float32), (count, 1))
            rest[:, :3] = native.floats(self.offsets, "offsets", (count, 3))
            if self.rotations is not None:
                rest[:, 3:7] = native.floats(self.rotations, "rotations", (count, 4))
            rest = rest[order]
        return {"name": "the skeleton", "joint_names": [self.names[joint] for joint in order], "parents": parents, "rest": rest}


@dataclass
class Mesh:
    """One mesh of a character, before skinning."""

    name: str
    #: [vertices, 3] each.
    positions: Floats
    normals: Floats
    #: [vertices, 2], or None.
    uvs: Floats | None
    #: [triangles, 3], counter-clockwise from the front.
    triangles: NDArray[np.uint32]

    @staticmethod
    def _read(character: native.Handle, index: int) -> Mesh:
        mesh = native.ask("character_mesh", character, index)
        return Mesh(
            native.text_of(native.ask("character_mesh_details", character, index).name),
            native.copied(mesh.positions, np.float32, mesh.vertex_count, 3),
            native.copied(mesh.normals, np.float32, mesh.vertex_count, 3),
            native.copied(mesh.uvs, np.float32, mesh.vertex_count, 2) if mesh.uvs else None,
            native.copied(mesh.indices, np.uint32, mesh.index_count // 3, 3),
        )
