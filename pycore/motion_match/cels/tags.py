"""Gives each anim that follows a tag the cels that the art has now."""

from motion_match.base.errors import suggestion
from motion_match.base.names import spelt_as_in
from motion_match.cels.atlases import Atlas
from motion_match.cels.fields import MAX_ITEMS, MAX_PROBLEMS
from motion_match.cels.model import Cel, Event, Node, Problem


def follow_tags(nodes: list[Node], atlas: Atlas | None) -> list[Problem]:
    """An anim whose tag cannot be had shows one cel of that name, so that the rest still plays."""
    problems: list[Problem] = []
    room = MAX_ITEMS
    drivers = {name for node in nodes for name in (node.driver, *node.writes) if name}
    for node in nodes:
        if node.tag is None:
            continue
        node.cels = [Cel(node.place / "tag", node.tag, duration=node.duration)]
        name = spelt_as_in(atlas.animations, node.tag) if atlas else ""
        if atlas is None or len(problems) >= MAX_PROBLEMS:
            continue
        if name not in atlas.animations:
            hint = suggestion(name, list(atlas.animations)[:1000])
            problems.append(
                Problem("error", str(node.place / "tag"), f'{atlas.path} has no tag "{name}". {hint}')
            )
            continue
        tag = atlas.animations[name]
        node.play = node.play or ("hold" if tag.repeat and node.mode == "auto" else None)
        order = tag.order(node.play in (None, "loop"), room)
        if (room := room - len(order)) < 0:
            message = f"the graph's tags come to more than {MAX_ITEMS:,} cels. Repeat them less."
            return [*problems, Problem("error", str(node.place / "tag"), message)]
        frames = []
        for (cel, events), number in zip(events_by_frame(node, atlas), tag.frames, strict=True):
            writes = {spelt_as_in(drivers, key): value for key, value in atlas.events.get(number, {}).items()}
            writes |= {key: value for event in events for key, value in event.writes.items()}
            seconds = node.duration or atlas.frames[number].duration or 0.0
            frames.append(Cel(node.place / "tag", cel, None, seconds, writes))
        for event in node.events:
            if not -len(frames) <= _frame_of(event, atlas, name) < len(frames):
                message = f'the tag "{name}" has only {len(frames)} frames, so this is on its last. Move it.'
                problems.append(Problem("warning", str(event.place / "frame"), message))
        node.cels = [frames[place] for place in order]
    return problems


def events_by_frame(node: Node, atlas: Atlas) -> list[tuple[str, list[Event]]]:
    """For each frame of the node's tag, its cel and the file's events on it."""
    name = spelt_as_in(atlas.animations, node.tag or "")
    frames: list[tuple[str, list[Event]]] = [
        (cel, []) for cel in (atlas.names_in(name) if name in atlas.animations else ())
    ]
    for event in node.events if frames else ():
        place = _frame_of(event, atlas, name)
        frames[place if -len(frames) <= place < len(frames) else -1][1].append(event)
    return frames


def _frame_of(event: Event, atlas: Atlas, tag: str) -> int:
    """The place in the tag of the event's drawing. If that is drawn over, the event keeps its number."""
    if event.drawing is None:
        return event.frame
    frames = atlas.animations[tag].frames
    nearest_first = sorted(range(len(frames)), key=lambda place: (abs(place - event.frame), -place))
    return next((at for at in nearest_first if atlas.checksum(frames[at]) == event.drawing), event.frame)
