"""The properties that matchers and crowds share: one for each setting, and those for levels of detail."""

import enum
from typing import Any, TypeVar

from addons.motion_match.bridge import Object, export
from addons.motion_match.bridge.members import Export
from motion_match.runtime.animator import Animator
from motion_match.runtime.settings import SETTINGS, Setting, Value

C = TypeVar("C", bound=type[Object])


class _SettingProperty(Export[Any]):
    """Refuses what the setting refuses, and passes the rest to the node's `_apply_setting`."""

    def __set__(self, instance: Object, value: Any) -> None:
        setting = SETTINGS[self.about.name]
        setting.to_c(_for_core(setting, self.about.checked(value, setting.name)))
        super().__set__(instance, value)
        instance._apply_setting(setting.name)


def _for_core(setting: Setting, value: Any) -> Any:
    if setting.choices:
        return setting.choices[value]
    # The inspector may round a limit such as pi upward.
    return setting.high if isinstance(value, float) and 0 < value - setting.high < 1e-3 else value


def _property(setting: Setting) -> Export[Any]:
    plain: Export[Any]
    if setting.choices:
        names = [(choice.upper(), index) for index, choice in enumerate(setting.choices)]
        kind: Any = enum.IntEnum(setting.name.title().replace("_", ""), names)  # type: ignore[misc]
        plain = export(kind, kind(setting.choices.index(str(setting.default))))
    elif isinstance(setting.default, bool):
        plain = export(bool, setting.default)
    else:
        step = 1 if isinstance(setting.default, int) else 0.001
        plain = export(
            type(setting.default), setting.default, range=(setting.low, setting.high, step), unit=setting.unit
        )
    return _SettingProperty(plain.about, plain.default, setting.group, None, None)


def with_settings(kind: C) -> C:
    """Adds the properties after the class's own."""
    for setting in SETTINGS.values():
        member = _property(setting)
        member.__set_name__(kind, setting.name)
        member.__doc__ = setting.help
        setattr(kind, setting.name, member)
    return kind


def detail_properties(group: str) -> list[Export[Any]]:
    """The three that a node's C state holds in its `detail_options`."""
    metres: dict[str, Any] = {"range": "0,200,0.1,or_greater", "unit": "m", "group": group}
    reduced = export(float, field="detail_options.reduced_distance", **metres)
    reduced.__doc__ = "Beyond this from the camera, a character skips foot placement. 0 is never."
    far = export(float, field="detail_options.far_distance", **metres)
    far.__doc__ = "Beyond this from the camera, a character is posed only every third frame. 0 is never."
    unseen = export(bool, field="detail_options.reduce_when_unseen", group=group)
    unseen.__doc__ = "Hidden or outside the camera's view, a character is animated only every eighth frame."
    return [reduced, far, unseen]


def value_of(node: Object, name: str) -> Value:
    """A node's setting, as the core takes it."""
    value: Value = _for_core(SETTINGS[name], getattr(node, name))
    return value


def adopt(node: Object, animator: Animator) -> None:
    """Makes a node's properties say what the character's settings are."""
    for name, setting in SETTINGS.items():
        if node._setting(name) == getattr(animator, name):
            continue  # A seed of 0 stays so.
        node.__dict__[name] = getattr(type(node), name).about.checked(
            setting.to_c(getattr(animator, name)), name
        )
