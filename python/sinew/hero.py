"""What a game's walker is told and reports: stances, warp targets, ledges and events. And props."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._declarations import types
from ._native import Floats
from .actor import Puppet


@dataclass
class Stance:
    """Another way to stand and go, such as a crouch or a limp."""

    name: str
    #: Its idle, gaits and transitions, in any order.
    clips: Sequence[str] | None = None
    height: float | None = None
    radius: float | None = None
    #: Numbers of docs/locomotion.md, such as {"max_speed": 1}.
    handling: Mapping[str, float] | None = None


@dataclass
class WarpTarget:
    """Where a walker, or one of its joints, is to be at a moment of an action."""

    position: Sequence[float]
    joint: str | None = None
    facing: Sequence[float] | None = None
    #: Seconds of the clip: when it is there, and when its path is bent. By default the clip's contacts say.
    time: float | None = None
    window: tuple[float, float] | None = None


class Ledge(NamedTuple):
    """A fence, a wall or a platform ahead of a walker. `drop` is from its top to the ground beyond."""

    edge: NDArray[np.float64]
    normal: NDArray[np.float64]
    height: float
    depth: float
    room_on_top: float
    drop: float | None
    room_beyond: float
    body: int
    #: The vault or the step up that suits it.
    move: str | None


class WalkerEvent(NamedTuple):
    """A "footstep", a "landing", an "arrival" or a "warp_failure", with the ground where it happened."""

    kind: str
    foot: int
    point: NDArray[np.float64]
    normal: NDArray[np.float64]
    body: int
    surface: int
    #: Metres a second: downward for a landing, and otherwise over the ground.
    speed: float


class Prop:
    """Something that changes its parent in play, with a fade. Call `follow` or `rest` after each step."""

    def __init__(self) -> None:
        self._state = bytes(types["SinewProp"]())
        self.position: NDArray[np.float64] = np.zeros(3)
        self.rotation: Floats = np.array([0, 0, 0, 1], np.float32)

    def reparent(self, fade: float = 0.25) -> None:
        """Says that its next parent is another, which it is to reach after so many seconds."""
        state = types["SinewProp"].from_buffer_copy(self._state)
        native.call("prop_reparent", state, fade)
        self._state = bytes(state)

    def follow(self, actor: Puppet, attachment: str, seconds: float) -> None:
        """Its parent is one of an actor's attachments."""
        self._move("prop_follow_attachment", actor._actor, native.find(actor._description, "attachments", attachment), seconds)

    def rest(self, position: ArrayLike, rotation: ArrayLike | None, seconds: float) -> None:
        """Its parent is a place in the world."""
        self._move("prop_follow", native.placement(position, rotation), seconds)

    def _move(self, name: str, *arguments: object) -> None:
        state = types["SinewProp"].from_buffer_copy(self._state)
        placement = native.ask(name, state, *arguments)
        self._state, self.position, self.rotation = bytes(state), native.xyz(placement.position), np.array(placement.rotation, np.float32)
