"""Names, directions, anims that end, and turning."""

import json
import math
import unicodedata
from itertools import accumulate
from random import Random

import pytest

from motion_match import MotionMatchError
from motion_match.cels import CelGraph

COMPASS = ["right", "down_right", "down", "down_left", "left", "up_left", "up", "up_right"]


def anim(name, count=3, play="loop", **fields):
    return {"name": name, "cels": [f"{name}{n}" for n in range(count)], "play": play, **fields}


def start(*nodes, **fields):
    return CelGraph({"root": {"driver": "state", "nodes": list(nodes)}, **fields}).create()


def play(state, count, /, **drivers):
    state.update(drivers)
    return " ".join(state.resolve() for _ in range(count))


def test_a_branch_is_called_by_its_name_its_id_its_target_or_its_cel():
    state = start(anim("idle"), {"id": "Run", "cel": "r"}, {"ref": "jump"}, "fall", defs={"jump": "j"})
    assert [play(state, 1, state=name) for name in ("fall", "jump", " run", "idle")] == [
        "fall",
        "j",
        "r",
        "idle0",
    ]
    state.set("state", -1)
    assert (state.branch("state"), state.branch("other")) == ("fall", "")
    with pytest.raises(MotionMatchError, match=r'no branch "jmup"\. Did you mean "jump"'):
        state.update({"other": 1, "state": "jmup"})
    assert state.values() == {"state": -1}


def test_a_file_gives_values_and_transitions_by_name():
    turn = {"from": "run", "to": "idle", "cels": ["skid"]}
    root = {"driver": "state", "nodes": ["idle", {"cel": "run", "drivers": {"state": "idle"}}]}
    state = CelGraph({"drivers": {"state": "run"}, "root": root | {"transitions": [turn]}}).create()
    assert play(state, 3) == "run skid idle"


def test_a_name_that_two_switches_place_differently_is_refused():
    state = start(*({"driver": "x", "nodes": names} for names in (["a", "b", "c"], ["b", "a", "c"])))
    assert play(state, 1, x="c") == "c"
    with pytest.raises(MotionMatchError, match='have "a" in different places'):
        state.set("x", "a")


def test_a_save_keeps_a_name_when_the_branches_are_reordered():
    before, after = start("idle", "run"), start("idle", "walk", "run")
    before.set("state", "run")
    after.restore(json.dumps(before.save()))
    assert after.resolve() == "run"


def test_accents_match_however_they_are_encoded():
    whole, apart = (unicodedata.normalize(form, "épée") for form in ("NFC", "NFD"))
    state = CelGraph(
        {"defs": {whole: "a"}, "root": {"driver": apart, "nodes": ["b", {"ref": apart}]}}
    ).create()
    assert {play(state, 1, **{driver: name}) for driver in (whole, apart) for name in (whole, apart)} == {"a"}
    assert list(state.values().values()) == [1]


@pytest.mark.parametrize(
    "drawn",
    [
        ["right"],
        ["left"],
        ["down", "right", "up"],
        COMPASS[::2],
        ["down_left", "up_left"],
        COMPASS[2:7],
        COMPASS,
    ],
)
def test_a_vector_picks_the_nearest_direction_and_mirrors_what_is_not_drawn(drawn):
    units = {
        name: (math.cos(at * math.pi / 4), math.sin(at * math.pi / 4)) for at, name in enumerate(COMPASS)
    }
    looks = {(name, False): units[name] for name in drawn}
    for name in drawn:
        x, y = units[name]
        if all(math.dist((-x, y), unit) > 0.1 for unit in looks.values()):
            looks[name, True] = -x, y
    state, random = CelGraph({"root": {"directions": {name: name for name in drawn}}}).create(), Random(0)
    for _ in range(200):
        x, y = random.gauss(0, 100), random.gauss(0, 100)
        for vector in ((x, y), (0, 0)):
            state.set("facing", vector)
            assert (state.resolve(), state.flip) == max(
                looks, key=lambda at: looks[at][0] * x + looks[at][1] * y
            )


def test_a_tie_keeps_the_direction_that_it_came_from():
    def faces(drawn, *values):
        state = CelGraph({"root": {"directions": {name: name for name in drawn}}}).create()
        return " ".join(state.set("facing", value) or state.branch("facing") for value in values)

    keys = (0, -1), (1, -1), (1, 0), (1, -1), (1, -1), (1, 1), (-1, 1), "left", (-1, 1)
    assert faces(["down", "right", "up"], *keys) == "up up right right right right down left left"
    keys = (0, -1), (-1, 0), (0, -1), (0, 1), (0, -1), 1, 0, -0.3, 0, 250
    assert faces(["right"], *keys) == "right left left left left right right left left right"


def test_a_vector_is_refused_where_there_are_no_directions():
    with pytest.raises(MotionMatchError, match=r'takes no vector\. Did you mean "facing"'):
        start({"directions": {"right": "a"}}).set("faceing", (1, 0))


def test_a_batch_takes_names_and_vectors():
    root = {"driver": "state", "nodes": ["idle", {"name": "run", "directions": {"right": "r", "up": "u"}}]}
    batch = CelGraph({"root": root}).create_batch(3, {"state": "run", "facing": (-1, 0)})
    batch.set("facing", [(0, -1), (0, 0), (1, 0)])
    batch.set("state", ["run", "run", "idle"])
    batch.resolve()
    assert (batch.cels, list(batch.flips)) == (["u", "r", "idle"], [False, True, False])


def test_an_anim_starts_when_it_is_entered_and_loops_returns_or_holds():
    state, ends = start(anim("i"), anim("r"), anim("a", 2, "once"), anim("d", 2, "hold")), []
    state.on_finished(ends.append)
    assert play(state, 2) + " " + play(state, 4, state="r") == "i0 i1 r0 r1 r2 r0"
    assert (play(state, 2, state="a"), ends) == ("a0 a1", [])
    assert (play(state, 2), state.branch("state"), ends) == ("r0 r1", "r", ["a"])
    assert (play(state, 5, state="d"), ends) == ("d0 d1 d1 d1 d1", ["a", "d"])


def test_a_held_cel_writes_once():
    state, heard = start({"cels": ["a", {"cel": "b", "drivers": {"thud": 1}}], "play": "hold"}), []
    state.on_event(lambda *write: heard.append(write))
    assert (play(state, 4), heard) == ("a b b b", [("thud", 1)])


def test_a_loop_waits_for_an_anim_that_plays_once_and_another_ending_does_not():
    nodes = anim("i"), anim("r"), anim("a", 3, "once"), anim("h", 1, "once"), anim("j", 1, "hold")
    state = start(*nodes, anim("e", 3, "once", interruptible=True))
    state.set("state", "a")
    assert [play(state, 1, state="r") for _ in range(4)] == ["a0", "a1", "a2", "r0"]
    assert play(state, 1, state="a") + play(state, 2, state="h") == "a0h0 r0"
    assert play(state, 1, state="e") + play(state, 1, state="i") == "e0i0"
    play(state, 1, state="j")
    state.set("state", "a")
    assert [play(state, 1, state="j") for _ in range(4)] == ["a0", "a1", "a2", "j0"]


def test_an_anim_that_the_graph_starts_on_or_that_is_cut_off_from_above_returns():
    assert play(start(anim("s", 2, "once"), anim("i")), 3) == "s0 s1 i0"
    body = {"driver": "attack", "nodes": [anim("i"), anim("a", 3, "once")]}
    state = start(body, "hurt", temporary=["attack"])
    assert play(state, 4, attack=1) == "a0 a1 a2 i0"
    assert play(state, 2, attack=1) + play(state, 1, state=1) + play(state, 1, state=0) == "a0 a1hurti0"


RUN = {"cels": ["r0", {"cel": "r1", "drivers": {"step": 1}}, "r2"], "driver": "frame", "auto": True}
OTHER = RUN | {"cels": ["l0", {"cel": "l1", "drivers": {"step": 1}}, "l2"]}
TURNING = {
    "mirror driver": {"root": RUN, "mirrorDriver": "x", "temporary": ["frame"]},
    "mirrored ref": {
        "root": {"driver": "x", "nodes": [RUN, {"ref": "run", "mirror": True}]},
        "defs": {"run": RUN},
    },
    "shared counter": {"root": {"driver": "x", "nodes": [RUN, OTHER]}},
    "set above": {
        "root": {"driver": "x", "nodes": [{"ref": "run", "setDrivers": {"side": side}} for side in (0, 1)]},
        "defs": {"run": RUN},
        "mirrorDriver": "side",
    },
    "directions": {
        "root": {"driver": "x", "directions": {"down": RUN, "right": OTHER}},
        "temporary": ["frame"],
    },
}


@pytest.mark.parametrize("way", TURNING)
def test_turning_shows_at_once_and_keeps_the_pace(way):
    state, steps = CelGraph(TURNING[way] | {"fps": 8, "responsive": True}).create(), []
    state.on_event(lambda *write: steps.append(write), "step")
    for tick in range(192):
        state.set("x", tick % 2)
        state.tick(1 / 64)
        assert (state.cel[1], state.flip or state.cel[0] == "l") == (str(tick // 8 % 3), tick % 2)
    assert len(steps) == 8


@pytest.mark.parametrize("directions_first", [False, True])
def test_a_character_shows_what_the_time_since_its_last_change_says(directions_first):
    """In ticks: whatever the stick does, the cel is the one that the durations put at this time."""
    plays, sides = {"idle": "loop", "run": "loop", "hit": "once", "die": "hold"}, ["down", "right", "up"]
    for seed in range(40):
        random = Random(seed)
        ticks = {name: [random.randint(1, 6) for _ in range(random.randint(1, 4))] for name in plays}

        def leaf(name, side, ticks=ticks):
            cels = [{"cel": f"{name} {side} {n}", "duration": t / 64} for n, t in enumerate(ticks[name])]
            return {"name": name, "cels": cels, "play": plays[name]}

        nodes = [{"name": name, "directions": {side: leaf(name, side) for side in sides}} for name in plays]
        by_side = {side: {"driver": "state", "nodes": [leaf(name, side) for name in plays]} for side in sides}
        root = {"directions": by_side} if directions_first else {"driver": "state", "nodes": nodes}
        graph = CelGraph({"root": root, "responsive": True})
        state, now, back, time, side = graph.create(), "idle", "idle", -1, "down"
        for _ in range(300):
            time += 1
            is_over = time == sum(ticks[now]) and plays[now] != "loop"
            ended = now if is_over else None
            if random.random() < 0.5:
                state.set("facing", side := random.choice([*sides, "left"]))
            if random.random() < 0.08:
                state.set("state", wanted := random.choice(list(plays)))
                if now == "hit" and (plays[wanted] == "loop" or wanted == back):
                    back = wanted
                elif wanted != now:
                    back, now, time, is_over = back if now == "hit" else now, wanted, 0, False
            if now == "hit" and is_over:
                now, time = back, 0
            if random.random() < 0.1:
                saved, state = json.dumps(state.save()), graph.create()
                state.restore(saved)
            decided = state.tick(1 / 64)
            at = time % sum(ticks[now]) if plays[now] == "loop" else time
            number = min(sum(end <= at for end in accumulate(ticks[now])), len(ticks[now]) - 1)
            assert (state.cel, state.flip) == (
                f"{now} {side.replace('left', 'right')} {number}",
                side == "left",
            )
            assert (state.finished if decided else None) == ended


def test_a_side_with_fewer_cels_ends_all_the_same():
    sides = {"down": anim("long", 4, "once"), "right": anim("short", 2, "once")}
    state = start("idle", {"name": "hit", "directions": sides})
    assert (
        play(state, 3, state="hit") + " " + play(state, 2, facing="right") == "long0 long1 long2 short1 idle"
    )
