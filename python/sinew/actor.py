"""Actors: characters that play and blend their clips, with IK, props and hit volumes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._declarations import enums
from ._native import Floats
from .character import Character
from .colliders import World, solids_of
from .description import Attachment, Constraint, DetailLevel, DirectClip, Layer, Move, RootMotion, StateChange, Transition, Volume
from .picture import Picture, draw
from .ragdoll import Ragdoll, RagdollBody

#: Takes a point of the world, and returns the height of the ground there.
Ground = Callable[[NDArray[np.float64]], float]
#: Takes [points, 3], and returns the height of the ground at each. For many actors it is far quicker.
Grounds = Callable[[NDArray[np.float64]], ArrayLike]


def _stepping(ground: Ground | None, grounds: Grounds | None = None) -> dict[str, Any] | None:
    if ground is None and grounds is None:
        return None

    def answer(point: int, height: int, _normal: int) -> int:
        assert ground is not None
        native.at("double", height).value = ground(native.xyz(native.at("SinewPoint", point)))
        return 0

    def answer_all(start: int, count: int) -> int:
        assert grounds is not None
        # A SinewGroundProbe is seven words: the actor, the point, the height, and the normal's two.
        words = native.doubles(start, count, 7)
        words[:, 4] = grounds(words[:, 1:4].copy())
        return 0

    return {"ground": ground and answer, "grounds": grounds and answer_all}


class Puppet:
    """What actors and walkers have in common. Moves, values and constraints go by their names."""

    def __init__(self, character: native.Handle, description: native.Handle, actor: native.Part) -> None:
        self._character, self._description, self._actor = character, description, actor
        self._joints: int = native.call("character_joint_count", character)
        self._signs: dict[str, Floats] = {}

    def _keep_sign(self, name: str, rotations: Floats) -> Floats:
        """Of each rotation's two quaternions, returns the one that is nearer to what was last read."""
        dots = (rotations * self._signs.get(name, rotations)).sum(-1, keepdims=True)
        self._signs[name] = np.where(dots < 0, -rotations, rotations)
        return self._signs[name].copy()

    def queue(self, move: str, time: float = 0) -> bool:
        """Asks for an action, to start `time` seconds into its clip. Returns False if the queue is full."""
        return native.accepted("actor_queue", self._actor, native.find(self._description, "moves", move), time)

    def cancel(self, layer: str = "", seconds: float = 0.25) -> None:
        """Empties the queue of the whole body or of a layer, and goes back to its base."""
        native.call("actor_cancel", self._actor, native.find(self._description, "layers", layer), seconds)

    def set_value(self, name: str, number: float) -> None:
        native.call("actor_set_value", self._actor, native.find(self._description, "values", name), number)

    def set_expression(self, name: str, weight: float) -> None:
        """Sets an expression of a VRM avatar, from 0 to 1."""
        native.call("actor_set_expression", self._actor, native.find(self._description, "expressions", name), weight)

    def set_target(self, constraint: str, position: ArrayLike | None, rotation: ArrayLike | None = None) -> None:
        """Gives a constraint its target in the world, or with None takes that away."""
        target = None if position is None else native.placement(position, rotation)
        native.call("actor_set_target", self._actor, native.find(self._description, "constraints", constraint), target)

    def set_weight(self, constraint: str, weight: float) -> None:
        native.call("actor_set_weight", self._actor, native.find(self._description, "constraints", constraint), weight)

    def collapse(self, velocity: ArrayLike = (0, 0, 0)) -> None:
        """Makes its ragdoll go limp, with the momentum that it has and this much more velocity."""
        native.call("actor_collapse", self._actor, native.vector(velocity, "velocity"))

    def hit(self, point: ArrayLike, velocity: ArrayLike) -> None:
        """Gives the ragdoll's body that is nearest to a point a velocity. On its feet, that part gives way and comes back."""
        native.call("actor_hit", self._actor, native.vector(point, "point"), native.vector(velocity, "velocity"))

    def get_up(self) -> None:
        native.call("actor_get_up", self._actor)

    def set_strength(self, strength: float) -> None:
        """Sets the share of its strength with which the ragdoll follows its animation while it is down."""
        native.call("actor_set_strength", self._actor, strength)

    @property
    def ragdoll_phase(self) -> str:
        """It is "off", "flinching", "falling", "resting", "gathering" or "rising"."""
        return list(enums["SinewRagdollPhase"])[int(native.ask("actor_ragdoll", self._actor).phase)].removeprefix("ragdoll_")

    @property
    def ragdoll_event(self) -> str | None:
        """It is "came_to_rest" or "stood_up", if that happened in the last step."""
        status = native.ask("actor_ragdoll", self._actor)
        return "came_to_rest" if status.came_to_rest else "stood_up" if status.stood_up else None

    @property
    def ragdoll_bodies(self) -> list[RagdollBody]:
        """Its ragdoll as plain data, for a physics engine."""
        count = native.call("description_ragdoll_count", self._description)
        xyz = native.xyz
        return [
            RagdollBody(
                b.joint, b.parent, xyz(getattr(b, "from")), xyz(b.to), b.radius, b.mass, b.inertia, xyz(b.anchor),
                np.array(b.frame, float), np.array(b.parent_frame, float), xyz(b.min_angles), xyz(b.max_angles),
            )
            for b in (native.ask("description_ragdoll_body", self._description, index) for index in range(count))
        ]

    @property
    def level(self) -> int:
        """Its level of detail, from 0 for the whole actor."""
        return int(native.call("actor_level", self._actor))

    @level.setter
    def level(self, level: int) -> None:
        native.call("actor_set_level", self._actor, level)

    @property
    def posed(self) -> bool:
        """Whether the last step gave it a new pose."""
        return bool(native.call("actor_posed", self._actor))

    @property
    def position(self) -> NDArray[np.float64]:
        """[3]: where its model space's origin is in the world."""
        return native.xyz(native.ask("actor_placement", self._actor).position)

    @property
    def rotation(self) -> Floats:
        """[4]: how its model space is turned in the world."""
        return self._keep_sign("placement", np.array(native.ask("actor_placement", self._actor).rotation, np.float32))

    @property
    def matrices(self) -> Floats:
        """[joints, 3, 4]: the top three rows of each joint's matrix in the world."""
        return native.fill("actor_joints", self._actor, count=self._joints, item=(3, 4))

    @property
    def positions(self) -> Floats:
        """[joints, 3], in the world."""
        return self.matrices[..., 3]

    @property
    def local_rotations(self) -> Floats:
        """[joints, 4], in each parent's space."""
        return self._keep_sign("local", native.fill("actor_local_pose", self._actor, count=self._joints, item=(10,))[:, 3:7])

    @property
    def events(self) -> list[str]:
        """The names of the events that the last step passed."""
        return list(native.listed("actor_event", self._actor))

    def curve(self, name: str) -> float:
        """Returns a curve or a window of the moves that play."""
        return float(native.ask("actor_curve", self._actor, native.find(self._description, "curves", name)))

    @property
    def playing(self) -> str | None:
        """The move that the whole body plays."""
        move = native.ask("actor_status", self._actor, 0).playing
        return None if move < 0 else str(native.call("description_move_name", self._description, move))

    def vertices(self, mesh: int = 0) -> Floats:
        """Returns [vertices, 3]: one of the character's meshes, skinned and in model space."""
        count = native.ask("character_mesh", self._character, mesh).vertex_count
        positions, normals = np.empty((count, 3), np.float32), np.empty((count, 3), np.float32)
        native.call("actor_skin", self._actor, mesh, positions, normals, count)
        return positions

    def attachment(self, name: str) -> Floats:
        """Returns [3, 4]: the top three rows of an attachment's matrix in the world."""
        return np.array(native.ask("actor_attachment", self._actor, native.find(self._description, "attachments", name)).rows, np.float32)

    def contact(self, volume: str, other: Puppet, other_volume: str) -> NDArray[np.float64] | None:
        """Returns where two hit volumes first touched in the last step, if they did."""
        ours, theirs = native.find(self._description, "volumes", volume), native.find(other._description, "volumes", other_volume)
        found = native.ask("actor_contact", self._actor, ours, other._actor, theirs)
        return native.xyz(found.point) if found.touches else None

    def picture(self, size: tuple[int, int] = (640, 480), azimuth: float | None = None) -> Picture:
        """Draws it in its present pose."""
        return Picture(draw("draw_actor", self._actor, size=size, azimuth=azimuth)[0])


class Actors(native.Closeable):
    """Many actors of one description, which are stepped and read together. Index it to direct one.

    `base` is the move that loops while there is no action. Every clip is a move already. With `root_motion`
    False, they play in place.
    """

    def __init__(
        self,
        character: Character,
        count: int,
        base: str | None = None,
        *,
        values: Mapping[str, float] | None = None,
        moves: Sequence[Move] | None = None,
        layers: Sequence[Layer] | None = None,
        changes: Sequence[StateChange] | None = None,
        constraints: Sequence[Constraint] | None = None,
        attachments: Sequence[Attachment] | None = None,
        volumes: Sequence[Volume] | None = None,
        levels: Sequence[DetailLevel] | None = None,
        root_motion: RootMotion | bool = True,
        blend_frames: float | None = None,
        ragdoll: Ragdoll | None = None,
        direct: Sequence[DirectClip] | None = None,
    ) -> None:
        options = {
            "base": base, "values": values, "moves": moves, "layers": layers, "changes": changes, "constraints": constraints,
            "attachments": attachments, "volumes": volumes, "levels": levels, "blend_frames": blend_frames, "ragdoll": ragdoll,
            "direct": direct,
            "apply_root_motion" if isinstance(root_motion, bool) else "root_motion": root_motion,
        }
        self._start(character._compiled, native.make("description", "description_create", character._compiled, options), count)

    def _start(self, character: native.Handle, description: native.Handle, count: int) -> Actors:
        self._character, self._description, self._count = character, description, count
        self._joint_count: int = native.call("character_joint_count", character)
        self._handle = native.make("actors", "actors_create", description, count)
        return self

    def __copy__(self) -> Actors:
        twins = Actors.__new__(Actors)._start(self._character, self._description, self._count)
        for index in range(self._count):
            twins[index].restore(self[index].save())
        return twins

    def __deepcopy__(self, _memo: object) -> Actors:
        return self.__copy__()

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Actor:
        return Actor.__new__(Actor)._join(self, range(self._count)[index])

    def step(self, seconds: float, ground: Ground | None = None, *, grounds: Grounds | None = None, world: World | None = None) -> None:
        """Steps them all. `ground`, `grounds` or a `Walker`'s kind of `world` is for ragdolls, and constraints of the kind "feet"."""
        if world is None:
            native.call("actors_step", self._handle, seconds, _stepping(ground, grounds))
        else:
            native.call("actors_step_among", self._handle, seconds, solids_of(world), _stepping(ground, grounds))

    def choose_levels(self, viewer: ArrayLike, budget: float | None = None, importance: ArrayLike | None = None) -> None:
        """Sets each one's level of detail by its distance from `viewer`.

        With a `budget`, the work of that many whole actors is spent on those that look largest. `importance` has a number for
        each actor, and one of 2 counts as half as far away.
        """
        weights = None if importance is None else native.floats(importance, "importance", (self._count,))
        choice = {"viewer": native.vector(viewer, "viewer"), "budget": budget, "importance": weights}
        native.call("actors_choose_levels", self._handle, choice)

    @property
    def positions(self) -> Floats:
        """[actors, joints, 3], in the world."""
        joints = self._joint_count
        return native.fill("actors_joints", self._handle, count=self._count * joints, item=(3, 4))[..., 3].reshape(-1, joints, 3)


class Actor(Puppet, native.Closeable):
    """One character in motion. It takes the keyword options of `Actors`."""

    def __init__(self, character: Character, base: str | None = None, **options: Any) -> None:
        self._join(Actors(character, 1, base, **options), 0)

    def _join(self, actors: Actors, index: int) -> Actor:
        self._handle = actors._handle
        super().__init__(actors._character, actors._description, native.Part(self._handle, native.call("actors_at", self._handle, index)))
        return self

    def __copy__(self) -> Actor:
        twin = Actors.__new__(Actors)._start(self._character, self._description, 1)[0]
        twin.restore(self.save())
        twin._signs = dict(self._signs)
        return twin

    def __deepcopy__(self, _memo: object) -> Actor:
        return self.__copy__()

    def step(self, seconds: float, ground: Ground | None = None, *, world: World | None = None) -> None:
        """Plays on, moves by the root motion, and solves the ragdoll and the constraints."""
        if world is None:
            native.call("actor_step", self._actor, seconds, _stepping(ground))
        else:
            native.call("actor_step_among", self._actor, seconds, solids_of(world), _stepping(ground))

    def play(self, move: str, seconds: float = 0.25, transition: Transition = "cross_fade", time: float | None = None) -> None:
        """Changes the base over `seconds`, with the feet in step or else at `time` seconds into its clip."""
        native.call("actor_play", self._actor, native.find(self._description, "moves", move), -1 if time is None else time, seconds, transition)

    def set_direct(self, clip: int, time: float, weight: float, rate: float = 1) -> None:
        """Sets one clip of the direct blend, by its index. Nothing smooths a change, unless you call `inertialize` too."""
        native.call("actor_set_direct", self._actor, clip, time, rate, weight)

    def inertialize(self, seconds: float = 0.2) -> None:
        native.call("actor_inertialize", self._actor, seconds)

    def place(self, position: ArrayLike, rotation: ArrayLike | None = None, teleport: bool = False) -> None:
        """Moves it as if it had travelled there, or with `teleport` as if it had always been there."""
        native.call("actor_place", self._actor, native.placement(position, rotation), teleport)

    def save(self) -> bytes:
        """Returns all of its state, for `restore`."""
        return native.snapshot("actor_save", self._actor)

    def restore(self, snapshot: bytes) -> None:
        native.call("actor_restore", self._actor, bytes(snapshot), len(snapshot))
