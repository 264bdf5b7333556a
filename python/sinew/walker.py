"""Locomotion: a character that walks, runs and jumps with its feet planted."""

from __future__ import annotations

import itertools
import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._declarations import enums
from .actor import Puppet
from .character import Character
from .colliders import World, solids_of
from .hero import Ledge, WalkerEvent, WarpTarget
from .matching import MatchedFrame, TakeRange


def keep_apart(walkers: Sequence[Walker], seconds: float) -> None:
    """Keeps walkers from passing through one another in their next step of so many seconds."""
    native.call("walkers_keep_apart", [walker._handle for walker in walkers], len(walkers), seconds)


class Walker(Puppet, native.Closeable):
    """A character that goes where it is told to. Its clips are sorted into roles, and it borrows those that it lacks.

    `world` is colliders, or your own raycast, and by default a floor. `options` are the roles and the numbers of
    docs/locomotion.md, such as `idle="Breathing"` or `jump_height=1`, and `actor`: a dict of the options of `Actors`.
    """

    def __init__(self, character: Character, world: World | None = None, position: ArrayLike = (0, 0, 0), **options: Any) -> None:
        key = pickle.dumps(options)
        if key not in character._walking:
            character._walking[key] = native.make("description", "description_create_walking", character._compiled, options)
        self._start(character._compiled, character._walking[key], solids_of(world), position)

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
        wanted = (native.vector(velocity, "velocity"), native.vector(facing, "facing"), jump)
        native.call("walkers_step", [self._handle], wanted, 1, self._world, seconds)

    def queue_to(self, move: str, target: ArrayLike, time: float = 0) -> bool:
        """Queues an action, and bends its root motion to be at `target` after `time` seconds of its clip, or at its end."""
        point = native.vector(target, "target")
        return native.accepted("walker_queue_to", self._handle, native.find(self._description, "moves", move), point, (0, 0, 0), time)

    def queue_through(self, move: str, targets: Sequence[WarpTarget]) -> bool:
        """Queues an action, and bends it through up to four targets."""
        return native.accepted("walker_queue_through", self._handle, native.find(self._description, "moves", move), list(targets), len(targets))

    def find_ledge(self, direction: ArrayLike = (0, 0, 0)) -> Ledge | None:
        """Looks for a ledge within reach of its vaults and steps up, by default the way that it faces."""
        one = native.ask("walker_find_ledge", self._handle, self._world, native.vector(direction, "direction"))
        if not one.found:
            return None
        move = native.call("description_move_name", self._description, one.move) if one.move >= 0 else None
        lengths = one.height, one.depth, one.room_on_top, one.drop or None, one.room_beyond
        return Ledge(native.xyz(one.edge), native.xyz(one.normal), *lengths, one.body, move)

    def traverse(self, ledge: Ledge | None) -> bool:
        """Goes over or onto a ledge. Returns False if there is none, no move suits it, or the walker is busy."""
        if ledge is None or ledge.move is None:
            return False
        fields = {"found": 1, "edge": ledge.edge.tolist(), "move": native.find(self._description, "moves", ledge.move)}
        return native.accepted("walker_traverse", self._handle, fields)

    @property
    def stance(self) -> str:
        """The stance that it is in. Set it to "stand", "crouch" or one of its own: it rises when there is headroom."""
        return str(native.call("walker_stance", self._handle))

    @stance.setter
    def stance(self, name: str) -> None:
        native.call("walker_set_stance", self._handle, native.find(self._description, "stances", name))

    def set_handling(self, stance: str = "stand", **numbers: float) -> None:
        """Changes numbers of docs/locomotion.md in play, such as `jump_height=1`."""
        native.call("walker_set_handling", self._handle, native.find(self._description, "stances", stance), numbers)

    def push(self, velocity: ArrayLike) -> None:
        """Adds to its velocity, as a blow does."""
        native.call("walker_push", self._handle, native.vector(velocity, "velocity"))

    def correct(self, offset: ArrayLike) -> None:
        """Moves it at once, with no loss of stride."""
        native.call("walker_correct", self._handle, native.vector(offset, "offset"))

    def stop_time(self, seconds: float) -> None:
        """Freezes it for a while, as a hit does."""
        native.call("walker_stop_time", self._handle, seconds)

    def stop_at(self, point: ArrayLike | None, facing: ArrayLike = (0, 0, 0), speed: float = 0) -> None:
        """Walks to a point and stops there, which `happened` reports as an "arrival". None gives that up."""
        place = None if point is None else native.vector(point, "point")
        native.call("walker_stop_at", self._handle, place, native.vector(facing, "facing"), speed)

    @property
    def happened(self) -> list[WalkerEvent]:
        """The footsteps, landings, arrivals and failed warps of the last step. `events` has those of its clips."""
        found = (native.ask("walker_event", self._handle, index) for index in range(native.call("walker_event_count", self._handle)))
        kinds = list(enums["SinewWalkerEventKind"])
        return [WalkerEvent(kinds[e.kind], e.foot, native.xyz(e.point), native.xyz(e.normal), e.body, e.surface, e.speed) for e in found]

    def remote_state(self) -> bytes:
        """Returns the 88 bytes that drive a copy of it on another machine."""
        return bytes(native.ask("walker_remote_state", self._handle))

    def receive(self, state: bytes) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Brings a copy into line. Returns the velocity and the facing to step it with until the next state comes."""
        if len(state) != len(self.remote_state()):
            raise native.SinewError("a remote state has 88 bytes")
        wanted = native.ask("walker_receive", self._handle, bytes(state))
        return native.xyz(wanted.velocity), native.xyz(wanted.facing)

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

    def __init__(self, character: Character, world: World | None = None) -> None:
        self._world = solids_of(world)
        self._handle = native.make("grounding", "grounding_create", character._compiled)

    def solve(self, actor: Puppet, seconds: float) -> None:
        """Corrects the actor's pose. Call it after each of its steps."""
        native.call("grounding_solve", self._handle, actor._actor, self._world, seconds)

    def save(self) -> bytes:
        """Returns all of its state, for `restore`."""
        return native.snapshot("grounding_save", self._handle)

    def restore(self, snapshot: bytes) -> None:
        native.call("grounding_restore", self._handle, bytes(snapshot), len(snapshot))
