"""What is solid for a walker: shapes, bodies that move, or your own raycast."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native

#: Takes a start and an offset. For a hit, it returns the share of the offset at which that is, and the normal there.
Ray = Callable[[NDArray[np.float64], NDArray[np.float64]], Optional[tuple[float, ArrayLike]]]


@dataclass
class Shape:
    """One static collider. Make it with one of the static methods."""

    _fields: dict[str, Any]

    @staticmethod
    def plane(height: float = 0) -> Shape:
        """An endless floor."""
        return Shape({"kind": "plane", "placement": native.placement([0, height, 0])})

    @staticmethod
    def box(size: Sequence[float], centre: ArrayLike, rotation: ArrayLike | None = None) -> Shape:
        return Shape({"kind": "box", "sides": size, "placement": native.placement(centre, rotation)})

    @staticmethod
    def sphere(radius: float, centre: ArrayLike) -> Shape:
        return Shape({"kind": "sphere", "radius": radius, "placement": native.placement(centre)})

    @staticmethod
    def mesh(positions: ArrayLike, triangles: ArrayLike) -> Shape:
        """It takes [vertices, 3], and [triangles, 3] indices of those."""
        native.floats(triangles, "triangles", (-1, 3))
        indices = np.ascontiguousarray(triangles, np.uint32).ravel()
        return Shape({"kind": "triangles", "positions": native.floats(positions, "positions", (-1, 3)), "indices": indices})

    def with_surface(self, surface: int) -> Shape:
        """Returns it with a number that footsteps on it report."""
        return Shape({**self._fields, "surface": surface})


class Body:
    """Shapes that move and turn as one, such as a lift. Place it, and then step the walkers."""

    def __init__(self, shapes: Sequence[Shape], position: ArrayLike = (0, 0, 0), rotation: ArrayLike | None = None) -> None:
        self._own = Colliders(shapes)
        self._fields: dict[str, Any] = {"colliders": self._own._handle}
        self.place(position, rotation)

    def place(self, position: ArrayLike, rotation: ArrayLike | None = None) -> None:
        self._fields["placement"] = native.placement(position, rotation)

    def __reduce__(self) -> tuple[Any, ...]:
        return Body, (self._own._shapes, *self._fields["placement"].values())


class Colliders(native.Closeable):
    """A level for walkers to walk in. Its shapes are body 0, and its moving bodies are numbered from 1."""

    def __init__(self, shapes: Sequence[Shape], bodies: Sequence[Body] = ()) -> None:
        self._shapes, self._bodies = list(shapes), list(bodies)
        self._handle = native.make("colliders", "colliders_create", [shape._fields for shape in shapes], len(shapes))

    def __reduce__(self) -> tuple[Any, ...]:
        return Colliders, (self._shapes, self._bodies)


World = Union[Colliders, Ray]


@functools.cache
def _floor() -> Colliders:
    return Colliders([Shape.plane()])


def solids_of(world: World | None) -> dict[str, Any]:
    """Returns the fields of a `SinewSolids`. None is a floor."""
    world = _floor() if world is None else world
    if isinstance(world, Colliders):
        return {"colliders": world._handle, "bodies": [body._fields for body in world._bodies] or None}
    ray = world

    def answer(start: int, offset: int, hit: int) -> int:
        origin, way = native.xyz(native.at("SinewPoint", start)), native.xyz(native.at("SinewVec3", offset))
        found = ray(origin, way)
        if found is None:
            return 0
        out = native.at("SinewHit", hit)
        out.fraction, out.point, out.normal = found[0], tuple(origin + found[0] * way), tuple(native.floats(found[1], "the normal", (3,)))
        return 1

    return {"ray": answer}
