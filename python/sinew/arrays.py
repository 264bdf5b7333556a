"""Clips from arrays, for a skeleton or in a dataset's layout."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native as native
from ._native import Floats
from .skeleton import Skeleton

#: What the numbers of a frame are. docs/datasets.md describes each.
Layout = Literal["smpl22", "smpl24", "h36m", "coco", "mediapipe", "humanml3d", "smpl", "smplh", "smplx"]


def layout_joints(layout: Layout) -> list[str]:
    """Returns the names of a layout's joints, in its order."""
    names = list(native.listed("layout_joint_name", layout))
    if not names:
        raise ValueError(f"there is no layout {layout!r}")
    return names


@dataclass(frozen=True)
class Quality:
    """The usual figures of a clip's quality, against a floor at 0."""

    #: The mean speed of planted feet, in metres a second.
    skating: float
    #: The mean height of the lowest point over the floor, and its mean depth under it, in metres.
    floating: float
    penetration: float
    #: The joints' mean jerk, in metres a second cubed.
    jitter: float


def _with_gaps(values: ArrayLike, name: str, shape: tuple[int, ...]) -> Floats:
    return native.floats(values, name, shape, gaps=True)


@dataclass
class Arrays:
    """What `add_clip` was given."""

    positions: ArrayLike | None
    rotations: ArrayLike | None
    translations: ArrayLike | None
    confidences: ArrayLike | None

    def __post_init__(self) -> None:
        if (self.positions is None) == (self.rotations is None):
            raise ValueError("give either positions or rotations")
        if self.confidences is not None and self.positions is None:
            raise ValueError("confidences go with positions")

    def in_layout(self, layout: str) -> dict[str, Any]:
        """Returns the fields of a SinewArray."""
        values = np.ascontiguousarray(self.rotations if self.positions is None else self.positions, np.float32)
        if layout == "smpl" and self.positions is not None:
            layout = "smpl24" if values.shape[1:2] in ((24,), (72,)) else "smpl22"
        if layout in ("smpl", "smplh", "smplx") if self.positions is not None else layout not in ("smpl", "smplh", "smplx"):
            raise ValueError(f"the layout {layout!r} is not for {'rotations' if self.positions is None else 'positions'}")
        if self.translations is not None and self.rotations is None:
            raise ValueError("translations go with rotations")
        fields = {"layout": layout, "shape": list(values.shape), "values": values.ravel()}
        if self.confidences is not None:
            fields["confidences"] = np.ascontiguousarray(self.confidences, np.float32).ravel()
        if self.translations is not None:
            fields["translations"] = _with_gaps(self.translations, "translations", (len(values), 3))
        return fields

    def for_skeleton(self, skeleton: Skeleton | None, joints: int) -> dict[str, Any]:
        """Returns the fields of a SinewFrames."""
        if self.positions is not None:
            arrays = {"positions": _with_gaps(self.positions, "positions", (-1, joints, 3))}
        else:
            turns = np.asarray(self.rotations)
            field, width = ("axis_angles", 3) if turns.shape[-1:] == (3,) else ("rotations", 4)
            arrays = {field: _with_gaps(turns, "rotations", (-1, joints, width))}
        frames = len(next(iter(arrays.values())))
        if self.confidences is not None:
            arrays["confidences"] = _with_gaps(self.confidences, "confidences", (frames, joints))
        order = skeleton._order() if skeleton else list(range(joints))
        if self.translations is not None and skeleton and skeleton.offsets is not None and np.ndim(self.translations) == 2:
            arrays["translations"] = np.tile(native.floats(skeleton.offsets, "offsets", (joints, 3)), (frames, 1, 1))
            arrays["translations"][:, order[0]] = _with_gaps(self.translations, "translations", (frames, 3))
        elif self.translations is not None:
            arrays["translations"] = _with_gaps(self.translations, "translations", (frames, joints, 3))
        if order != sorted(order):
            arrays = {field: np.ascontiguousarray(array[:, order]) for field, array in arrays.items()}
        return {"frame_count": frames, "rig": skeleton._rig(order) if skeleton else None, **arrays}
