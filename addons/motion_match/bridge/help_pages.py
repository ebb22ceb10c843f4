"""Makes the exposed classes' docstrings into pages of the editor's built-in help."""

import ast
import functools
import inspect
import re
import sys
from collections.abc import Iterable
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from addons.motion_match.bridge.members import Export, NodeExport, Signal
from addons.motion_match.bridge.properties import constants
from addons.motion_match.bridge.registry import ExposedClass


def pages(classes: Iterable[ExposedClass]) -> list[bytes]:
    """Class reference XML with just the names and descriptions. Godot fills in the rest from ClassDB."""
    return [tostring(_page(exposed), "utf-8") for exposed in classes if not exposed.kind.internal]


def _page(exposed: ExposedClass) -> Element:
    kind = exposed.kind
    page = Element("class", name=exposed.name, inherits=exposed.parent.__name__)
    text = inspect.cleandoc(vars(kind).get("__doc__") or "")
    SubElement(page, "brief_description").text = _markup(text.partition("\n\n")[0])
    SubElement(page, "description").text = _markup(text.partition("\n\n")[2] or text)
    methods, members, signals, values = (
        SubElement(page, section) for section in ("methods", "members", "signals", "constants")
    )
    inherited = {name for base in exposed.parent.__mro__ for name in vars(base)}
    enums = set()
    for name, member in exposed.members.items():
        if name[0] == "_" or name in inherited:
            continue
        text = _markup(_docstring(kind, name, member))
        if isinstance(member, Export):
            SubElement(members, "member", name=name, type="Variant").text = text
            if isinstance(member, NodeExport):
                SubElement(members, "member", name=f"{name}_path", type="NodePath").text = text
            if member.about.is_enum:
                enums.add(member.about.kind)
        elif isinstance(member, Signal) or inspect.isfunction(member):
            parent, tag = (signals, "signal") if isinstance(member, Signal) else (methods, "method")
            SubElement(SubElement(parent, tag, name=name), "description").text = text
    for enum in enums:
        for (name, value), member in zip(constants(enum).items(), enum, strict=True):
            constant = SubElement(values, "constant", name=name, value=str(value), enum=enum.__name__)
            constant.text = _markup(_docstring(enum, member.name, None) or member.name.capitalize())
    for section in methods, members, signals, values:
        if not len(section):  # Godot's reader would look for the end of <section/> for ever.
            page.remove(section)
    return page


def _docstring(kind: type, name: str, member: object) -> str:
    if inspect.isfunction(member):
        return inspect.getdoc(member) or ""
    if own := getattr(member, "__dict__", {}).get("__doc__"):
        return str(own)
    found = (_attribute_docstrings(base.__module__).get((base.__name__, name)) for base in kind.__mro__)
    return next(filter(None, found), "")


@functools.cache
def _attribute_docstrings(module: str) -> dict[tuple[str, str], str]:
    """The string that follows an assignment in a class, by the class's name and the attribute's."""
    try:
        tree = ast.parse(inspect.getsource(sys.modules[module]))
    except (OSError, TypeError, KeyError):
        return {}
    found = {}
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        for pair in pairwise(owner.body):
            match pair:
                case ast.Assign(targets=[ast.Name(name)]), ast.Expr(ast.Constant(str(text))):
                    found[owner.name, name] = inspect.cleandoc(text)
    return found


def _markup(text: str) -> str:
    """Backquotes become code, an indented paragraph a code block, and brackets stay brackets."""
    paragraphs = []
    for paragraph in text.split("\n\n"):
        if paragraph.startswith("    "):
            paragraphs.append(f"[codeblock]\n{inspect.cleandoc(chr(10) + paragraph)}\n[/codeblock]")
            continue
        parts = " ".join(paragraph.split()).split("`")
        parts[::2] = [re.sub(r"[][]", lambda m: "[lb]" if m[0] == "[" else "[rb]", p) for p in parts[::2]]
        parts[1::2] = [f"[code]{part}[/code]" for part in parts[1::2]]
        paragraphs.append("".join(parts))
    return "\n".join(paragraphs) or " "
