"""Actions, layers and events as an animation set declares them."""

import math
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import motion_match as mm
from motion_match.baker import pipeline
from motion_match.baker.takes.actions import Cancel, Layer
from motion_match.baker.takes.take import Event
from motion_match.base.errors import MotionMatchError
from motion_match.cli.main import main
from tests import mannequin
from tests.pycore.baker.rigs import write_json

PROFILES = Path(__file__).parents[4] / "profiles"
CLIPS = (
    "Idle",
    "Walk",
    "Attack1",
    "Attack2",
    "DodgeLeft",
    "BlockEnter",
    "BlockHold",
    "BlockLeave",
    "HitLeft",
)


def prepare(folder, **animations):
    return pipeline.prepare(
        write_json(folder / "hero.json", {"model": mannequin.glb(*CLIPS), "animations": animations})
    )


def test_naming_a_clip_in_an_action_is_enough_to_bake_it(tmp_path):
    block = {"clips": "BlockEnter", "hold": "BlockHold", "leave": "BlockLeave"}
    prepared = prepare(
        tmp_path,
        actions={"attack": ["Attack1", "Attack2"], "dodge": "DodgeLeft", "block": block},
        mirror=True,
    )
    takes = {take.name: take for take in prepared.takes}
    assert set(takes) == {*CLIPS, "Idle_mirrored", "Walk_mirrored"} - {"HitLeft"}
    assert [name for name in CLIPS[2:-1] if takes[name].loop or takes[name].tags] == ["BlockHold"]
    assert (takes["DodgeLeft"].path_source, takes["BlockHold"].origin.as_authored) == ("root", True)
    assert [move.stage for move in prepared.actions[2].moves] == ["start", "hold", "leave"]
    hero = mm.Character(prepared.assemble())
    hero.play_action("dodge")
    hero.update(1 / 60, velocity=(0, 0, 0))
    assert hero.clip == "DodgeLeft"


def test_windows_and_events_follow_trim_and_retiming(tmp_path):
    events = [
        {"name": "cut", "time": 0.05},
        {"name": "hit", "time": 0.5},
        {"name": "trail", "start": 0, "end": 0.3},
    ]
    first = {"clip": "Attack1", "start": 0.1, "end": 0.7, "speed": 2, "events": events, "protected": [0, 0.5]}
    first |= {"combo_window": [0.3, 0.7], "warp": [0.1, 0.3], "cancels": {"start": 0.5, "by": "attack"}}
    prepared = prepare(tmp_path, actions={"attack": {"combo": [first, "Attack2"]}})
    opening, follow = prepared.actions[0].moves
    assert (opening.next, follow.stage, follow.combo) == ("Attack2", "follow", None)
    assert [*opening.protected, *opening.combo, *opening.windows[0].span] == pytest.approx(
        [0, 0.2, 0.1, 0.3, 0, 0.1]
    )
    assert opening.cancels == (Cancel(pytest.approx((0.2, 0.3)), ("attack",)),)
    assert prepared.takes[0].events == (
        Event("hit", pytest.approx(0.2)),
        Event("trail", 0, pytest.approx(0.1)),
    )


def test_a_mirrored_reaction_serves_the_other_side(tmp_path):
    prepared = prepare(tmp_path, actions={"hit": [{"clip": "HitLeft", "direction": "Left", "mirror": True}]})
    moves = [(move.clip, move.direction) for move in prepared.actions[0].moves]
    assert moves == [("HitLeft", math.pi / 2), ("HitLeft_mirrored", -math.pi / 2)]


def test_two_actions_share_a_clip_and_its_events(tmp_path):
    actions = {
        "upper": {"clips": "Attack1", "layer": "top"},
        "attack": [{"clip": "Attack1", "events": [{"name": "hit", "time": 0.3}]}],
    }
    prepared = prepare(tmp_path, actions=actions, layers={"top": "spine"})
    assert [(take.name, len(take.events)) for take in prepared.takes] == [
        ("Attack1", 1),
        ("Idle", 0),
        ("Walk", 0),
    ]
    assert prepared.layers == (Layer("top", ("spine",)),)
    assert prepared.rig.names[prepared.rig.roles["spine"]] == "Spine"


def test_an_action_names_a_clip_of_the_sets_files(tmp_path):
    model, *_ = mannequin.mixamo("Idle", "Attack1")
    profile = {"animations": {"files": model.parent, "actions": {"attack": "Attack1"}}}
    prepared = pipeline.prepare(write_json(tmp_path / "hero.json", profile))
    assert prepared.actions[0].moves[0].clip == "Attack1"
    assert not prepared.left_out


def test_an_exported_glb_keeps_its_actions(tmp_path):
    first = {
        "clip": "Attack1",
        "start": 0.1,
        "events": [{"name": "hit", "time": 0.3}],
        "cancels": {"start": 0.5},
    }
    actions = {"attack": {"combo": [first, "Attack2"], "layer": "top"}, "block": {"hold": "BlockHold"}}
    actions["hit"] = {"clips": {"clip": "HitLeft", "mirror": True}, "direction": "left", "priority": 2}
    before = prepare(tmp_path, actions=actions, layers={"top": {"bones": "chest", "without": "head"}})
    run = CliRunner().invoke(
        main,
        [
            "prepare",
            str(tmp_path / "hero.json"),
            "-o",
            str(tmp_path / "out/hero.glb"),
            "--profile",
            str(tmp_path / "out/hero.json"),
        ],
    )
    assert run.exit_code == 0, run.output
    after = pipeline.prepare(tmp_path / "out/hero.json")

    def outline(prepared):
        moves = [
            (a.name, a.layer, a.priority, m.clip, m.stage, m.next, m.direction)
            for a in prepared.actions
            for m in a.moves
        ]
        return moves, prepared.layers, {take.name: take.events for take in prepared.takes}

    assert outline(after) == outline(before)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("Atack1", r'clips\[0\].clip: .* Did you mean "Attack1"'),
        ({"priority": 1}, "the action has no clip"),
        ({"clips": "Attack1", "leave": "BlockLeave"}, '"leave" follows a "hold"'),
        ({"clips": "Attack1", "layer": "tpo"}, 'layer: .* Did you mean "top"'),
        ({"combo": ["Attack1", "Attack1"]}, "a clip comes twice"),
        ([{"clip": "Attack1", "warp": [0, 30]}], r"warp: 0 to 30 s is not a window inside"),
        (
            [{"clip": "Attack1", "end": 0.3, "entry": [0.4, 0.5]}],
            "entry: 0.4 to 0.5 s is not a window inside",
        ),
        ([{"clip": "Attack1", "combo_window": [0, 1]}], 'belongs to a clip of a "combo"'),
        ([{"clip": "Attack1", "direction": "lfet"}], 'Did you mean "left"'),
        ([{"clip": "Attack1", "cancels": {"by": "attakc"}}], 'Did you mean "attack"'),
        ([{"clip": "Attack1", "events": [{"name": "hit"}]}], 'give a "time"'),
        ([{"clip": "Attack1", "events": [{"name": "hit", "time": 24}]}], "events: 24 s is past the end"),
    ],
)
def test_a_mistake_in_an_action_names_its_place(action, message, tmp_path):
    with pytest.raises(MotionMatchError, match=rf"hero.json: animations.actions.attack.*{message}"):
        prepare(tmp_path, actions={"attack": action}, layers={"top": "spine"})


@pytest.mark.parametrize(
    ("profile", "actions"),
    [
        (
            "knight",
            {"attack": "1H_Melee_Attack_Slice_Diagonal", "block": "Block", "hit": "Hit_", "dodge": "Dodge_"},
        ),
        ("quaternius", {"attack": "Sword_Attack_RM", "roll": "Roll_RM"}),
    ],
)
def test_the_shipped_profiles_play_their_actions(data, profile, actions):
    database = mm.bake(PROFILES / f"{profile}.json", assets=data)
    for action, clip in actions.items():
        hero = mm.Character(database)
        hero.play_action(action)
        hero.update(1 / 60, velocity=(0, 0, 0))
        assert hero.clip.startswith(clip)


@pytest.mark.parametrize("plain", [{"clip": "attack1"}, {"clip": "Attack1", "file": "hero.glb"}])
def test_a_clip_is_shared_however_it_is_named(tmp_path, plain):
    shutil.copy(mannequin.glb("Idle", "Walk", "Attack1"), tmp_path / "hero.glb")
    actions = {"slash": [plain], "attack": [plain | {"events": [{"name": "hit", "time": 0.3}]}]}
    profile = {"model": "hero.glb", "animations": {"actions": actions}}
    prepared = pipeline.prepare(write_json(tmp_path / "hero.json", profile))
    assert [action.moves[0].clip for action in prepared.actions] == ["Attack1", "Attack1"]
    assert [len(take.events) for take in prepared.takes if "Attack" in take.name] == [1]
