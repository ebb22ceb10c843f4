"""JSON Schemas of the documents, for editors. Run this module to write them to a folder."""

import json
import sys
from pathlib import Path

from motion_match.baker.documents.animation_set import AnimationSet
from motion_match.baker.documents.base import Document
from motion_match.baker.documents.motion_file import MotionFile
from motion_match.baker.documents.profile import Profile
from motion_match.baker.documents.schema_file import SchemaFile
from motion_match.base.files import write_atomically

_DOCUMENTS: dict[str, type[Document]] = {
    "profile.schema.json": Profile,
    "animation_set.schema.json": AnimationSet,
    "schema.schema.json": SchemaFile,
    "motion.schema.json": MotionFile,
}


def json_schemas() -> dict[str, str]:
    """The text of each, by file name."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        name: json.dumps(dialect | kind.model_json_schema(), indent=2) + "\n"
        for name, kind in _DOCUMENTS.items()
    }


if __name__ == "__main__":
    for file_name, text in json_schemas().items():
        write_atomically(Path(sys.argv[1], file_name), [text.encode()])
