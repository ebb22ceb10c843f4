"""Settings as keywords and attributes."""

from typing import Any

from motion_match.runtime import settings


def _resembles_a_setting(name: str) -> bool:
    """One letter too many, too few or wrong, or two swapped. Any other name is the game's own to set."""
    shorter = _less_one_letter(name)
    return len(name) > 5 and any(shorter & _less_one_letter(setting) for setting in settings.SETTINGS)


def _less_one_letter(name: str) -> set[str]:
    return {name[:index] + name[index + 1 :] for index in range(len(name) + 1)}


class Tunable:
    """Each setting is an attribute, checked and passed on to C when it is set."""

    def __init__(self, c_settings: Any, values: dict[str, settings.Value]) -> None:
        self._c_settings, self._values = c_settings, values

    def __getattr__(self, name: str) -> Any:
        if name not in settings.SETTINGS:
            raise AttributeError(
                f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self
            )
        return self._values.get(name, settings.SETTINGS[name].default)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in settings.SETTINGS:
            self._apply_setting(name, settings.SETTINGS[name].to_c(value))
            self._values[name] = value
        elif not name.startswith("_") and not hasattr(type(self), name) and _resembles_a_setting(name):
            settings.find(name)  # Raises the error that suggests it.
        else:
            super().__setattr__(name, value)

    def _apply_setting(self, name: str, value: object) -> None:
        setattr(self._c_settings, name, value)
