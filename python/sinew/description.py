"""What an actor is made of. A field that is None has the default that docs/animator.md or docs/attachments.md gives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Vector = Sequence[float]
Transition = Literal["cross_fade", "inertial", "cut"]


@dataclass
class RootMotion:
    """Which parts of a clip move the whole character. The others stay in the pose."""

    horizontal: bool | None = None
    vertical: bool | None = None
    turn: bool | None = None
    recentre: bool | None = None
    smooth: bool | None = None
    joint: str | None = None


@dataclass
class BlendPoint:
    """A clip of a move, and the values at which it plays alone."""

    clip: str
    x: float = 0
    y: float = 0
    mirror: bool = False


@dataclass
class Curve:
    """A named number that follows a clip. Each key is its seconds into the clip, and the value there."""

    name: str
    keys: Sequence[tuple[float, float]]


@dataclass
class Move:
    """Something to play, as a base or as an action: a clip, or a blend space of several."""

    name: str
    #: Defaults to the one clip that has the move's name.
    clips: Sequence[BlendPoint] | None = None
    #: The names of the values that give the blend space's X and Y.
    by_x: str | None = None
    by_y: str | None = None
    half_life: float | None = None
    layer: str | None = None
    speed: float | None = None
    #: Names, with their seconds into the clip.
    events: Mapping[str, float] | Sequence[tuple[str, float]] | None = None
    #: Plays the clip once, with its root motion left in the pose.
    as_authored: bool = False
    loop: bool | None = None
    close_loop: bool | None = None
    #: In frames of its clip, as an action.
    blend_in: float | None = None
    blend_out: float | None = None
    transition: Transition = "cross_fade"
    priority: int = 0
    #: The seconds of its clip during which a waiting action cuts in.
    cancel: tuple[float, float] | None = None
    expires: float | None = None
    hold: bool = False
    root_motion: RootMotion | None = None
    #: Names, with the seconds of the clip in which `curve` gives 1 for them.
    windows: Mapping[str, tuple[float, float]] | None = None
    curves: Sequence[Curve] | None = None
    cancels_layers: bool = False
    #: For a walker: it keeps the velocity that it had, and its input turns it at so many radians a second.
    keep_velocity: bool = False
    steer: float | None = None


@dataclass
class Layer:
    """Plays moves of its own over the pose that the layers before it made."""

    name: str
    #: Joints, each with all that is under it, and their shares from 0 to 1.
    mask: Mapping[str, float] | None = None
    morphs: bool = False
    additive: bool = False
    reference: str | None = None
    base: str | None = None
    #: The name of the value that fades it.
    weight: str | None = None
    half_life: float | None = None
    model_space: bool = False


@dataclass
class Condition:
    """Compares one of the actor's values with a threshold."""

    value: str
    test: Literal["above", "below", "equal", "unequal"] = "above"
    threshold: float = 0


@dataclass
class StateChange:
    """A transition of the state machine, whose states are the bases of a layer."""

    to: str
    from_: str | None = None
    when: Sequence[Condition] | None = None
    at_end: bool = False
    seconds: float | None = None
    transition: Transition = "cross_fade"


@dataclass
class Constraint:
    """IK or springs. Each kind reads only its own fields, as `SinewConstraint` in the C API does."""

    name: str
    kind: Literal["two_bone", "hold", "look_at", "chain", "copy", "feet", "spring_bones", "gaze", "aim"]
    #: Names or roles, from the top down. A humanoid needs none for "look_at", "aim" and "feet".
    joints: Sequence[str] | None = None
    weight: float | None = None
    #: The name of an attachment to take as the target. Otherwise call `Actor.set_target`.
    target: str | None = None
    softness: float | None = None
    with_: str | None = None
    twist_joints: Sequence[str] | None = None
    max_bend: float | None = None
    max_twist: float | None = None
    forearm_share: float | None = None
    forward: Vector | None = None
    max_turn: float | None = None
    #: Each is a hinge, and the min and max angle about it.
    limits: Sequence[tuple[Vector, float, float]] | None = None
    iterations: int | None = None
    position: bool | None = None
    rotation: bool | None = None
    leg_length: int | None = None
    lock: bool | None = None
    frequency: float | None = None
    damping: float | None = None
    gravity: Vector | None = None
    radius: float | None = None
    #: Each is a joint, the two ends of a capsule in its space, and a radius.
    colliders: Sequence[tuple[str, Vector, Vector, float]] | None = None
    muzzle: Vector | None = None
    #: The name of a curve that multiplies the weight.
    curve: str | None = None


@dataclass
class Attachment:
    """A place for a prop, on a joint."""

    name: str
    joint: str
    translation: Vector | None = None
    rotation: Vector | None = None
    before_constraints: bool = False
    #: Keeps it the same at every level of detail.
    exact: bool = False


@dataclass
class Volume:
    """A sphere on a joint or, with `to_joint`, a capsule between two, for testing hits."""

    name: str
    joint: str
    radius: float
    offset: Vector | None = None
    to_joint: str | None = None
    to_offset: Vector | None = None
    #: The action, and the seconds of it, during which alone it counts.
    during: str | None = None
    window: tuple[float, float] | None = None


@dataclass
class DetailLevel:
    """A cheaper way to pose an actor. Each level also leaves out all that the ones before it do."""

    #: `Actors.choose_levels` uses it from so many metres on.
    distance: float
    #: The actor gets a new pose once in so many steps.
    period: int = 1
    #: Freezes each joint that moves less than this many metres of the skin.
    min_reach: float = 0
    without_layers: bool = False
    without_feet: bool = False
    without_look: bool = False
    without_ik: bool = False
    without_springs: bool = False
    without_expressions: bool = False


@dataclass
class DirectClip:
    """A clip whose time and weight you set at each step, with `set_direct`."""

    clip: str
    loop: bool | None = None
    cross_fade: bool = False
    root_motion: RootMotion | None = None
