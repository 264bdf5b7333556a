"""Describing a ragdoll, and the bodies that are fitted for one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


@dataclass
class BodyOptions:
    """Overrides what is fitted for the body of one joint. A joint that has no body gets one."""

    joint: str
    leave_out: bool = False
    #: The ends of its capsule, in the joint's space.
    from_: tuple[float, float, float] | None = None
    to: tuple[float, float, float] | None = None
    radius: float | None = None
    mass: float | None = None
    #: The min and the max radians of each angle.
    twist: tuple[float, float] | None = None
    bend: tuple[float, float] | None = None
    side: tuple[float, float] | None = None


@dataclass
class Ragdoll:
    """Gives an actor a ragdoll. docs/ragdoll.md has the defaults."""

    mass: float | None = None
    bodies: Sequence[BodyOptions] | None = None
    #: The moves that it gets up with.
    get_up: Sequence[str] | None = None
    gravity: float | None = None
    friction: float | None = None
    fade: float | None = None
    strength: float | None = None


class RagdollBody(NamedTuple):
    """A capsule in the space of a joint, and the limits of its twist, bend and side swing from its parent."""

    joint: int
    parent: int
    from_: NDArray[np.float64]
    to: NDArray[np.float64]
    radius: float
    mass: float
    inertia: float
    #: Where its joint is in its parent's space, and the axes of its limits in its own space and in that.
    anchor: NDArray[np.float64]
    frame: NDArray[np.float64]
    parent_frame: NDArray[np.float64]
    min_angles: NDArray[np.float64]
    max_angles: NDArray[np.float64]
