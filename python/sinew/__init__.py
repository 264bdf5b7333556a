"""Reads, retargets, edits, plays and draws character animation: FBX, glTF, VRM and BVH.

    hero = sinew.load("hero.fbx", clips=["mocap/"])
    positions = hero.sample("Dying", fps=30).positions
    hero.save("hero.glb")

Lengths are metres, times seconds and angles radians. Y is up, and a quaternion is x, y, z, w.
"""

from ._native import SinewError, SinewWarning, version as _version
from .actor import Actor, Actors
from .arrays import Layout, Quality, layout_joints
from .character import Character, load
from .colliders import Body, Colliders, Shape
from .crowd import Crowd
from .description import (
    Attachment, BlendPoint, Condition, Constraint, Curve, DetailLevel, DirectClip, Layer, Move, RootMotion, StateChange, Volume,
)
from .hero import Ledge, Prop, Stance, WalkerEvent, WarpTarget
from .matching import FeatureIndex, MatchedFrame, TakeRange
from .motion import Motion
from .picture import Picture
from .ragdoll import BodyOptions, Ragdoll, RagdollBody
from .scene import Event, GroundContact, Scene
from .skeleton import Mesh, Skeleton
from .walker import Grounding, Walker, keep_apart

__version__ = _version()
__all__ = [
    "Actor", "Actors", "Attachment", "BlendPoint", "Body", "BodyOptions", "Character", "Colliders", "Condition", "Constraint",
    "Crowd", "Curve", "DetailLevel", "DirectClip", "Event", "FeatureIndex", "GroundContact", "Grounding", "Layer", "Layout",
    "Ledge", "MatchedFrame", "Mesh", "Motion", "Move", "Picture", "Prop", "Quality", "Ragdoll", "RagdollBody", "RootMotion",
    "Scene", "Shape", "SinewError", "SinewWarning", "Skeleton", "Stance", "StateChange", "TakeRange", "Volume", "Walker",
    "WalkerEvent", "WarpTarget", "keep_apart", "layout_joints", "load",
]
