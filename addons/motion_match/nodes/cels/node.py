"""CelGraphNode. What it does each frame is in native/cels."""

from dataclasses import asdict
from typing import Any

from addons.motion_match.bridge import (
    Hint,
    Node,
    Notification,
    Object,
    Property,
    Rect2,
    Resource,
    StringName,
    Vector2,
    defer,
    export,
    export_node,
    exposed,
    native,
    notified,
    push_error,
    signal,
    variants,
)
from addons.motion_match.bridge.classes import Engine, SpriteFrames
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes import ticker
from addons.motion_match.nodes.cels import live_trace, sprites
from addons.motion_match.nodes.cels.drivers import Drivers, flattened
from addons.motion_match.nodes.cels.inspector import PREFIX, driver_properties, shown_value
from addons.motion_match.nodes.cels.resource import CelGraphResource
from addons.motion_match.nodes.cels.shared import SharedGraph
from addons.motion_match.nodes.cels.sources import ART_TYPES, Skin
from addons.motion_match.nodes.cels.stage import Stage
from addons.motion_match.nodes.cels.tables import name_text
from motion_match.base.errors import MotionMatchError
from motion_match.cels import CelState
from motion_match.cels.atlases import Slice
from motion_match.cels.fields import finite

_EDITOR_PRE_SAVE, _EDITOR_POST_SAVE = 9001, 9002
_DICTIONARY_TYPE_HINT = 38


@exposed
class CelGraphNode(Node):
    """Animates a sprite. Your script says what the character is doing, and a graph picks the picture.

    The values that you set are called drivers, as in `set_driver("state", "run")`. Each picture is called a
    cel. To make a graph, right-click your art and choose Set Up Cel Graph.
    """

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
    """Whether it plays by itself. Turn it off to pause, or to call `tick` yourself."""
    speed_scale = export(
        float, 1.0, range="0,4,0.01,or_greater", field="speed_scale", setter=lib.cel_node_set_speed_scale
    )
    """How fast it plays: 2 is twice as fast."""
    art = export(Resource, hint=Hint.RESOURCE_TYPE, hint_string=ART_TYPES)
    """Other art to show in place of the graph's own.

    It may be an Aseprite file, SpriteFrames, a sheet's JSON, or a repainted sheet.
    """
    layers = export(str)
    """The layers or groups of an Aseprite file to show, with commas between.

    By default, those that are visible.
    """
    textures = export(dict, hint=_DICTIONARY_TYPE_HINT, hint_string="String;Texture2D")
    """Textures by cel name. They come before any other art."""
    sprite_frames = export(SpriteFrames)
    """Art in which the cel "run_2" is frame 2 of the animation "run". It comes before the graph's atlas."""

    cel_changed = signal(cel=str)
    """The sprite shows another picture. `cel` is its name, or empty if it shows none."""
    driver_written = signal(driver=StringName, value=float)
    """The animation has reached an event, such as a footstep. `driver` is the name of the event."""
    animation_finished = signal(branch=str)
    """An animation that plays once, or holds its last picture, has ended."""

    def __init__(self) -> None:
        self.native.id, self.native.in_editor = self._instance_id, Engine.is_editor_hint()
        self.native.announced = -1
        self._resource: CelGraphResource | None = None
        self._shared: SharedGraph | None = None
        self._drivers = Drivers()
        self._stage = Stage(self.native)
        self._saving = False
        self._graph_fault = ""

    @native(lib.cel_node_set_driver)
    def set_driver(self, driver: StringName, value: Any) -> None:
        """Tells the graph what the character is doing.

        The value may be the name of a branch such as "run", a number, or a vector for a direction.
        """
        raise NotImplementedError

    @native(lib.cel_node_get_driver)
    def get_driver(self, driver: StringName) -> float:
        """A driver's value, as a number. One that nothing has set is 0."""
        raise NotImplementedError

    @native(lib.cel_node_get_branch)
    def get_branch(self, driver: StringName) -> str:
        """The name of the branch or the direction that the driver picks."""
        raise NotImplementedError

    @native(lib.cel_node_get_cel)
    def get_cel(self) -> str:
        """The name of the picture that is shown, or "" if there is none."""
        raise NotImplementedError

    @native(lib.cel_node_is_flipped)
    def is_flipped(self) -> bool:
        """Whether the cel is shown mirrored."""
        raise NotImplementedError

    @native(lib.cel_node_resolve)
    def resolve(self) -> str:
        """Picks the next picture now, without waiting for its time, and returns its name."""
        raise NotImplementedError

    @native(lib.cel_node_tick)
    def tick(self, delta: float) -> bool:
        """Plays on by `delta` seconds, for a game that turns `active` off.

        Returns whether it picked a picture.
        """
        raise NotImplementedError

    @native(lib.cel_node_refresh)
    def refresh(self) -> None:
        """Looks for the sprite and its art again, and shows the current cel."""
        raise NotImplementedError

    def set_drivers(self, values: dict[str, Any]) -> None:
        """Sets several drivers, by name."""
        self._settled().update(values)

    def get_drivers(self) -> dict[str, Any]:
        """Every driver's value, by name."""
        return dict(self._drivers.values())

    def get_slice_names(self) -> list[str]:
        """The names of the art's slices. A slice is a rectangle drawn in Aseprite, such as a hit box."""
        self._show()
        return self._stage.slice_names()

    def get_slice(self, slice: str) -> Rect2:
        """A slice's rectangle on this picture, in the sprite's pixels and flipped with it.

        It is empty if the picture lacks that slice.
        """
        found = self._slice(slice)
        return Rect2(*found[:4]) if found else Rect2()

    def get_pivot(self, slice: str) -> Vector2:
        """A slice's pivot on this picture, or its middle if it has none, in the sprite's pixels."""
        found = self._slice(slice)
        return Vector2(*found.pivot) if found else Vector2()

    def get_trace(self) -> list[Any]:
        """Why this picture is shown: a Dictionary for each choice that led to it.

        Its `text` is a line to print.
        """
        state = self._drivers.state
        return [asdict(step) | {"text": str(step)} for step in (state.trace() if state else ())]

    def reset(self, values: dict[str, Any] = {}) -> None:  # noqa: B006 (Godot takes its default from this.)
        """Starts the animation again, with the drivers' starting values and then any that you give."""
        self._settled().reset(values)

    def save_state(self) -> dict[str, Any]:
        """Returns the animation's state as a Dictionary, which you may store as JSON."""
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

    def _show(self) -> str:
        cel = self.get_cel()
        lib.cel_node_show(self.native)
        return cel

    def _slice(self, name: str) -> Slice | None:
        cel = self._show()
        return self._stage.source_of(name).slice(name, cel, self.is_flipped()) if cel else None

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
        self.set_drivers({name_text(self.native.other_name): variants.read(self.native.other_given)})

    @notified(lib.CEL_GET_OTHER)
    def _get_other(self) -> None:
        self.native.other_value = finite(self.get_drivers().get(name_text(self.native.other_name))) or 0.0

    def _enter_tree(self) -> None:
        ticker.require(live_trace.listening)

    @graph.changed
    @graph_name.changed
    def _bind_graph(self, resume: bool = False) -> None:
        """With `resume` it is the same graph, on other art."""
        state = self._settled().state
        saved = state.save() if state and resume and not self.native.in_editor else None
        self._leave_resource()
        self._stage.release()
        self.native.state, self.native.announced = ffi.NULL, -1
        self.native.version += 1
        self._shared, self._graph_fault = None, ""
        if resource := self.graph:
            self._resource = resource
            resource._users.add(self)
            try:
                self._shared = self._pick(resource)
            except MotionMatchError as error:
                self._graph_fault = str(error)
                if not resource.get_problem():
                    push_error(self._graph_fault)
        self._drivers.use(self._shared.graph if self._shared else None, keep=not self.native.in_editor)
        if self._shared and (state := self._drivers.state):
            self.native.names, self.native.state = self._shared.names.pointer, state._native.pointer
            if saved:
                state.restore(saved)
                self.native.announced = state._native.cel
                lib.cel_node_show(self.native)
        if self.native.in_editor:
            self.notify_property_list_changed()
            self._show_preview()

    def _pick(self, resource: CelGraphResource) -> SharedGraph:
        art = self.art if Skin(self.art).is_own_atlas() else None
        return resource._pick(
            self.graph_name, art, lambda: self.sprite_frames or sprites.own_frames(self._sprite())
        )

    def _sprite(self) -> Object | None:
        return self.sprite or sprites.find_sprite(self)

    @notified(Notification.PARENTED, Notification.POST_ENTER_TREE)
    def _follow_art(self) -> bool:
        """Whether the graph's tags now come from other art, so that it has had to start on that."""
        if (
            not (self._shared and self._shared.tagged and self.graph)
            or self._pick(self.graph) is self._shared
        ):
            return False
        self._bind_graph(resume=True)
        return True

    @notified(Notification.PREDELETE)
    def _leave_resource(self) -> None:
        if self._resource:
            self._resource._users.discard(self)
        self._resource = None

    @sprite.changed
    @art.changed
    @layers.changed
    @textures.changed
    @sprite_frames.changed
    def _art_changed(self) -> None:
        if self._follow_art():
            return
        if self.native.in_editor:
            self._show_preview()
        else:
            self.refresh()

    def _restage(self) -> None:
        """A follower has come or gone, in the middle of a change to the tree."""
        if self.native.in_editor:
            self._stage.release()
        elif not self.native.bound:
            return
        self.native.bound = False
        defer(self._art_changed)

    def _collection_lent(self) -> None:
        self.native.lent = True
        self._settled()

    @notified(lib.CEL_BIND_SPRITE)
    def _bind_sprite(self) -> None:
        """C calls this when it first has something to show."""
        if self._follow_art():
            self.resolve()
            return
        self._stage.release()
        self.native.bound = True
        if self._shared and (sprite := self._sprite()):
            textures = tuple(
                (str(name), art)
                for name, art in self.textures.items()
                if isinstance(art, Object) and art.is_class("Texture2D")
            )
            skin = Skin.of(self.art, self.layers)
            self._stage.bind(self._shared, sprite, sprites.Wardrobe(skin, textures, self.sprite_frames))

    def _get_property_list(self) -> list[Property]:
        return driver_properties(self._shared.graph if self._shared else None, self._drivers.initial)

    def _get(self, name: str) -> Any:
        driver = name.removeprefix(PREFIX)
        if self._drivers.state and not self.native.in_editor:
            return shown_value(self._drivers.state, driver)
        return self._drivers.initial.get(driver, self._property_get_revert(name))

    def _set(self, name: str, value: Any) -> bool:
        driver = name.removeprefix(PREFIX)
        value = flattened({driver: value})[driver]
        if self.native.in_editor or not self.native.tick.slot:
            self._drivers.initial[driver] = value
        if self.native.in_editor:
            self._show_preview()
        else:
            self.set_drivers({driver: value})
        return True

    def _property_get_revert(self, name: str) -> Any:
        driver, shared = name.removeprefix(PREFIX), self._shared
        return shown_value(shared.defaults, driver) if shared and driver in shared.graph.drivers else None

    @notified(Notification.POST_ENTER_TREE)
    def _show_preview(self) -> None:
        """The editor keeps no time: it shows the first cel that the inspector's values lead to."""
        if not self.native.in_editor or self._saving or not self.is_inside_tree():
            return
        self._stage.release()
        self._drivers.reset({})
        self.resolve()
        self._stage.previewed()
        for node in filter(None, (self, *self._stage.followers)):
            node.update_configuration_warnings()

    @notified(Notification.EXIT_TREE)
    def _hide_preview(self) -> None:
        if self.native.in_editor:
            self._stage.release()

    @notified(_EDITOR_PRE_SAVE)
    def _before_saving(self) -> None:
        """An AnimationPlayer sets its RESET values after this, which must not bring the preview back."""
        self._saving = True
        self._hide_preview()

    @notified(_EDITOR_POST_SAVE)
    def _after_saving(self) -> None:
        self._saving = False
        self._show_preview()

    def _get_configuration_warnings(self) -> list[str]:
        if not self.graph:
            return ["Set Graph to a .cels.json file, or select the sprite and press Set Up Cel Graph."]
        if self._sprite() is None:
            return ["There is no sprite to show cels on. Put this node under or beside one, or set Sprite."]
        return [fault for fault in (self._graph_fault, self._stage.faults.get(None)) if fault]
