"""Scene files, run a tick at a time."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native as native
from ._native import Floats
from .picture import Picture, draw


class GroundContact(NamedTuple):
    """The ground under a footstep or a landing. `surface` is the name of the solid's material."""

    foot: int | None
    point: NDArray[np.float64]
    normal: NDArray[np.float64]
    surface: str
    speed: float


class _Named(NamedTuple):
    name: str
    node: str
    other: str


class Event(_Named):
    """Something that happened in a scene. `other` is the node whose hit volume was met, or that was stepped on."""

    ground: GroundContact | None = None


class Scene(native.Closeable):
    """A running scene: a .toml file, its folder, or a built-in name such as "arena".

    Each override is as `--set` takes it, such as "nodes.ball.translate.y=5".
    """

    def __init__(self, scene: str | os.PathLike[str], seed: int = 0, overrides: Sequence[str] = ()) -> None:
        changes = native.as_list(overrides)
        self._handle = native.make("world", "world_load_with", scene, seed, changes, len(changes))
        self._warned = 0
        self._warn()

    def _warn(self) -> None:
        if new := list(native.listed("world_warning", self._handle, first=self._warned)):
            self._warned += len(new)
            native.warn(new)

    def step(self, ticks: int = 1) -> list[Event]:
        """Runs some ticks, and returns what happened in them."""
        events = []
        for _ in range(ticks):
            native.call("world_step", self._handle)
            for index in range(native.call("world_event_count", self._handle)):
                one = native.ask("world_event", self._handle, index)
                events.append(Event(*map(native.text_of, (one.name, one.node, one.other))))
                if (own := native.ask("world_event_ground", self._handle, index)).surface is not None:
                    place = native.xyz(own.point), native.xyz(own.normal)
                    events[-1].ground = GroundContact(own.foot if own.foot >= 0 else None, *place, native.text_of(own.surface), own.speed)
        self._warn()
        return events

    def key(self, name: str, down: bool = True) -> None:
        """Presses or releases a key at the next tick."""
        native.call("world_key", self._handle, name, down)

    def axis(self, name: str, value: float) -> None:
        """Moves a stick or the mouse at the next tick."""
        native.call("world_axis", self._handle, name, value)

    def set_value(self, name: str, number: float) -> None:
        native.call("world_set_value", self._handle, native.ask("world_find_value", self._handle, name), number)

    @property
    def values(self) -> dict[str, float]:
        names = native.listed("world_value_name", self._handle)
        return {name: native.call("world_value", self._handle, index) for index, name in enumerate(names)}

    @property
    def time(self) -> float:
        return float(native.call("world_tick", self._handle) / native.call("world_tick_rate", self._handle))

    @property
    def checksum(self) -> str:
        """A hash of all its state, as `sinew simulate` prints it."""
        return f"{native.call('world_checksum', self._handle):016x}"

    def matrix(self, name: str) -> Floats:
        """Returns [3, 4]: the top three rows of the matrix of a node, or of a "NODE/JOINT", in the world."""
        place = native.ask("world_find_place", self._handle, name)
        return np.array(native.ask("world_matrix", self._handle, place).rows, np.float32)

    def position(self, name: str) -> Floats:
        """Returns [3]: where a node or a joint is in the world."""
        return self.matrix(name)[:, 3]

    def picture(self, size: tuple[int, int] = (960, 540)) -> Picture:
        """Draws it as its camera sees it."""
        return Picture(draw("draw_world", self._handle, size=size)[0])

    def save(self) -> bytes:
        """Returns all of its state, for `restore`."""
        return native.snapshot("world_save", self._handle)

    def restore(self, snapshot: bytes) -> None:
        native.call("world_restore", self._handle, bytes(snapshot), len(snapshot))
