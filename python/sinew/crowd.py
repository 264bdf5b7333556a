"""Many characters that keep no pose."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._native import Floats
from .character import Character
from .description import Move, StateChange

_ORDER = np.dtype([("speed", "f4"), ("stride", "f4"), ("turn_rate", "f4"), ("period", "u4")])
_PLACEMENT = np.dtype([("position", "f8", 3), ("rotation", "f4", 4), ("scale", "f4", 3)], align=True)


class Crowd(native.Closeable):
    """Members with their own bases, values, queues and places, but no layers or constraints. docs/crowds.md says more."""

    def __init__(
        self, character: Character, count: int, base: str | None = None, *, values: Mapping[str, float] | None = None,
        moves: Sequence[Move] | None = None, changes: Sequence[StateChange] | None = None,
    ) -> None:
        options = {"base": base, "values": values, "moves": moves, "changes": changes}
        self._description = native.make("description", "description_create", character._compiled, options)
        self._handle = native.make("crowd", "crowd_create", self._description, count)
        self._count, self._palette_size = count, int(native.call("character_palette_size", character._compiled))

    def __len__(self) -> int:
        return self._count

    def queue(self, member: int, move: str) -> bool:
        """Asks a member for an action. Returns False if its queue is full."""
        return native.accepted("crowd_queue", self._handle, member, native.find(self._description, "moves", move))

    def play(self, member: int, move: str, seconds: float = 0.25) -> None:
        native.call("crowd_play", self._handle, member, native.find(self._description, "moves", move), seconds)

    def set_value(self, member: int, name: str, number: float) -> None:
        native.call("crowd_set_value", self._handle, member, native.find(self._description, "values", name), number)

    def place(self, member: int, position: ArrayLike, heading: float = 0) -> None:
        native.call("crowd_place", self._handle, member, native.vector(position, "position"), heading)

    def start(self, member: int, seconds: float) -> None:
        """Restarts a member so far into its base, so that it is out of step with the others."""
        native.call("crowd_start", self._handle, member, seconds)

    def step(self, seconds: float, *, speed: ArrayLike = 1, stride: ArrayLike = 1, turn_rate: ArrayLike = 0, period: ArrayLike = 1) -> Floats:
        """Steps them all, and returns their palettes as [members, matrices, 3, 4]. An option is one number, or one for each."""
        orders = np.empty(self._count, _ORDER)
        orders["speed"], orders["stride"], orders["turn_rate"], orders["period"] = speed, stride, turn_rate, period
        palettes = np.empty((self._count, self._palette_size, 3, 4), np.float32)
        native.call("crowd_step", self._handle, seconds, {"orders": orders, "palettes": palettes, "palette_capacity": palettes.size // 12})
        return palettes

    @property
    def positions(self) -> NDArray[np.float64]:
        """[members, 3]: where each stands."""
        placements = np.empty(self._count, _PLACEMENT)
        native.call("crowd_placements", self._handle, placements, self._count)
        return placements["position"]

    def events(self, member: int) -> list[str]:
        """Returns the events that a member passed in the last step."""
        return list(native.listed("crowd_event", self._handle, member))

    def save(self) -> bytes:
        return native.snapshot("crowd_save", self._handle)

    def restore(self, snapshot: bytes) -> None:
        native.call("crowd_restore", self._handle, snapshot, len(snapshot))
