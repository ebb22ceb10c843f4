"""What a game sets on a character and asks of it, apart from its velocity.

`Character` adds a body to this, and a crowd's `Member` has the crowd's. The Godot node has the engine's.
"""

import math
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from motion_match._native.character import CharacterHandle, vector
from motion_match.base import geometry as g
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.runtime import arguments, saved_state, settings
from motion_match.runtime.database import Database, require_database
from motion_match.runtime.event_queue import EventQueue
from motion_match.runtime.events import DONE, OUTCOMES, ActionResult, Event, bad_target
from motion_match.runtime.ledges import Ledge, plan_climb
from motion_match.runtime.moves import Move, plain_action_name
from motion_match.runtime.pairs import Dancer, Place, plan_pair
from motion_match.runtime.selection import Selection
from motion_match.runtime.skeleton import Vector
from motion_match.runtime.tunable import Tunable

Names = str | Iterable[str] | None
Direction = Sequence[float] | float | None
"""A vector in the world, or a yaw."""


class Animator(Tunable):
    """Each setting is a keyword and an attribute."""

    _route: tuple[Sequence[Vector], float] = ((), 0.0)
    _known: tuple[bytes, object] = (b"", None)
    """The start of the last state that was saved or restored, and what was then set by name."""
    _pair: tuple[Callable[[], "Animator | None"], int, int] | None = None
    """The last partner, this one's move and the partner's."""
    _left: tuple[int, str, float] | None = None
    """The switch count, clip and time as a context was left. The next has chosen nothing until it updates."""

    def __init__(self, database: Database, **values: settings.Value) -> None:
        self._databases = {"": require_database(database)}
        self._context = ""
        self._selection = Selection()
        self._handle = self._make_handle(values)
        self._events = EventQueue(self._handle)
        super().__init__(self._handle.settings, values)

    def _make_handle(self, values: Mapping[str, settings.Value]) -> CharacterHandle:
        return CharacterHandle.create(self.database._view, settings.to_c(values))

    @property
    def database(self) -> Database:
        """The one that is playing."""
        return self._databases[self._context]

    @property
    def clip(self) -> str:
        if self._left and self._left[0] == self.switches:
            return self._left[1]
        return self.database.clips[int(self._handle.state.matcher.at.clip)].name

    @property
    def time(self) -> float:
        """Seconds into the clip."""
        if self._left and self._left[0] == self.switches:
            return self._left[2]
        return float(self._handle.state.matcher.at.time)

    @property
    def cost(self) -> float:
        """Of what was playing after the last search."""
        return float(self._handle.state.matcher.cost)

    @property
    def switches(self) -> int:
        """Goes up by one at each switch, even between two times of one clip."""
        return int(self._handle.state.matcher.switches)

    @property
    def filter_unmet(self) -> bool:
        """Whether the tags and excluded clips leave nothing to play, and so are being ignored."""
        return bool(self._handle.state.matcher.filter_unmet)

    def set_tags(self, required: Names = (), excluded: Names = (), favoured: Names = ()) -> None:
        """A pose must carry every required tag and no excluded one. A favoured tag makes it cheaper."""
        self._select(
            replace(
                self._selection,
                required_tags=arguments.names("required", required),
                excluded_tags=arguments.names("excluded", excluded),
                favoured_tags=arguments.names("favoured", favoured),
            )
        )

    def exclude_clips(self, clips: Names) -> None:
        """In place of those that were excluded before."""
        self._select(replace(self._selection, excluded_clips=arguments.names("clips", clips)))

    def set_weights(self, weights: Mapping[str, float]) -> None:
        """By channel name. Channels that are not named go back to the schema's weight."""
        if not isinstance(weights, Mapping):
            raise MotionMatchError(f"weights is {weights!r}. Pass a dict of channels and their weights.")
        self._select(
            replace(
                self._selection,
                weights={
                    name: arguments.number(f'the weight of "{name}"', weight, 0, 1e6)
                    for name, weight in weights.items()
                },
            )
        )

    def set_user_channel(self, name: str, values: float | Iterable[float]) -> None:
        numbers = tuple(arguments.number(name, value) for value in arguments.several(values))
        self._select(replace(self._selection, user_channels={**self._selection.user_channels, name: numbers}))

    def _select(self, selection: Selection) -> None:
        selection.check(list(self._databases.values()))
        self._handle.set_filter(*selection.filter_for(self.database))
        self._handle.set_user(selection.user_features(self.database))
        self._selection = selection

    def on_event(self, listener: Callable[[Event], object]) -> Callable[[], None]:
        """Calls `listener` with each Event, in order, at the end of the call in which it happened.

        Returns a function that stops it.
        """
        return self._events.listen(arguments.function("the listener", listener), self.database)

    @property
    def action(self) -> str | None:
        """The action that has the whole body."""
        return self.actions.get("")

    @property
    def actions(self) -> dict[str, str]:
        """Every action that plays, by its layer; "" is the whole body."""
        layers = ("", *self.database.layers)
        return {
            layers[track]: self.database.actions[action] for track, action in self._handle.playing_actions()
        }

    def play_action(
        self,
        name: str,
        direction: Direction = None,
        *,
        target: Sequence[float] | None = None,
        target_facing: Direction = None,
    ) -> ActionResult:
        """Starts the clip of an action that best fits the pose and the direction, if the rules allow.

        The direction is the way to go or to face, or for a reaction the side that the hit came from.
        """
        action, toward = self._find_action(name), arguments.direction("direction", direction)
        aim = _target(target, target_facing)
        result = ActionResult(OUTCOMES[self._handle.play(action, toward)])
        if result and (target is not None or target_facing is not None) and self.action == name:
            self._handle.set_target(0, aim)
        self._changed()
        return result

    def release_action(self, name: str) -> None:
        """Lets a held action leave."""
        self._handle.release(self._find_action(name))

    def cancel_action(self, name: str | None = None) -> None:
        """Cuts an action, or all of them, whatever the rules say."""
        self._handle.cancel(-1 if name is None else self._find_action(name))
        self._changed()

    def force(self, clip: str, time: float = 0.0) -> None:
        """Plays a clip from a time, whatever the rules say: as its action, if it has one."""
        self._handle.force(self.database.find_clip(clip), arguments.number("time", time, 0))
        self._changed()

    def set_warp_target(
        self, position: Sequence[float] | None, facing: Direction = None, window: str = ""
    ) -> ActionResult:
        """Where the end of one of the action's warp windows should land: the first, unless another is named.

        Set it again whenever the target moves.
        """
        target, index = _target(position, facing), 0
        if window:
            track = self._handle.state.actions.tracks[0]
            move = self.database._moves[track.move] if track.playing else None
            names = [each.name for each in move.windows] if move else []
            if not move or window not in names:
                return bad_target(f'no action with a warp window "{window}" is playing')
            index = names.index(window)
            step = self.database.travel(self.clip, self.time, max(move.windows[index].end - self.time, 0))[0]
            lands = g.add(self._place[:3], g.turned(g.add(step, move.windows[index].point), self._place[3]))
            if position is not None and math.dist(lands, target[2][:3]) > move.reach:
                return bad_target("the target is out of reach")
        self._handle.set_target(index, target)
        return DONE

    @property
    def is_climbing(self) -> bool:
        """Whether an action is taking the body off the ground. It should then neither fall nor collide."""
        return self._handle.is_climbing()

    def climb(self, name: str, ledge: Ledge) -> ActionResult:
        """Plays the action's clip that best suits the ledge and the speed, with the hands on the edge."""
        if not all(map(math.isfinite, (*ledge.edge, *ledge.normal, ledge.height))):
            return bad_target("the ledge is not finite")
        speed = g.length(vector(self._handle.state.movement.real_velocity))
        plan = plan_climb(self.database, self._openings(name), ledge, self._place[:3], speed)
        if isinstance(plan, str):
            return bad_target(plan)
        if result := self._play_move(plan.move, plan.time):
            for window, target in enumerate(plan.targets):
                self._handle.set_target(window, _target(target, g.scaled(ledge.normal, -1)))
        self._changed()
        return result

    def play_pair(self, name: str, other: "Animator", other_name: str | None = None) -> ActionResult:
        """Starts an action here and one on another character, brings the two into place, and keeps them in
        step."""
        return self._play_pair(name, other, other_name or name, other._place, 1.0, lambda place: place)

    def _play_pair(
        self,
        name: str,
        other: "Animator",
        other_name: str,
        there: Place,
        size: float,
        back: Callable[[Place], Place],
    ) -> ActionResult:
        """`there` and `size` are the other's in this one's space, and `back` takes a place to the other's
        own."""
        if other is self:
            return bad_target("a character cannot be its own partner")
        plan = plan_pair(
            Dancer(self.database, self._openings(name), self._place, 1.0, self._handle.entry_cost),
            Dancer(other.database, other._openings(other_name), there, size, other._handle.entry_cost),
        )
        if isinstance(plan, str):
            return bad_target(plan)
        if refusal := other._handle.permit(plan.moves[1].action):
            return ActionResult(
                OUTCOMES[refusal], f"for the other character, {ActionResult(OUTCOMES[refusal]).reason}"
            )
        if result := self._play_move(plan.moves[0], plan.time):
            other._play_move(plan.moves[1], plan.time)
            for own, (each, partner), place in zip(
                (0, 1), ((self, other), (other, self)), (plan.places[0], back(plan.places[1])), strict=True
            ):
                each._handle.set_target(0, (True, True, place, (plan.time, plan.until)))
                each._pair = weakref.ref(partner), plan.moves[own].index, plan.moves[1 - own].index
        self._changed()
        other._changed()
        return result

    def _keep_pair(self) -> None:
        """If the partner has been cut out of a paired move, so is this one."""
        if (
            self._pair
            and (other := self._pair[0]())
            and self._handle.lost_partner(self._pair[1], other._handle, self._pair[2])
        ):
            self._handle.cancel(self.database._moves[self._pair[1]].action)

    def _openings(self, name: str) -> list[Move]:
        action, barred = self._find_action(name), self._selection.excluded_clips
        moves = (move for move in self.database._moves if move.action == action and move.opens)
        return [move for move in moves if self.database.clips[move.clip].name not in barred]

    def _play_move(self, move: Move, time: float) -> ActionResult:
        return ActionResult(OUTCOMES[self._handle.play_move(move.action, move.number, time)])

    @property
    def _place(self) -> Place:
        place = self._handle.state.place
        return place.x, place.y, place.z, place.yaw

    def set_layer_weight(self, layer: str, weight: float) -> None:
        """From 0 to 1. It multiplies the weight that the animation set gives the layer."""
        if layer not in (layers := self.database.layers):
            raise MotionMatchError(
                f'{self.database.name}: there is no layer "{layer}". {suggestion(str(layer), layers)}'
            )
        self._handle.input.dimming[layers.index(layer)] = 1 - arguments.number("weight", weight, 0, 1)

    def aim(self, direction: Direction) -> None:
        """Turns the spine and the arms toward a direction, over whatever plays; or with None, back."""
        self._handle.input.aim, self._handle.input.uses_arms = (
            arguments.direction("direction", direction),
            True,
        )

    def hold_hand(
        self, hand: str, position: Sequence[float], rotation: Sequence[float] | None = None, *, bone: str = ""
    ) -> ActionResult:
        """Holds the "left" or "right" hand on a point in the world, or in the space of a `bone`.

        With a `rotation` (XYZW) it turns the hand too. Call it again whenever the target moves.
        """
        index, turn = self._find_hand(hand), tuple(rotation or g.IDENTITY)
        if (
            len(position) != 3
            or len(turn) != 4
            or not (g.length(position) < 1e9 and 1e-6 < g.length(turn) < 1e9)
        ):
            return bad_target("the target is not finite")
        carrier = self.database.skeleton.find(bone) + 1 if bone else 0
        grip = True, rotation is not None, carrier, (*position, 0), [part / g.length(turn) for part in turn]
        if not self._handle.grip_is_in_reach(index, grip):
            return bad_target("the target is out of the arm's reach")
        self._handle.input.grips[index], self._handle.input.uses_arms = grip, True
        return DONE

    def release_hand(self, hand: str) -> None:
        self._handle.input.grips[self._find_hand(hand)].holds = False

    def _find_hand(self, hand: str) -> int:
        arms = self.database.skeleton.arms
        for index, arm in enumerate(arms):
            if arm.name == str(hand).removesuffix("_hand") and arm.bones[0] >= 0:
                return index
        raise MotionMatchError(
            f'{self.database.name}: there is no "{hand}" hand with an arm and an elbow. '
            'Pass "left" or "right", and name any that the bake did not find under "bones".'
        )

    def follow_position(self, position: Sequence[float] | None) -> None:
        """Walks after another player's positions as they arrive, in place of the wanted velocity. None ends
        it."""
        self._handle.follow(None if position is None else arguments.vector("position", position))

    def look(self, direction: Direction) -> None:
        """Turns the head, and the spine a little, toward a direction; or with None, back."""
        self._handle.input.look = arguments.direction("direction", direction)

    def _find_action(self, name: str) -> int:
        known = self.database.actions
        if name not in known and (plain := plain_action_name(str(name))) in known:
            return known.index(plain)
        if name not in known:
            hint = (
                suggestion(str(name), known) if known else 'Declare it under "actions" in the animation set.'
            )
            raise MotionMatchError(f'{self.database.name}: there is no action "{name}". {hint}')
        return known.index(name)

    def _changed(self) -> None:
        """Ends any call that may have changed the pose or logged events. Listeners may make such calls."""
        self._events.deliver(self.database)

    def add_database(self, context: str, database: Database) -> None:
        """Another database for the same skeleton, to play while `context` is set to that name."""
        first = self._databases[""]
        if not isinstance(context, str):
            raise MotionMatchError(f"the context is {context!r}. Pass its name first, then the database.")
        if not context or context == self._context:
            raise MotionMatchError(f'the context "{context}" is in use. Choose another name.')
        if not first.skeleton._matches(require_database(database).skeleton):
            raise MotionMatchError(
                f"{database.name}: its skeleton is not that of {first.name}. Bake both with the same model."
            )
        self._databases[context] = database

    @property
    def context(self) -> str:
        """Which added database plays; "" for the first. A change blends."""
        return self._context

    @context.setter
    def context(self, context: str) -> None:
        if not isinstance(context, str) or context not in self._databases:
            hint = suggestion(str(context), [name for name in self._databases if name])
            raise MotionMatchError(f'no database was added for the context "{context}". {hint}')
        if context != self._context:
            self._handle.interrupt()
            self._events.collect(self.database)
            self._left = self.switches, self.clip, self.time
            self._context = context
            self._handle.set_database(self.database._view)
            self._select(self._selection)
            self._changed()

    def follow_path(self, points: Iterable[Sequence[float]] | None, speed: float = 1.4) -> None:
        """Walks through points in the world and stops at the last, in place of the wanted velocity.

        No points end it.
        """
        self._route = _route(points, speed)
        self._handle.set_route(*self._route)

    def save(self) -> bytes:
        """Everything that decides what it does next, for `restore`."""
        named = {
            "motion": self.database._motion_checksum,
            "context": self._context,
            "settings": {
                name: type(each.default)(getattr(self, name)) for name, each in settings.SETTINGS.items()
            },
            "selection": vars(self._selection),
            "route": self._route,
        }
        data = saved_state.pack(named, self._handle.memory())
        self._remember(data)
        return data

    def _remember(self, data: bytes) -> None:
        self._known = (
            saved_state.names_of(data),
            (self._selection, self._route, self._context, {**self._values}),
        )

    def _restore_quickly(self, data: bytes) -> bool:
        """A rollback seldom changes anything that is set by name. False if this one would."""
        names, then = self._known
        now = self._selection, self._route, self._context, self._values
        if now != then or not (memory := saved_state.memory_after(names, data)):
            return False
        if not self._handle.load_memory(memory, self.database._view, keep=True):
            raise saved_state.damaged()
        self._left = None
        self._changed()
        return True

    def restore(self, data: bytes) -> None:
        """Goes back to a saved state. The same inputs then give the same poses and events, bit for bit.

        If the motion has changed since, it keeps the place, velocity, tags and settings, and matches afresh.
        """
        if not self._restore_quickly(data):
            self._restore_by_name(data)

    def _restore_by_name(self, data: bytes) -> None:
        named, memory = saved_state.unpack(data)
        database = self._databases.get(str(named.get("context")))
        if database is None:
            raise MotionMatchError(
                f'{self.database.name}: the state was saved in the context "{named.get("context")}". '
                "Add a database for that context first."
            )
        exact = saved_state.is_of_motion(named, database)
        try:
            values, route = dict(named["settings"]), _route(*named["route"])
            c_settings = settings.to_c(values)
            selection = _selection(named["selection"], list(self._databases.values()))
            c_filter, user = selection.filter_for(database), selection.user_features(database)
        except (TypeError, ValueError, LookupError, AttributeError):
            raise saved_state.damaged() from None
        load = self._handle.load_memory if exact else self._handle.load_body
        if not load(memory, database._view):
            raise saved_state.damaged()
        self._context, self._values, self._selection, self._route = named["context"], values, selection, route
        self._left, point = None, self._handle.state.route_point
        self._handle.pointer.settings = c_settings
        self._handle.set_filter(*c_filter)
        self._handle.set_user(user)
        self._handle.set_route(*route)
        self._handle.state.route_point = point
        if exact:
            self._remember(data)
        self._changed()


def _route(points: Iterable[Sequence[float]] | None, speed: float) -> tuple[list[Vector], float]:
    checked = [arguments.vector("a point of the path", point) for point in arguments.several(points)]
    return checked, arguments.number("speed", speed, 0, arguments.FASTEST)


def _selection(fields: dict[str, Any], databases: Sequence[Database]) -> Selection:
    """Less the clips and channels that are gone."""
    clips = {clip.name for database in databases for clip in database.clips}
    sizes = {channel.name: channel.size for database in databases for channel in database.schema.channels}
    return Selection(
        **{name: tuple(fields[name]) for name in ("required_tags", "excluded_tags", "favoured_tags")},
        excluded_clips=tuple(clip for clip in fields["excluded_clips"] if clip in clips),
        weights={name: weight for name, weight in fields["weights"].items() if name in sizes},
        user_channels={
            name: tuple(arguments.number(name, value) for value in values)
            for name, values in fields["user_channels"].items()
            if sizes.get(name) == len(values)
        },
    )


def _target(position: Sequence[float] | None, facing: Direction) -> tuple[bool, bool, tuple[float, ...]]:
    x, _, z = arguments.direction("the target's facing", facing)
    place = (0, 0, 0) if position is None else arguments.vector("the target", position)
    return position is not None, bool(x or z), (*place, math.atan2(x, z))
