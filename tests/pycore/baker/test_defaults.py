"""What a profile says is what is baked, however it is typed, and a bake knows when it is out of date."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import motion_match as mm
from motion_match import assets
from motion_match.baker import pipeline
from motion_match.baker.bodies.body import measure_body
from motion_match.baker.documents.clip_entry import ClipEntry
from motion_match.baker.documents.skeleton_settings import SkeletonSettings
from motion_match.baker.guesses import Notes
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.baker.takes.take import TagRange
from motion_match.base.errors import MotionMatchError
from motion_match.project.doctor.project import check_database
from motion_match.project.editor import jobs
from motion_match.project.staleness import stale_sources
from tests import mannequin
from tests.databases import own_names
from tests.pycore.baker.rigs import in_character, prepare_clips, record, write_json

PATH = {"times": [0, 1], "positions": [[0, 0], [0, 0.9]]}


def heights(prepared, take=0):
    return np.array([in_character(prepared, prepared.takes[take], b)[:, 1] for b in ("hips", "left_toe")])


def retargeted(folder, floors):
    clips = [{"file": file, "name": file} for file in floors]
    skeletons = {file: {"floor": floor} for file, floor in floors.items()}
    prepared = prepare_clips(folder, mannequin.glb("Idle"), *clips, animations={"skeletons": skeletons})
    assert not prepared.bodies.by_file[folder / clips[0]["file"]].retarget.same_rig
    return prepared


@pytest.fixture(scope="module")
def walk():
    return record("Walk").with_other_bone_axes()


@pytest.fixture(scope="module")
def own():
    return heights(pipeline.prepare(mannequin.glb("Walk")))


@pytest.mark.parametrize(("lifted", "floor"), [(0, -0.2), (0, 0.02), (0.5, 0.5), (0.1, 0.1)])
def test_a_retargeted_clip_is_as_high_as_it_is_above_its_declared_floor(tmp_path, walk, own, lifted, floor):
    walk.transformed(offset=(0, lifted, 0)).save_glb(tmp_path / "a.glb")
    np.testing.assert_allclose(
        heights(retargeted(tmp_path, {"a.glb": floor})), own + lifted - floor, atol=0.01
    )


def test_two_files_of_one_skeleton_each_keep_their_floor(tmp_path, walk, own):
    walk.save_glb(tmp_path / "a.glb")
    walk.placed(0, (0, 0.5, 0)).save_glb(tmp_path / "b.glb")
    prepared = retargeted(tmp_path, {"a.glb": 0, "b.glb": 0.5})
    np.testing.assert_allclose([heights(prepared, 0), heights(prepared, 1)], [own, own], atol=0.01)


def test_the_floor_counts_for_a_skinned_file_that_rests_on_the_origin(tmp_path, walk, own):
    walk.placed(0, (0, 0.5, 0)).save_glb(tmp_path / "a.glb")
    asset = replace(assets.load(tmp_path / "a.glb"), has_mesh=True)
    clips, notes = [SourceClip("a", asset, asset.clips[0], ClipEntry(clip="a"), "", True)], Notes("", [])
    body = measure_body(asset, clips, SkeletonSettings(floor=0.5), "", notes)
    assert body.stance.positions[body.toes, 1] == pytest.approx(
        walk.positions[0, walk.names.index("LeftToes"), 1]
    )


def tagged_set(folder, run, walk=(), **animations):
    clips = "Idle", {"clip": "Walk", "tags": walk}, {"clip": "Run", "tags": run}
    return prepare_clips(folder, mannequin.glb("Idle", "Walk", "Run"), *clips, animations=animations)


def clip_at_a_run(database, **tags):
    hero = mm.Character(database)
    hero.set_tags(**tags)
    for _ in range(120):
        hero.update(1 / 60, velocity=(0, 0, 4))
    return hero.clip.partition("_")[0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("typed", ["Crouch", "crouch ", {"tag": " CROUCH"}])
def test_a_context_is_one_however_it_is_typed(tmp_path, typed):
    database = tagged_set(tmp_path, [typed]).assemble()
    assert database.contexts == ("crouch", "fall")
    assert clip_at_a_run(database) == "Walk"
    assert clip_at_a_run(database, required=["Crouch "]) == "Run"


def test_a_tag_of_the_users_keeps_its_first_spelling(tmp_path):
    database = tagged_set(tmp_path, ["armed ", "RUN"], ["Armed"], contexts=["ARMED"]).assemble()
    assert (database.tags[:2], database.contexts) == (("Armed", "idle"), ("Armed",))


@pytest.mark.filterwarnings("error")
def test_an_older_database_with_two_spellings_plays_as_it_did(tmp_path):
    prepared = tagged_set(tmp_path, [])
    takes = [
        replace(t, tags=(TagRange(tag),))
        for t, tag in zip(prepared.takes, ("Rest ", "aim", "Aim"), strict=True)
    ]
    database = replace(prepared, takes=takes).assemble()
    played = [clip_at_a_run(database, required=[tag]) for tag in ("aim", "Aim", "Rest ", "rest")]
    assert played == ["Walk", "Run", "Idle", "Idle"]


@pytest.mark.parametrize("inside", [False, True])
def test_every_path_may_start_at_the_godot_project(tmp_path, monkeypatch, inside):
    (tmp_path / "project.godot").touch()
    (tmp_path / "clips").mkdir()
    shutil.copy(mannequin.glb("Idle"), tmp_path / "hero.glb")
    shutil.copy(mannequin.glb("Run"), tmp_path / "clips/run.glb")
    record("Walk", in_place=True).with_other_bone_axes().save_glb(tmp_path / "walk.glb")
    write_json(tmp_path / "path.json", PATH)
    write_json(tmp_path / "base.json", {"extends": "locomotion"})
    write_json(tmp_path / "sets/schema.json", {"extends": "res://base.json"})
    clips = [{"file": "../hero.glb"}, {"file": "res://walk.glb", "motion_file": "res://path.json"}]
    moves = {"clips": clips, "files": "res://clips", "skeletons": {"res://walk.glb": {"up": "+y"}}}
    write_json(tmp_path / "sets/moves.json", moves)
    fields = {
        "model": "res://hero.glb",
        "animations": "res://sets/moves.json",
        "schema": "res://sets/schema.json",
    }
    profile = write_json(tmp_path / "motion/hero.json", fields)
    if inside:
        monkeypatch.chdir(profile.parent)
        profile = profile.name
    database = mm.bake(profile)
    assert own_names(database) == ["Idle", "Walk", "Run"]
    assert {"../hero.glb", "../base.json", "../path.json", "../clips/run.glb"} < set(database.sources)
    assert stale_sources(database.sources, profile) == {}


@pytest.fixture
def hero(tmp_path):
    shutil.copy(mannequin.glb("Idle", "Walk", "Run", in_place=True), tmp_path / "hero.glb")
    clips = ["Idle", "Walk", {"clip": "Run", "velocity": [0, 0, 4]}]
    return write_json(tmp_path / "hero.json", {"model": "hero.glb", "animations": {"clips": clips}})


@pytest.mark.parametrize(
    ("baked", "named"), [("hero.json",) * 2, ("hero.json", ""), ("hero.glb",) * 2, ("", "")]
)
def test_a_motion_file_that_a_bake_would_now_read_makes_it_stale(tmp_path, hero, baked, named):
    sources = mm.bake(tmp_path / baked).sources
    write_json(tmp_path / "Swim.motion.json", PATH)
    if baked == "hero.json":
        write_json(tmp_path / "Run.motion.json", PATH)
    assert stale_sources(sources, tmp_path / named) == {}
    for added in ("Walk.motion.json", "hero.Walk.motion.json"):
        write_json(tmp_path / added, PATH)
        assert stale_sources(sources, tmp_path / named) == {added: "new"}
        sources = mm.bake(tmp_path / baked).sources
        assert stale_sources(sources, tmp_path / named) == {}


@pytest.mark.parametrize("added", ["Walk.motion.json", "clips/more/Run.glb"])
def test_the_editor_watches_for_files_that_would_change_the_bake(tmp_path, hero, added):
    (tmp_path / "clips/more").mkdir(parents=True)
    shutil.copy(mannequin.glb("Idle"), tmp_path / "clips")
    write_json(hero, {"model": "hero.glb", "animations": {"clips": ["Walk"], "files": "clips"}})
    database, report = str(tmp_path / "hero.mmdb"), str(tmp_path / "report")
    stamps = jobs.bake(database, database, report, lambda *_: None)["files"]
    assert stamps == {path: jobs.stamp(path) for path in stamps}
    shutil.copy(
        mannequin.glb("Run") if added.endswith("glb") else write_json(tmp_path / "p", PATH), tmp_path / added
    )
    assert stamps != {path: jobs.stamp(path) for path in stamps}
    assert jobs.bake(database, "", report, lambda *_: None, when="never")["stale"] == f"{added} is new"
    assert check_database(tmp_path, tmp_path / "hero.mmdb").status == "warning"


@pytest.mark.parametrize(
    ("animations", "limit", "stages"),
    [
        ({"clips": [{"clip": "Walk", "tags": f"t{i}"} for i in range(65)]}, "64", set()),
        ({"clips": [{"clip": "Walk", "cost_bias": i} for i in range(1100)]}, "1024", set()),
        ({"clips": [{"clip": "Walk", "cost_bias": i} for i in range(513)]}, "1024", set()),
        ({"layers": {f"l{i}": "spine" for i in range(8)}}, "7", set()),
        (
            {"clips": [{"clip": "Walk", "tags": [f"t{i}" for i in range(64)]}, "Run"]},
            "64",
            {"Reading", "Preparing"},
        ),
    ],
)
def test_a_limit_is_refused_before_the_work(hero, animations, limit, stages):
    write_json(hero, {"model": "hero.glb", "animations": animations})
    seen = []
    with pytest.raises(MotionMatchError, match=f"the limit is {limit}"):
        pipeline.bake(hero, progress=lambda stage, done, _: seen.append((stage, done)))
    assert {stage for stage, _ in seen} == stages
    assert ("Preparing", 1) not in seen


def with_fingers(recording, *chains):
    for chain in chains:
        for parent, name in zip(("LeftHand", *chain), chain, strict=False):
            recording = recording.with_bone(name, parent, like="LeftHand")
    return recording


@pytest.mark.parametrize(
    ("thumb", "little"),
    [
        (["thumb_01_l", "thumb_02_l"], ["pinky_metacarpal_l", "pinky_01_l", "pinky_02_l"]),
        (["LeftThumbMetacarpal", "LeftThumbProximal"], ["LeftLittleProximal", "LeftLittleIntermediate"]),
        (["DEF-thumb.01.L", "DEF-thumb.02.L"], ["DEF-palm.04.L", "DEF-f_pinky.01.L", "DEF-f_pinky.02.L"]),
    ],
)
def test_fingers_bend_as_the_clips_do_whatever_they_are_called(tmp_path, thumb, little):
    theirs = [f"mixamorig:LeftHand{finger}{joint}" for finger in ("Thumb", "Pinky") for joint in (1, 2)]
    source = with_fingers(record("Walk"), theirs[:2], theirs[2:])
    bends = np.radians([10, 30, 50, 90])
    source.rotations[1:, -4:] @= Rotation.from_euler("z", bends[:, None]).as_matrix()
    source.renamed({"LeftHand": "LeftWrist"}).with_other_bone_axes().save_glb(tmp_path / "a.glb")
    model = with_fingers(record("Idle"), thumb, little).save_glb(tmp_path / "hero.glb")
    prepared = prepare_clips(tmp_path, model, {"file": "a.glb"})
    joints = [prepared.bodies.model.names.index(name) for name in (*thumb, *little[-2:])]
    bent = Rotation.from_quat(prepared.takes[0].rotations[5, joints]).magnitude()
    np.testing.assert_allclose(np.degrees(bent), [10, 20, 50, 40], atol=0.5)
