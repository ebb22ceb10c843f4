"""Profiles, animation sets and schemas as people write and save them."""

import json
import shutil
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from motion_match.baker.documents.clip_entry import ClipEntry
from motion_match.baker.documents.json_schemas import json_schemas
from motion_match.baker.documents.loading import read_recipe
from motion_match.baker.documents.profile import Profile
from motion_match.base.errors import MotionMatchError
from motion_match.project.drafting import draft_profile
from motion_match.project.staleness import stale_sources
from tests import mannequin
from tests.databases import own_features, own_names
from tests.pycore.baker.rigs import in_world, prepare_clips, write_json

PROFILES = Path(__file__).parents[4] / "profiles"
PROFILE = {"model": "modèles 3d/hero.glb", "schema": "sets/feet.json", "animations": "sets/the moves.json"}
MOVES = {"clips": ["Idle", {"file": "../modèles 3d/hero.glb", "clip": "Walk", "speed": 1}]}
FEET = {"extends": "locomotion", "weights": {"left_foot_position": 2}}


@pytest.fixture
def profile(tmp_path):
    (tmp_path / "modèles 3d").mkdir()
    shutil.copy(mannequin.glb("Idle", "Walk", with_mesh=False), tmp_path / PROFILE["model"])
    write_json(tmp_path / PROFILE["animations"], MOVES)
    write_json(tmp_path / PROFILE["schema"], FEET)
    return write_json(tmp_path / "hero.json", PROFILE)


def baked_bytes(source, **options):
    path = Path(source).parent / "out.mmdb"
    mm.bake(source, **options).save(path)
    return path.read_bytes()


SAVINGS = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows code page": lambda text: text.encode("cp1252"),
    "escaped backslashes": lambda text: text.replace("/", "\\\\").encode(),
    "typed backslashes": lambda text: text.replace("/", "\\").encode(),
    "remarks": lambda text: (
        text.replace("{", '{"comment": "mine", // note', 1).replace(": 1\n", ": 1.0,\n").encode()
    ),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_however_the_files_are_saved_the_bytes_are_the_same(profile, saving):
    expected = baked_bytes(profile)
    for path in profile.parent.rglob("*.json"):
        path.write_bytes(
            SAVINGS[saving](json.dumps(json.loads(path.read_text()), indent=2, ensure_ascii=False))
        )
    assert baked_bytes(profile) == expected


def test_a_path_in_another_case_or_accent_encoding_is_found(profile):
    write_json(profile, PROFILE | {"model": "Mode\u0300les 3D/Hero.GLB"})
    assert own_names(mm.bake(profile)) == ["Idle", "Walk"]


def test_names_may_be_typed_in_another_case_or_with_spaces(profile):
    typed = {"schema": "Locomotion ", "bones": {"hips": " HIPS"}, "animations": {"clips": ["walk "]}}
    assert own_names(mm.bake(write_json(profile, PROFILE | typed))) == ["Walk"]


def test_sources_are_relative_and_the_same_from_an_assets_folder(profile, tmp_path_factory):
    expected = baked_bytes(profile)
    assert set(mm.bake(profile).sources) == {"hero.json", *PROFILE.values()}
    elsewhere = tmp_path_factory.mktemp("assets")
    shutil.move(profile.parent / "modèles 3d", elsewhere / "deeper")
    with pytest.raises(MotionMatchError, match=r"hero.json: model: there is no file .*--assets"):
        mm.bake(profile)
    assert baked_bytes(profile, assets=elsewhere) == expected


def test_an_edited_clip_or_schema_makes_a_database_stale(profile):
    sources, folder = mm.bake(profile).sources, profile.parent
    write_json(profile, PROFILE | {"comment": "only a remark"})
    assert stale_sources(sources, profile) == stale_sources(sources, folder) == {}
    shutil.copy(mannequin.glb("Idle", "Run"), folder / PROFILE["model"])
    write_json(folder / PROFILE["schema"], FEET | {"weights": {}})
    (folder / PROFILE["animations"]).unlink()
    expected = {PROFILE["model"]: "changed", PROFILE["schema"]: "changed", PROFILE["animations"]: "missing"}
    assert stale_sources(sources, profile) == stale_sources(sources, folder) == expected


def test_a_file_added_to_a_baked_folder_makes_it_stale(tmp_path):
    model, idle, walk = mannequin.mixamo("Idle", "Walk")
    for file in (model, idle):
        shutil.copy(file, tmp_path)
    sources = mm.bake(tmp_path).sources
    shutil.copy(walk, tmp_path)
    assert stale_sources(sources, tmp_path) == {"Walk.glb": "new"}


def channels(*entries, **more):
    return {"schema": {"channels": entries, **more}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sample_rat": 30}, 'sample_rat: no such field. Did you mean "sample_rate"'),
        ({"sampleRate": 30}, 'Did you mean "sample_rate"'),
        ({"scale": -1}, "scale: this should be greater"),
        ({"scale": "big"}, "scale: this should be a valid number"),
        ({"units": "centimetrs"}, 'units: "centimetrs" is not a choice'),
        ({"up": "z", "forward": "-Z"}, "both lie along z"),
        ({"bones": ["hips"]}, "bones: this should be an object"),
        ({"animations": {"clips": []}}, "animations.clips: there are no clips"),
        (
            {"animations": "sets/the movs.json"},
            'animations: there is no file .* Did you mean "the moves.json"',
        ),
        (
            {"animations": {"clips": [{"clip": "Walk", "lop": True}]}},
            r'animations.clips\[0\].lop: .* Did you mean "loop"',
        ),
        ({"animations": {"clips": [{"clip": "Walk", "path": "hip"}]}}, 'Did you mean "hips"'),
        ({"animations": {"clips": [{"clip": "Walk", "start": 1, "end": 0.5}]}}, "not after its start"),
        ({"animations": {"clips": [{"clip": "Walk", "velocity": 1.4}]}}, r"velocity: .*\[0, 0, 1.4\]"),
        ({"animations": {"clips": [{"clip": "Walk", "velocity": [0, 0, 1], "path": "root"}]}}, "Keep one"),
        ({"animations": {"clips": [{"loop": True}]}}, 'name a "clip"'),
        (
            {"animations": {"clips": [{"clip": "Walk", "tags": ["armed"]}], "contexts": ["armd"]}},
            'contexts: .* Did you mean "armed"',
        ),
        ({"schema": "locomotoin"}, 'Did you mean "locomotion"'),
        (channels(), "schema.channels: the schema has no channels"),
        (channels({"kind": "postion"}), r'schema.channels\[0\].kind: .* Did you mean "position"'),
        (channels({"kind": "position"}), 'needs a "bone"'),
        (channels({"kind": "position", "bone": "left_fot"}), 'Did you mean "left_foot"'),
        (channels({"kind": "trajectory_facing"}), 'needs "times"'),
        (channels({"kind": "contact"}, {"kind": "contact"}), "is there twice"),
        (channels({"kind": "contact", "weight": 0}), "every weight is 0"),
        (
            channels({"kind": "contact"}, weights={"contacts": 2}),
            'weights.contacts: .* Did you mean "contact"',
        ),
        (
            channels({"kind": "user", "name": "a", "size": 250}, extends="locomotion"),
            "277 floats, and the limit is 256",
        ),
    ],
)
def test_a_mistake_names_the_file_the_place_and_the_fix(profile, change, message):
    with pytest.raises(MotionMatchError, match=rf"hero.json: .*{message}"):
        mm.bake(write_json(profile, PROFILE | change))


def test_other_documents_and_lists_are_refused_as_profiles(profile):
    with pytest.raises(MotionMatchError, match="this is an animation set, not a profile"):
        mm.bake(profile.parent / PROFILE["animations"])
    with pytest.raises(MotionMatchError, match="not both"):
        mm.bake([profile, profile.parent / PROFILE["model"]])
    for nothing in ([], "", None, [3]):
        with pytest.raises(MotionMatchError, match="nothing to bake"):
            mm.bake(nothing)
    write_json(profile.parent / PROFILE["schema"], {"extends": "feet.json"})
    with pytest.raises(MotionMatchError, match="extends itself"):
        mm.bake(profile)


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 300)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.sampled_from(["", "Walk", "hips", "z", "..", "/", "\0", "a" * 300]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["left", "tag", "hips"]), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(max_examples=80)
@given(st.sampled_from([*Profile.model_fields, "schema", *ClipEntry.model_fields]), VALUES)
def test_any_value_in_any_field_bakes_or_is_a_named_error(tmp_path_factory, field, value):
    entry, content = {"clip": "Walk"}, {"model": mannequin.glb("Walk", with_mesh=False)}
    content["animations"] = {"clips": [entry]}
    (entry if field in ClipEntry.model_fields else content)[field] = value
    try:
        database = mm.bake(write_json(tmp_path_factory.getbasetemp() / "any" / "hero.json", content))
    except MotionMatchError as error:
        assert str(error)
    else:
        assert np.isfinite(np.asarray(database.features)).all()


def test_the_built_in_schemas_have_the_documented_layout(tmp_path):
    def layout(name):
        schema = read_recipe(write_json(tmp_path / "a.json", {"model": "a.glb", "schema": name})).schema
        return [
            (offset, c.kind, c.bone or c.time, c.weight)
            for offset, c in zip(schema.offsets, schema.channels, strict=True)
        ], schema.dimensions

    locomotion = [
        (0, "position", "left_foot", 1),
        (3, "position", "right_foot", 1),
        (6, "velocity", "left_foot", 1),
        (9, "velocity", "right_foot", 1),
        (12, "character_velocity", 0, 1),
        *((15 + 2 * i, "trajectory_position", time, 3) for i, time in enumerate((0.2, 0.4, 0.6))),
        *((21 + 2 * i, "trajectory_facing", time, 3) for i, time in enumerate((0.2, 0.4, 0.6))),
    ]
    assert layout("locomotion") == (locomotion, 27)
    hands = [(27, "position", "left_hand", 1), (30, "position", "right_hand", 1)]
    assert layout("locomotion_hands") == (locomotion + hands, 33)


def test_a_schema_takes_any_bone_at_any_time_with_contacts_and_phase(tmp_path):
    wanted = channels(
        {"kind": "position", "bone": "tip", "time": -0.25, "axes": "y"},
        {"kind": "trajectory_position", "times": [-0.5, 1]},
        {"kind": "heading", "bone": "Hips", "axes": "z"},
        {"kind": "contact"},
        {"kind": "phase"},
    )
    prepared = prepare_clips(tmp_path, mannequin.glb("Walk"), "Walk", bones={"tip": "LeftToes"}, **wanted)
    features, (take,) = own_features(prepared.assemble()), prepared.takes
    np.testing.assert_allclose(
        features[:-1, 0], np.roll(in_world(prepared, take, "LeftToes")[:-1, 1], 15), atol=1e-3
    )
    np.testing.assert_allclose(features[:, 1:5] - [0, -0.7, 0, 1.4], 0, atol=1e-3)
    assert features[:, 5].min() > 0.95
    np.testing.assert_array_equal(features[:, 6:8], take.contacts)
    np.testing.assert_allclose(np.linalg.norm(features[:, 8:], axis=1), 1, atol=1e-4)


def test_the_published_json_schemas_are_current():
    published = {
        path.name: json.loads(path.read_text()) for path in (PROFILES / "json_schemas").glob("*.json")
    }
    remedy = "run: python -m motion_match.baker.documents.json_schemas profiles/json_schemas"
    for name, text in json_schemas().items():
        assert published[name] == json.loads(text), remedy


def test_the_shipped_files_and_a_draft_satisfy_the_json_schemas(tmp_path):
    def validate(document, schema):
        jsonschema.Draft202012Validator(schema).validate(document)

    schemas = {name: json.loads(text) for name, text in json_schemas().items()}
    documents = [json.loads(path.read_text()) for path in PROFILES.rglob("*.json")]
    documents = [document for document in documents if Path(document.get("$schema", "")).name in schemas]
    assert len(documents) >= 5
    for document in documents:
        validate(document, schemas[Path(document["$schema"]).name])
    validate(
        draft_profile(mannequin.mixamo("Idle", "Walk"), tmp_path).document, schemas["profile.schema.json"]
    )
    with pytest.raises(jsonschema.ValidationError):
        validate({"sample_rat": 30}, schemas["profile.schema.json"])


def test_a_comment_may_stand_among_bones_weights_actions_and_layers(profile):
    plain, said = mm.bake(profile), {"comment": "To do."}
    write_json(profile, PROFILE | {"bones": said})
    write_json(profile.parent / PROFILE["schema"], FEET | {"weights": FEET["weights"] | said})
    tables = dict.fromkeys(("actions", "layers", "skeletons"), said)
    write_json(profile.parent / PROFILE["animations"], MOVES | tables)
    commented = mm.bake(profile)
    assert (commented.schema, commented.clips, commented.actions) == (plain.schema, plain.clips, ())


def test_putting_layers_in_another_order_makes_a_database_stale(profile):
    moves, layers = profile.parent / PROFILE["animations"], {"upper": "spine", "look": "head"}
    write_json(moves, MOVES | {"layers": layers})
    sources = mm.bake(profile).sources
    write_json(moves, {"layers": layers | {"comment": "The same."}} | MOVES)
    assert not stale_sources(sources, profile)
    write_json(moves, MOVES | {"layers": dict(reversed(layers.items()))})
    assert stale_sources(sources, profile) == {PROFILE["animations"]: "changed"}


def test_a_wrong_item_does_not_make_its_list_too_short_as_well(profile):
    write_json(profile, PROFILE | {"schema": {"channels": [{"kind": "phase", "times": ["soon"]}]}})
    with pytest.raises(MotionMatchError, match=r"times\[0\]: [^\n]*'soon'\.\Z"):
        read_recipe(profile)
