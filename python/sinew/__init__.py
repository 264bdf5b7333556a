"""Reads, retargets, edits, plays and draws character animation: FBX, glTF, VRM and BVH.

    hero = sinew.load("hero.fbx", clips=["mocap/"])
    positions = hero.sample("Dying", fps=30).positions
    hero.save("hero.glb")

Lengths are metres, times seconds and angles radians. Y is up, and a quaternion is x, y, z, w.
"""

from ._native import SinewError, SinewWarning, version as _version
from .actor import Actor, Actors
from .character import Character, load
from .description import (
    Attachment, BlendPoint, Condition, Constraint, DetailLevel, Layer, Move, RootMotion, StateChange, Volume,
)
from .matching import FeatureIndex, MatchedFrame, TakeRange
from .motion import Motion
from .picture import Picture
from .scene import Event, Scene
from .skeleton import Mesh, Skeleton
from .walker import Colliders, Grounding, Shape, Walker

__version__ = _version()
__all__ = [
    "Actor", "Actors", "Attachment", "BlendPoint", "Character", "Colliders", "Condition", "Constraint", "DetailLevel",
    "Event", "FeatureIndex", "Grounding", "Layer", "MatchedFrame", "Mesh", "Motion", "Move", "Picture", "RootMotion", "Scene",
    "Shape", "SinewError", "SinewWarning", "Skeleton", "StateChange", "TakeRange", "Volume", "Walker", "load",
]
