"""Describes the public interface as it is now, one promise to a line."""

import ast
import dataclasses
import enum
import inspect
from pathlib import Path

import click

import motion_match as mm
from addons.motion_match import bridge
from motion_match.cels.state import TraceStep
from motion_match.cli.main import main
from motion_match.runtime.clip import Clip, Origin
from motion_match.runtime.crowd import Member
from motion_match.runtime.debugging.explanation import Candidate, Explanation
from motion_match.runtime.debugging.history import Entry, Frame
from motion_match.runtime.debugging.replay import Comparison, Difference
from motion_match.runtime.debugging.scene import Foot, PathPoint, Scene
from motion_match.runtime.schema import Channel, Schema
from motion_match.runtime.settings import SETTINGS
from motion_match.runtime.skeleton import Bone, Skeleton
from motion_match.runtime.trajectory import TrajectoryPoint

# Users are handed these and never make one, so their constructors are not promised.
_HANDED_OUT = [
    *(mm.ActionResult, mm.CelBatch, mm.CelState, mm.Database, mm.Event, mm.Pose, mm.Recording),
    *(Bone, Candidate, Channel, Clip, Comparison, Difference, Explanation, Frame, Member, Schema, Skeleton),
    *(Entry, Foot, Origin, PathPoint, Scene, TraceStep, TrajectoryPoint),
]
# What a project's own Python nodes need. The rest of the bridge is for members in C and for file types.
_BRIDGE = [
    *(
        "exposed",
        "export",
        "export_node",
        "signal",
        "notified",
        "virtual",
        "defer",
        "push_error",
        "push_warning",
    ),
    *(
        "Object",
        "Node",
        "Node2D",
        "Node3D",
        "RefCounted",
        "Resource",
        "Hint",
        "Usage",
        "Notification",
        "NodePath",
        "StringName",
    ),
    *("Color", "Quaternion", "Rect2", "Transform3D", "Vector2", "Vector2i", "Vector3"),
]
_FOR_MEMBERS_IN_C = ("field=", "setter=")
_PROTOCOLS = ("__bool__", "__getitem__", "__iter__", "__len__")


def python_lines():
    for name in mm.__all__:
        yield f"mm.{name}"
        if not inspect.isclass(thing := getattr(mm, name)):
            # Once it has been imported, the package `bake` stands in for the function.
            yield from _call_lines(f"mm.{name}", thing.__call__ if inspect.ismodule(thing) else thing)
        elif issubclass(thing, Exception):
            yield f"{name} extends {thing.__base__.__name__}"
        elif thing not in _HANDED_OUT:
            yield from _call_lines(f"mm.{name}", thing)
            yield from _member_lines(thing)
    for kind in _HANDED_OUT:
        yield from _member_lines(kind)
    for setting in SETTINGS.values():
        yield f"setting {setting.name}: {type(setting.default).__name__} = {setting.default!r}"
        yield from (f"setting {setting.name} takes {choice!r}" for choice in setting.choices)


def bridge_lines():
    for name in _BRIDGE:
        yield name
        if inspect.isfunction(thing := getattr(bridge, name)):
            yield from (
                line for line in _call_lines(name, thing) if not any(map(line.count, _FOR_MEMBERS_IN_C))
            )
        elif hasattr(thing, "_fields") and issubclass(thing, tuple):
            yield f"{name} unpacks as ({', '.join(thing._fields)})"
        elif inspect.isclass(thing) and issubclass(thing, enum.Enum):
            yield from (f"{name}.{member}" for member in thing.__members__)


def _call_lines(label, function):
    """Each optional keyword-only parameter has its own line, because adding one breaks nobody."""
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    options = [p for p in parameters if p.kind == p.KEYWORD_ONLY and p.default is not p.empty]
    yield f"{label}{inspect.Signature([each for each in parameters if each not in options])}"
    yield from (f"{label}(..., {each})" for each in options)


def _member_lines(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("motion_match")]
    if issubclass(kind, tuple):
        yield f"{kind.__name__} unpacks as ({', '.join(kind._fields)})"
    for name in {name for base in ours for name in (*vars(base), *_attributes(base))}:
        label, member = f"{kind.__name__}.{name}", getattr(kind, name, None)
        if name.startswith("_") and name not in _PROTOCOLS:
            continue
        if inspect.isroutine(member):
            yield from _call_lines(label, member)
            continue
        yield label
        if isinstance(member, property) and member.fset:
            yield f"{label} can be set"


def _attributes(kind):
    """Those that only an instance has."""
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return [
        node.attr
        for node in ast.walk(ast.parse(inspect.getsource(kind)))
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
    ]


def command_lines(command=main, label="motion-match"):
    context = click.Context(command)
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    yield " ".join([label, *map(_argument, arguments)])
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            value = (
                "" if option.is_flag else " VALUE" + "..." * option.multiple + " (required)" * option.required
            )
            for flag in (*option.opts, *option.secondary_opts):
                yield f"{label} {flag}{value}"
            yield from (f"{label} {option.opts[-1]} {each}" for each in getattr(option.type, "choices", ()))
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        if not (inner := command.get_command(context, name)).hidden:
            yield from command_lines(inner, f"{label} {name}")


def _argument(argument):
    text = argument.name.upper() + "..." * (argument.nargs < 0)
    return text if argument.required else f"[{text}]"


def godot_lines(project):
    members = Path(__file__).with_name("classes.gd").read_text()
    return project.run('report("lines", describe())', members=members)["lines"]
