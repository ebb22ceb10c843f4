"""CelGraphNode. What it does each frame is in native/cels."""

from dataclasses import asdict
from typing import Any

from addons.motion_match.bridge import (
    Node,
    Notification,
    Object,
    Property,
    StringName,
    export,
    export_node,
    exposed,
    native,
    notified,
    push_error,
    push_warning,
    signal,
)
from addons.motion_match.bridge.classes import Engine, SpriteFrames
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes import ticker
from addons.motion_match.nodes.cels import live_trace, sprites
from addons.motion_match.nodes.cels.display import Display
from addons.motion_match.nodes.cels.drivers import Drivers
from addons.motion_match.nodes.cels.inspector import PREFIX, driver_properties
from addons.motion_match.nodes.cels.resource import CelGraphResource
from addons.motion_match.nodes.cels.shared import SharedGraph
from addons.motion_match.nodes.cels.tables import name_text
from motion_match.base.errors import MotionMatchError
from motion_match.cels import CelState
from motion_match.cels.state import checked_value

_APPLICATION_FOCUS_IN, _EDITOR_PRE_SAVE, _EDITOR_POST_SAVE = 2016, 9001, 9002
_DICTIONARY_TYPE_HINT = 38


@exposed
class CelGraphNode(Node):
    """Shows the cel that a graph picks on a sprite."""

    native_state = "cel_node"
    native_notification = lib.cel_node_notify
    dynamic_prefix = PREFIX

    graph = export(CelGraphResource)
    """A .cels.json file. Values that the game has set carry over to a new one."""
    graph_name = export(str)
    """Which graph, if the file has several. By default the first."""
    sprite = export_node(Node, choices=list(sprites.KINDS))
    """What shows the cels. By default the parent, or else a child, or else a sibling that is a sprite."""
    active = export(bool, True, field="active", setter=lib.cel_node_set_active)
    """Whether it ticks by itself each frame."""
    speed_scale = export(
        float, 1.0, range="0,4,0.01,or_greater", field="speed_scale", setter=lib.cel_node_set_speed_scale
    )
    """How fast it ticks: 2 is twice as fast."""
    textures = export(dict, hint=_DICTIONARY_TYPE_HINT, hint_string="String;Texture2D")
    """Textures by cel name. They come before any other art."""
    sprite_frames = export(SpriteFrames)
    """Art in which the cel "run_2" is frame 2 of the animation "run". It comes before the graph's atlas."""

    cel_changed = signal(cel=str)
    """The sprite shows another cel; empty if it now shows none."""
    driver_written = signal(driver=StringName, value=float)
    """A cel or a node's setDrivers has written this driver: an event of the animation."""

    def __init__(self) -> None:
        self.native.id, self.native.in_editor = self._instance_id, Engine.is_editor_hint()
        self.native.announced = -1
        self._resource: CelGraphResource | None = None
        self._shared: SharedGraph | None = None
        self._drivers = Drivers()
        self._display: Display | None = None
        self._saving = False
        self._graph_fault = self._art_fault = ""

    @native(lib.cel_node_set_driver)
    def set_driver(self, driver: StringName, value: float) -> None:
        """The next decision sees the value."""
        raise NotImplementedError

    @native(lib.cel_node_get_driver)
    def get_driver(self, driver: StringName) -> float:
        """A driver that nothing has set is 0."""
        raise NotImplementedError

    @native(lib.cel_node_get_cel)
    def get_cel(self) -> str:
        """Empty when the graph shows nothing."""
        raise NotImplementedError

    @native(lib.cel_node_is_flipped)
    def is_flipped(self) -> bool:
        """Whether the cel is shown mirrored."""
        raise NotImplementedError

    @native(lib.cel_node_resolve)
    def resolve(self) -> str:
        """Decides now, and returns the cel."""
        raise NotImplementedError

    @native(lib.cel_node_tick)
    def tick(self, delta: float) -> bool:
        """For a game that turns `active` off and keeps time itself. Returns whether it decided."""
        raise NotImplementedError

    @native(lib.cel_node_refresh)
    def refresh(self) -> None:
        """Looks for the sprite and its art again, and shows the current cel."""
        raise NotImplementedError

    def set_drivers(self, values: dict[str, float]) -> None:
        """Sets several drivers, by name."""
        self._settled().update(values)

    def get_drivers(self) -> dict[str, float]:
        """Every driver's value, by name."""
        return self._drivers.values()

    def get_trace(self) -> list[Any]:
        """A Dictionary for each node on the last path; its `text` is a line to show."""
        state = self._drivers.state
        return [asdict(step) | {"text": str(step)} for step in (state.trace() if state else ())]

    def reset(self, values: dict[str, float] = {}) -> None:  # noqa: B006 (Godot takes its default from this.)
        """Starts again from the graph's values, the scene's and these, at the next tick."""
        self._settled().reset(values)

    def save_state(self) -> dict[str, Any]:
        """Everything that decides what happens next, as a Dictionary that survives JSON."""
        return self._require_state().save()

    def restore_state(self, saved: Any) -> bool:
        """Takes what `save_state` returned, or its JSON text. Logs why, and returns false, if it cannot."""
        try:
            (state := self._require_state()).restore(saved)
        except MotionMatchError as error:
            push_error(str(error))
            return False
        if state.trace():  # Otherwise it is yet to decide.
            lib.cel_node_show(self.native)
        return True

    def _settled(self) -> Drivers:
        """The drivers and state, fit to be saved or changed."""
        lib.cel_clock_settle(self.native)
        return self._drivers

    def _require_state(self) -> CelState:
        if state := self._settled().state:
            return state
        raise MotionMatchError(f"{self.get_name()}: {self._graph_fault or 'there is no graph. Set one.'}")

    @notified(lib.CEL_SET_OTHER)
    def _set_other(self) -> None:
        self.set_drivers({name_text(self.native.other_name): self.native.other_value})

    @notified(lib.CEL_GET_OTHER)
    def _get_other(self) -> None:
        self.native.other_value = self.get_drivers().get(name_text(self.native.other_name), 0.0)

    def _enter_tree(self) -> None:
        ticker.require(live_trace.listening)

    @graph.changed
    @graph_name.changed
    def _bind_graph(self) -> None:
        self._leave_resource()
        self._release_sprite()
        self._settled()
        self.native.state, self.native.announced = ffi.NULL, -1
        self.native.version += 1
        self._shared, self._graph_fault = None, ""
        if resource := self.graph:
            self._resource = resource
            resource._users.add(self)
            try:
                self._shared = resource._pick(self.graph_name)
            except MotionMatchError as error:
                self._graph_fault = str(error)
                if not resource.get_problem():
                    push_error(self._graph_fault)
        self._drivers.use(self._shared.graph if self._shared else None, keep=not self.native.in_editor)
        if self._shared and self._drivers.state:
            self.native.names = self._shared.names.pointer
            self.native.state = self._drivers.state._native.pointer
        if self.native.in_editor:
            self.notify_property_list_changed()
            self._show_preview()

    @notified(Notification.PREDELETE)
    def _leave_resource(self) -> None:
        if self._resource:
            self._resource._users.discard(self)
        self._resource = None

    @sprite.changed
    @textures.changed
    @sprite_frames.changed
    def _art_changed(self) -> None:
        if self.native.in_editor:
            self._show_preview()
        else:
            self.refresh()

    def _collection_lent(self) -> None:
        self.native.lent = True
        self._settled()

    @notified(lib.CEL_BIND_SPRITE)
    def _bind_sprite(self) -> None:
        """C calls this when it first has something to show."""
        self._release_sprite()
        self.native.bound, self._art_fault = True, ""
        sprite = self.sprite or sprites.find_sprite(self)
        if sprite is None or self._shared is None:
            return
        shared = self._shared
        try:
            self._attach(shared, sprite)
        except MotionMatchError as error:
            self._art_fault = str(error)
        if self._art_fault and self._art_fault not in shared.reported and not self.native.in_editor:
            shared.reported.add(self._art_fault)
            (push_warning if self._display else push_error)(self._art_fault)

    def _attach(self, shared: SharedGraph, sprite: Object) -> None:
        if sprites.kind_of(sprite) is None:
            raise MotionMatchError(
                f"{self.get_name()}: sprite: a {sprite.get_class()} cannot show cels. "
                f"Choose a {', '.join(sprites.KINDS)}."
            )
        display = Display(shared, sprite, self.textures, self.sprite_frames)
        if missing := display.missing:
            self._art_fault = (
                f"{shared.graph.origin}: there is no art for {', '.join(missing[:8])}"
                f'{" and more" * (len(missing) > 8)}. Give the graph an "atlas" that has these cels, '
                "or set the node's textures or sprite_frames."
            )
        display.prepare(self.native.in_editor)
        if self._shared is shared:  # Unless a handler of the sprite's signals has changed it.
            self._display, self.native.sprite = display, display.native[0]

    def _release_sprite(self) -> None:
        display, self._display = self._display, None
        self.native.sprite.id, self.native.bound = 0, False
        if display:
            display.release(self.native.sprite)

    def _get_property_list(self) -> list[Property]:
        return driver_properties(self._shared.graph if self._shared else None, self._drivers.initial)

    def _get(self, name: str) -> float | None:
        driver = name.removeprefix(PREFIX)
        if self._drivers.state and not self.native.in_editor:
            return self._drivers.state.get(driver)
        return self._drivers.initial.get(driver, self._property_get_revert(name))

    def _set(self, name: str, value: Any) -> bool:
        driver = name.removeprefix(PREFIX)
        value = checked_value(driver, value)
        if self.native.in_editor or not self.native.tick.slot:
            self._drivers.initial[driver] = value
        if self.native.in_editor:
            self._show_preview()
        else:
            self.set_drivers({driver: value})
        return True

    def _property_get_revert(self, name: str) -> float | None:
        return self._shared.defaults.get(name.removeprefix(PREFIX)) if self._shared else None

    @notified(Notification.POST_ENTER_TREE)
    def _show_preview(self) -> None:
        """The editor keeps no time: it shows the first cel that the inspector's values lead to."""
        if not self.native.in_editor or self._saving or not self.is_inside_tree():
            return
        self._release_sprite()
        self._drivers.reset({})
        self.resolve()
        if self._display and self._display.preview:
            self._display.preview.shown()
        self.update_configuration_warnings()

    @notified(Notification.EXIT_TREE)
    def _hide_preview(self) -> None:
        if self.native.in_editor:
            self._release_sprite()

    @notified(_EDITOR_PRE_SAVE)
    def _before_saving(self) -> None:
        """An AnimationPlayer sets its RESET values after this, which must not bring the preview back."""
        self._saving = True
        self._hide_preview()

    @notified(_EDITOR_POST_SAVE)
    def _after_saving(self) -> None:
        self._saving = False
        self._show_preview()

    @notified(_APPLICATION_FOCUS_IN)
    def _reread_art(self) -> None:
        """The user may be back from a drawing program."""
        if self.native.in_editor and self._shared:
            self._shared.forget_art()
            self._show_preview()

    def _get_configuration_warnings(self) -> list[str]:
        if not self.graph:
            return ["Set Graph to a .cels.json file. `motion-match init` drafts one from a sprite sheet."]
        if not self.sprite and sprites.find_sprite(self) is None:
            return ["There is no sprite to show cels on. Put this node under or beside one, or set Sprite."]
        return [fault for fault in (self._graph_fault, self._art_fault) if fault]
