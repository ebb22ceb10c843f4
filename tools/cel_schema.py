"""Writes the cel graph's JSON Schema from the tables that the parser reads by."""

import json
import re
from pathlib import Path
from typing import Any

from motion_match.cels.fields import NOTE_PREFIXES, NOTES
from motion_match.cels.format import CEL_NAME, KINDS, NODES, SHAPES, Shape

_NOTES = "^(" + "|".join([*map(re.escape, NOTE_PREFIXES), *(f"{re.escape(name)}$" for name in NOTES)]) + ")"


def _described(shape: Shape) -> dict[str, Any]:
    properties = {key: {"description": about, **value.schema} for key, (value, about) in shape.fields.items()}
    closed = {"patternProperties": {_NOTES.replace(r"\-", "-"): {}}, "additionalProperties": False}
    return {"type": "object", "properties": properties, "required": shape.needs, **closed}


def schema_text() -> str:
    """A line for each kind of object."""
    defs = {"node": {"anyOf": [CEL_NAME.schema, NODES.schema, *({"$ref": f"#/$defs/{k}"} for k in KINDS)]}}
    defs |= {name: _described(shape) for name, shape in (*KINDS.items(), *SHAPES.items())}
    top = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Cel graph"}
    top |= {"$comment": "Written by `python -m tools.cel_schema`.", "$ref": "#/$defs/file"}
    needs = {"anyOf": [{"required": ["root"]}, {"required": ["graphs"]}]}
    lines = ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in defs.items())
    return f'{json.dumps(top | needs)[:-1]}, "$defs": {{\n{lines}\n}}}}\n'


if __name__ == "__main__":
    Path("profiles/json_schemas/cel_graph.schema.json").write_bytes(schema_text().encode())
