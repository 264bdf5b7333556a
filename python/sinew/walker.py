"""Locomotion: a character that walks, runs and jumps with its feet planted."""

from __future__ import annotations

import functools
import itertools
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from .actor import Puppet
from .character import Character
from .matching import MatchedFrame, TakeRange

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


class Colliders(native.Closeable):
    """A level for walkers to walk in."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = list(shapes)
        self._handle = native.make("colliders", "colliders_create", [shape._fields for shape in shapes], len(shapes))

    def __reduce__(self) -> tuple[Any, ...]:
        return Colliders, (self._shapes,)


@functools.cache
def _floor() -> Colliders:
    return Colliders([Shape.plane()])


def _solids(world: Colliders | Ray) -> dict[str, Any]:
    if isinstance(world, Colliders):
        return {"colliders": world._handle}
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


class Walker(Puppet, native.Closeable):
    """A character that goes where it is told to. Its clips are sorted into roles, and it borrows those that it lacks.

    `world` is colliders, or your own raycast, and by default a floor. `options` are the roles and the numbers of
    docs/locomotion.md, such as `idle="Breathing"` or `jump_height=1`, and `actor`: a dict of the options of `Actors`.
    """

    def __init__(self, character: Character, world: Colliders | Ray | None = None, position: ArrayLike = (0, 0, 0), **options: Any) -> None:
        key = pickle.dumps(options)
        if key not in character._walking:
            character._walking[key] = native.make("description", "description_create_walking", character._compiled, options)
        self._start(character._compiled, character._walking[key], _solids(_floor() if world is None else world), position)

    def _start(self, character: native.Handle, description: native.Handle, world: dict[str, Any], position: ArrayLike) -> Walker:
        self._world = world
        self._handle = native.make("walker", "walker_create", description, native.placement(position))
        super().__init__(character, description, native.Part(self._handle, native.call("walker_actor", self._handle)))
        return self

    def __copy__(self) -> Walker:
        twin = Walker.__new__(Walker)._start(self._character, self._description, self._world, (0, 0, 0))
        twin.restore(self.save())
        twin._signs = dict(self._signs)
        return twin

    def __deepcopy__(self, _memo: object) -> Walker:
        return self.__copy__()

    def step(self, seconds: float, velocity: ArrayLike = (0, 0, 0), facing: ArrayLike = (0, 0, 0), jump: bool = False) -> None:
        """`velocity` is wanted, in the world. With a zero `facing` it faces the way that it goes. Each press of `jump` jumps once."""
        wanted = (native.floats(velocity, "velocity", (3,)).tolist(), native.floats(facing, "facing", (3,)).tolist(), jump)
        native.call("walkers_step", [self._handle], wanted, 1, self._world, seconds)

    def queue_to(self, move: str, target: ArrayLike, time: float = 0) -> bool:
        """Queues an action, and bends its root motion to be at `target` after `time` seconds of its clip, or at its end."""
        point = tuple(native.placement(target)["position"])
        return bool(native.ask("walker_queue_to", self._handle, self._find("moves", move), point, (0, 0, 0), time) != 2)

    def teleport(self, position: ArrayLike, rotation: ArrayLike | None = None) -> None:
        native.call("walker_teleport", self._handle, native.placement(position, rotation))

    @property
    def planted(self) -> tuple[bool, ...]:
        """Whether each foot is planted: for a biped the left, and the right."""
        legs = range(native.call("description_leg_count", self._description))
        return tuple(bool(native.ask("walker_foot", self._handle, leg).planted) for leg in legs)

    @property
    def speeds(self) -> tuple[float, float]:
        """The metres a second that suit its clips, for a walk and for a run."""
        return native.call("description_walk_speed", self._description), native.call("description_run_speed", self._description)

    @property
    def ranges(self) -> list[TakeRange]:
        """What motion matching uses of each take, and why not the rest. It is empty if the walker plays gaits."""
        count = native.call("description_range_count", self._description)
        found = (native.ask("description_range", self._description, index) for index in range(count))
        text = native.text_of
        return [TakeRange(text(one.clip), one.start, one.end, text(one.why), text(one.tag), one.favour) for one in found]

    @property
    def missing(self) -> list[str]:
        """What the takes have little or none of, as advice on what to record next."""
        return list(itertools.takewhile(bool, (native.call("description_missing", self._description, i) for i in itertools.count())))

    @property
    def matched(self) -> MatchedFrame | None:
        """The frame that plays, if matching has chosen it."""
        paths = np.zeros((2, 4, 3))
        frame = native.ask("walker_matched", self._handle, paths)
        return MatchedFrame(native.text_of(frame.clip), frame.time, bool(frame.mirrored), *paths) if frame.clip else None

    def prefer(self, tag: str | None) -> None:
        """Makes matching prefer the ranges that have a tag, or with None those that have none."""
        native.call("walker_prefer", self._handle, tag or "")

    @property
    def roles(self) -> list[tuple[str, str]]:
        """Each role, with the clip that has it."""
        found = [native.ask("description_role", self._description, r) for r in range(native.call("description_role_count", self._description))]
        return [(native.text_of(one.role), native.text_of(one.clip)) for one in found]

    def save(self) -> bytes:
        """Returns all of its state, for `restore`."""
        return native.snapshot("walker_save", self._handle)

    def restore(self, snapshot: bytes) -> None:
        native.call("walker_restore", self._handle, bytes(snapshot), len(snapshot))


class Grounding(native.Closeable):
    """Puts the feet of an actor that you move on a world, as a walker's are. `world` is as for a `Walker`."""

    def __init__(self, character: Character, world: Colliders | Ray | None = None) -> None:
        self._world = _solids(_floor() if world is None else world)
        self._handle = native.make("grounding", "grounding_create", character._compiled)

    def solve(self, actor: Puppet, seconds: float) -> None:
        """Corrects the actor's pose. Call it after each of its steps."""
        native.call("grounding_solve", self._handle, actor._actor, self._world, seconds)

    def save(self) -> bytes:
        """Returns all of its state, for `restore`."""
        return native.snapshot("grounding_save", self._handle)

    def restore(self, snapshot: bytes) -> None:
        native.call("grounding_restore", self._handle, bytes(snapshot), len(snapshot))
