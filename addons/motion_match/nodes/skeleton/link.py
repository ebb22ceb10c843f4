"""Works out the character's frame in a Skeleton3D, and the constant correction for each bone."""

import math
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.skeleton import rest_pose
from addons.motion_match.nodes.skeleton.bone_matching import Fit, match_bones
from addons.motion_match.nodes.skeleton.rest_pose import RestPose
from motion_match.base import geometry as g
from motion_match.runtime.database import Database
from motion_match.runtime.skeleton import Quaternion, Vector

_AXES: tuple[Vector, ...] = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


class Link:
    """One database's skeleton bound to one model's. Every copy of that model shares it."""

    def __init__(self, database: Database, theirs: RestPose) -> None:
        self._view = database._view
        self.rest, self._ours = theirs, rest_pose.of_database(database.skeleton)
        roles = database.skeleton.roles
        self.bones, self._fit = match_bones(self._ours, roles, theirs, database.skeleton._bone_unit)
        self.names = {theirs.names[other]: bone for bone, other in self.bones.items()}
        """The database's bones, by Godot's names for them, its own, and their roles."""
        self.names |= {name: bone for bone, name in enumerate(self._ours.names)} | dict(roles)
        self._short = 0.01 * self._ours.reach(roles["hips"], roles["left_foot"])
        self._axes = self._ours.rotations
        if any(math.dist(self._ours.positions[b], self._position(b)) > self._short for b in self.bones):
            self._fit = _squared_up(self._fit).through(
                theirs.positions[self.bones[roles["hips"]]], self._ours.positions[roles["hips"]]
            )
            self._axes = self._axes_at_their_rest()

        self._memory = ffi.new("bone_link[]", [self._bone_link(bone) for bone in range(len(self._axes))])
        undo, fit = g.inverse(self._fit.rotation), self._fit
        origin, forward = (
            g.scaled(g.rotate(undo, v), 1 / fit.scale) for v in (g.scaled(fit.shift, -1), _AXES[2])
        )
        # Twice the furthest joint leaves room for a large head, a raised weapon or a jump.
        radius = 2 * max(map(g.length, self._ours.positions))
        self.c = ffi.new("skeleton_link *", [self._memory, origin, forward, radius])

    def show(self, skeleton: Object, pose: bytes) -> None:
        """Gives a Skeleton3D that it fits a pose of the database's."""
        transforms = ffi.from_buffer("mm_transform[]", pose)
        lib.link_show(self.c, self._view.pointer, skeleton.get_instance_id(), transforms)

    def scale_of(self, bone: int) -> float:
        """How many units of a bone's position in Godot make a metre."""
        return float(self._memory[bone].scale)

    def carrier_of(self, their_bone: int) -> tuple[int, tuple[tuple[float, ...], ...]]:
        """The database's bone that carries one of Godot's, or -1 for the character's frame.

        With it come three rows of four, which take a point of Godot's skeleton at rest into that bone.
        """
        ours = {theirs: bone for bone, theirs in self.bones.items()}
        lineage = [their_bone, *self.rest.ancestors(their_bone)] if their_bone >= 0 else []
        bone = next((ours[each] for each in lineage if each in ours), -1)
        undo, at = (g.inverse(self._axes[bone]), self._position(bone)) if bone >= 0 else (g.IDENTITY, g.ZERO)
        origin, *tips = (g.rotate(undo, g.between(at, self._fit(point))) for point in (g.ZERO, *_AXES))
        return bone, tuple(zip(*(g.between(origin, tip) for tip in tips), origin, strict=True))

    def space_of(self, their_bone: int) -> tuple[int, tuple[Quaternion, Vector], float]:
        """The database's bone that carries one of Godot's, the latter's transform in it, and its unit in
        metres."""
        bone, rows = self.carrier_of(their_bone)
        x, y, z = (g.dot(row, (*self.rest.positions[their_bone], 1)) for row in rows)
        turn = g.multiply(self._fit.rotation, self.rest.rotations[their_bone])
        turn = g.multiply(g.inverse(self._axes[bone]), turn) if bone >= 0 else turn
        return bone, (turn, (x, y, z)), self._fit.scale * self.rest.scales[their_bone]

    def _position(self, bone: int) -> Vector:
        return self._fit(self.rest.positions[self.bones[bone]])

    def _axes_at_their_rest(self) -> tuple[Quaternion, ...]:
        """Our bones' rotations when they are posed as Godot's rest, which may be a T where ours is an A."""
        ours = self._ours
        turns = {-1: g.IDENTITY}
        for bone, parent in enumerate(ours.parents):
            turn = turns[parent]
            limbs = [
                (ours.offset(child), g.between(self._position(bone), self._position(child)))
                for child in ours.children[bone]
                if bone in self.bones and child in self.bones and g.length(ours.offset(child)) > self._short
            ]
            if limbs:
                first = max(limbs, key=lambda limb: g.length(limb[0]))
                second = max(limbs, key=lambda limb: g.length(g.cross(limb[0], first[0])))
                a, b = g.rotate(turn, first[0]), g.rotate(turn, second[0])
                turn = g.multiply(g.align(a, b, first[1], second[1]), turn)
            turns[bone] = turn
        return tuple(g.multiply(turns[bone], rotation) for bone, rotation in enumerate(ours.rotations))

    def _bone_link(self, bone: int) -> dict[str, Any]:
        ours, theirs, fit = self._ours, self.rest, self._fit
        if bone not in self.bones:
            return {"bone": -1, "anchor": ours.parents[bone]}
        anchor = next((above for above in ours.ancestors(bone) if above in self.bones), -1)
        other = self.bones[bone]
        parent = theirs.parents[other]
        parent_rotation, parent_scale = (
            (theirs.rotations[parent], theirs.scales[parent]) if parent >= 0 else (g.IDENTITY, 1)
        )

        to_parent = g.inverse(g.multiply(fit.rotation, parent_rotation))
        before = g.multiply(to_parent, self._axes[anchor]) if anchor >= 0 else to_parent
        after = g.multiply(g.inverse(self._axes[bone]), g.multiply(fit.rotation, theirs.rotations[other]))
        scale = 1 / (fit.scale * parent_scale)
        # At our rest translation, the bone is at Godot's.
        translation = ours.positions[bone]
        if anchor >= 0:
            translation = g.rotate(
                g.inverse(ours.rotations[anchor]), g.between(ours.positions[anchor], translation)
            )
        rest = g.scaled(g.rotate(g.inverse(parent_rotation), theirs.offset(other)), 1 / parent_scale)
        offset = g.add(rest, g.rotate(before, translation), -scale)
        plain = max(g.length(before[:3]), g.length(after[:3]), g.length(offset), abs(scale - 1)) < 2e-5
        return {
            "bone": other,
            "anchor": anchor,
            "plain": plain,
            "before": before,
            "after": after,
            "offset": offset,
            "scale": scale,
            "rest_scale": theirs.scales[other] / parent_scale,
        }


def _squared_up(fit: Fit) -> Fit:
    """Another rest pose tilts the fit a little, while models differ only by quarter turns."""
    axes = [g.rotate(fit.rotation, axis) for axis in _AXES]
    rounded = [(float(round(x)), float(round(y)), float(round(z))) for x, y, z in axes]
    if max(map(math.dist, axes, rounded)) > 0.35:
        return fit
    return Fit(g.from_axes(*rounded), fit.scale)
