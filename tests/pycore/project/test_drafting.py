"""A bake with no profile: which clips it takes, and the draft that it writes."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import motion_match as mm
from motion_match import assets
from motion_match.assets.glb_writer import write_glb
from motion_match.baker import pipeline
from motion_match.base.errors import MotionMatchError
from motion_match.project.drafting import draft_profile
from tests import mannequin
from tests.databases import own_names
from tests.pycore.baker.rigs import locomotion, mocap, record, write_json


def kept(tmp_path, names):
    """`names` gives each file's name the take that it holds."""
    paths = [record(take).save_glb(tmp_path / f"{name}.glb", "mixamo.com") for name, take in names.items()]
    prepared = pipeline.prepare(paths)
    assert len(prepared.takes) + len(prepared.left_out) == len(names)
    return [take.name for take in locomotion(prepared)]


def test_actions_and_variants_are_left_out_by_name(tmp_path):
    names = {"Breathing Idle": "Idle", "walkforward": "Walk", "Rifle Run": "Run", "Sword_Idle": "Idle"}
    names |= {"Dying": "Idle", "swordattack01": "Idle", "Sitting Idle": "Idle", "Standing Up": "Idle"}
    assert kept(tmp_path, names) == ["Breathing Idle", "walkforward", "Rifle Run"]


def test_clips_whose_names_say_nothing_are_judged_by_their_motion(tmp_path):
    names = {"repos": "Idle", "歩く": "Walk", "07_02": "SpotTurnLeft90", "épée": "Attack1", "salut": "Wave"}
    assert kept(tmp_path, names) == ["repos", "歩く", "07_02"]


def test_a_lone_clip_is_baked_whatever_it_is_with_a_doubt():
    prepared = pipeline.prepare(mannequin.glb("Attack1"))
    assert [take.name for take in prepared.takes] == ["Attack1"]
    assert any(guess.doubtful and guess.field == "clips" for guess in prepared.guesses)


def test_a_model_with_no_clips_is_an_error():
    with pytest.raises(MotionMatchError, match=r"Character.glb: there is no clip to bake"):
        mm.bake(mannequin.mixamo("Walk")[0])


def test_a_stray_file_in_a_folder_is_left_out(tmp_path):
    walk = record("Walk")
    walk.save_glb(tmp_path / "hero.glb")
    walk.without(*walk.names[3:]).save_glb(tmp_path / "flag.glb", "Flutter")
    prepared = pipeline.prepare(tmp_path)
    assert [(left.file, "legs" in left.reason) for left in prepared.left_out] == [("flag.glb", True)]


def test_the_draft_bakes_to_what_no_profile_does(tmp_path):
    folder = tmp_path / "mes fichiers é"
    folder.mkdir()
    shutil.copy(mannequin.glb("Idle", "WalkArcLeft", "RunStopLeftFoot", "Attack1", in_place=True), folder)
    turn = mocap("WalkTurnLeft90").transformed(scale=100)
    turn.frames(range(-1, len(turn.positions) - 1)).save_bvh(folder / "turn.bvh")
    record("Run").frames(range(42)).save_glb(folder / "run.glb", "Armature|Run")
    draft = draft_profile(folder, tmp_path / "profiles")
    assert draft.document["model"] == "../mes fichiers é/mannequin.glb"
    guessed, declared = mm.bake(folder), mm.bake(write_json(tmp_path / "profiles/hero.json", draft.document))
    assert own_names(guessed) == ["Idle", "WalkArcLeft", "RunStopLeftFoot", "Run", "turn", "Attack1"]
    assert declared.features.tobytes() == guessed.features.tobytes()
    assert [declared.row_tags(row) for row in range(len(declared))] == [
        guessed.row_tags(row) for row in range(len(guessed))
    ]


def test_progress_reaches_the_end_of_each_stage():
    reports = []
    pipeline.bake(mannequin.mixamo("Idle", "Walk"), progress=lambda *report: reports.append(report))
    assert [stage for stage, done, total in reports if done == total] == ["Reading", "Preparing", "Indexing"]


def played(database, velocity):
    hero = mm.Character(database)
    for step in range(120):
        hero.update(1 / 60, velocity=velocity if step > 10 else (0, 0, 0), facing=(0, 0, 1))
    return hero.clip


def test_in_place_idle_walk_and_run_are_each_chosen_at_their_speed():
    database = mm.bake(mannequin.glb(*mannequin.BASIC, in_place=True))
    assert [played(database, (0, 0, speed)) for speed in (0, 1.4, 4)] == list(mannequin.BASIC)


def test_idle_is_left_for_each_of_eight_strafes():
    database = mm.bake(mannequin.glb("Idle", *mannequin.STRAFES, in_place=True))
    bearings = np.radians(np.arange(0, 360, 45))
    assert [played(database, (1.4 * np.sin(b), 0, 1.4 * np.cos(b))) for b in bearings] == list(
        mannequin.STRAFES
    )


def test_a_motionless_take_beside_the_real_one_is_left_out(tmp_path):
    asset = assets.load(mannequin.mixamo("Walk")[1])
    tracks = tuple(
        replace(track, values=track.values[[0] * len(track.times)]) for track in asset.clips[0].tracks
    )
    write_glb(
        tmp_path / "Walking.glb",
        asset.skeleton,
        [replace(asset.clips[0], name="Take 001", tracks=tracks), *asset.clips],
    )
    assert [(take.name, take.origin.clip) for take in pipeline.prepare(tmp_path).takes] == [
        ("Walking", "mixamo.com")
    ]


def test_a_file_that_was_saved_as_fixed_or_flipped_is_still_locomotion(tmp_path):
    names = {"Idle": "Idle", "walk_fixed": "Walk", "Run_fix2": "Run", "WalkFlipped": "Walk", "Fixing": "Idle"}
    assert kept(tmp_path, names) == ["Idle", "walk_fixed", "Run_fix2", "WalkFlipped"]
