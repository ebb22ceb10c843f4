"""A JSON file that the docks edit."""

from typing import Any

from addons.motion_match.bridge import RefCounted, exposed
from addons.motion_match.bridge.classes import ProjectSettings
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_document import JsonDocument


@exposed
class MotionMatchDocument(RefCounted):
    """Used by the Motion Match plugin."""

    def open(self, path: str) -> dict[str, Any]:
        """Gives `value`, or else `problem` and leaves what was open."""
        try:
            document = JsonDocument(ProjectSettings.globalize_path(path), path)
            value = document.value
        except MotionMatchError as error:
            return {"problem": str(error)}
        if not isinstance(value, dict):
            return {"problem": f"{path}: this should be an object, in {{ }}."}
        self._document = document
        return {"value": value}

    def get_text(self) -> str:
        return self._document.text

    def text_for(self, value: dict[str, Any]) -> str:
        return self._document.text_for(value)

    def set_text(self, text: str) -> dict[str, Any]:
        """Gives its value."""
        self._document.text = text
        return dict(self._document.value)

    def is_edited(self) -> bool:
        return self._document.is_edited

    def has_changed_on_disk(self) -> bool:
        return self._document.changed_on_disk

    def save(self, overwrite: bool) -> str:
        """Why it could not, or nothing."""
        try:
            self._document.save(overwrite=overwrite)
        except MotionMatchError as error:
            return str(error)
        return ""
