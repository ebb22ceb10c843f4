import json

import pytest

from motion_match import MotionMatchError
from motion_match.assets.sprites import draft_graph, read_atlas
from motion_match.assets.sprites.disk import picture, read_image
from motion_match.cels import CelGraph
from motion_match.cels.checks import check, missing_cels
from motion_match.cels.model import Grid
from motion_match.cels.parse import parse
from tests import sprite_sheets

DRAWINGS = [sprite_sheets.drawing(index).tobytes() for index in range(6)]


def shown(draft, state, count):
    """Which drawings the drafted graph shows, told by their pixels."""
    playing = CelGraph(draft.document).create({"state": state})
    sprites = [draft.atlas.sprites[playing.resolve()] for _ in range(count)]
    return [DRAWINGS.index(picture(sprite, read_image(sprite.image)).tobytes()) for sprite in sprites]


@pytest.mark.parametrize("exporter", sprite_sheets.EXPORTERS)
def test_every_export_drafts_to_the_same_animations(exporter, tmp_path):
    draft = draft_graph([sprite_sheets.EXPORTERS[exporter](tmp_path)], tmp_path)
    assert shown(draft, 0, 4) == [0, 1, 0, 1]
    assert sorted(shown(draft, state, 4) for state in (1, 2)) == [[2, 3, 4, 2], [5] * 4]
    definitions, problems = parse(draft.document)
    assert problems + check(definitions) + missing_cels(definitions[0], draft.atlas) == []


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"direction": "reverse"}, [4, 3, 2, 4, 3, 2, 4]),
        ({"direction": "pingpong"}, [2, 3, 4, 3, 2, 3, 4]),
        ({"direction": "pingpong_reverse"}, [4, 3, 2, 3, 4, 3, 2]),
        ({"repeat": "2"}, [2, 3, 4, 2, 3, 4, 4]),
        ({"direction": "pingpong", "repeat": "2"}, [2, 3, 4, 3, 2, 2, 2]),
    ],
)
def test_aseprite_tags_play_as_they_are_directed(fields, expected, tmp_path):
    path = sprite_sheets.aseprite(tmp_path, [{"name": "idle", "from": 2, "to": 4, **fields}])
    assert shown(draft_graph([path], tmp_path), 0, 7) == expected


def test_sorted_keys_and_repeated_tag_names_do_no_harm(tmp_path):
    path = sprite_sheets.aseprite(
        tmp_path, [{"name": "a", "from": 0, "to": 3}, {"name": "a", "from": 4, "to": 5}]
    )
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True), encoding="utf-16")
    draft = draft_graph([path], tmp_path)
    assert shown(draft, 0, 4) + shown(draft, 1, 2) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("sort_keys", [False, True])
@pytest.mark.parametrize("form", ["{tag}_{in_tag}", "hero #{tag} {in_tag}.aseprite", "{tag} {frame}"])
@pytest.mark.parametrize("tags", [("attack2", "attack1"), ("hit10", "hit9"), ("walk", "idle")])
def test_frames_that_are_named_for_their_tags_stay_with_them(tags, form, sort_keys, tmp_path):
    spans = [{"name": tag, "from": 3 * at, "to": 3 * at + 2} for at, tag in enumerate(tags)]
    path = sprite_sheets.aseprite(tmp_path, spans)
    sheet = json.loads(path.read_text())
    names = [form.format(tag=tags[frame // 3], in_tag=frame % 3, frame=frame) for frame in range(6)]
    sheet["frames"] = dict(zip(names, sheet["frames"].values(), strict=True))
    path.write_text(json.dumps(sheet, sort_keys=sort_keys))
    draft = draft_graph([path], tmp_path)
    assert [shown(draft, list(draft.states).index(tag), 3) for tag in tags] == [[0, 1, 2], [3, 4, 5]]


def test_several_images_draft_only_themselves(tmp_path):
    draft = draft_graph(sorted(sprite_sheets.images(tmp_path).glob("Run*")), tmp_path)
    assert (draft.states, shown(draft, 0, 3)) == ({"Run": 3}, [2, 3, 4])


def test_a_grid_has_margins_and_spacing(tmp_path):
    atlas = read_atlas(sprite_sheets.grid(tmp_path), Grid((20, 25), margin=2, spacing=3))
    assert [sprite.region[:2] for sprite in atlas.frames] == [(2, 2), (25, 2), (2, 30), (25, 30)]


def test_the_deliveryman_blinks_for_fifty_milliseconds(data):
    draft = draft_graph([data / "aseprite_deliveryman/16x16Deliveryman.json"], data)
    state = CelGraph(draft.document).create()
    cels = [(state.tick(0.01), state.cel)[1] for _ in range(210)]
    assert cels == (["idle_0"] * 100 + ["idle_1"] * 5) * 2


def test_kenney_names_group_into_animations_and_its_grid_is_found(data):
    sheet = data / "kenney_toon_sprites/character_maleAdventurer_sheet.xml"
    states = draft_graph([sheet], data).states
    assert (next(iter(states)), states["walk"], states["run"], sum(states.values())) == ("idle", 8, 3, 45)
    assert draft_graph([sheet.with_suffix(".png")], data).document["atlas"]["cell"] == [96, 128]


@pytest.mark.parametrize(
    ("exporter", "old", "new", "message"),
    [
        ("aseprite hash", '"to": 4', '"to": 9', r"meta\.frameTags\[1\]\.to: there are only 6 frames"),
        ("aseprite array", '"x": 21', '"x": "left"', r"frames\[1\]\.frame\.x: expected a finite number"),
        ("starling", ' x="21"', "", 'line 4: this sprite has no "x"'),
        ("starling", "</TextureAtlas>", "", "not well-formed"),
        (
            "starling",
            "<TextureAtlas ",
            '<!DOCTYPE a [<!ENTITY b "c">]><TextureAtlas ',
            "declares no entities",
        ),
    ],
)
def test_a_faulty_atlas_is_refused_with_the_place(exporter, old, new, message, tmp_path):
    path = sprite_sheets.EXPORTERS[exporter](tmp_path)
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(MotionMatchError, match=message):
        read_atlas(path)


@pytest.mark.parametrize("exporter", ["aseprite hash", "starling", "grid"])
def test_a_truncated_file_is_refused(exporter, tmp_path):
    path = sprite_sheets.EXPORTERS[exporter](tmp_path)
    whole = path.read_bytes()
    for length in range(0, len(whole) - 30, 37):
        path.write_bytes(whole[:length])
        with pytest.raises(MotionMatchError, match=path.name):
            draft_graph([path], tmp_path)


def test_a_missing_image_is_named(tmp_path):
    path = sprite_sheets.texture_packer(tmp_path)
    (tmp_path / "sheet.png").unlink()
    with pytest.raises(MotionMatchError, match=r'its image "sheet\.png" is missing'):
        read_atlas(path)


def test_frames_numbered_from_1_keep_their_names_beside_an_animation(tmp_path):
    path = sprite_sheets.texture_packer(tmp_path)
    sheet = json.loads(path.read_text())
    frames = sheet["frames"].values() if isinstance(sheet["frames"], dict) else sheet["frames"]
    named = {f"idle_{number}.png": frame for number, frame in enumerate(frames, 1)}
    path.write_text(json.dumps(sheet | {"frames": named, "animations": {"idle": list(named)}}))
    draft = draft_graph([path], tmp_path)
    assert [draft.atlas.sprites[f"idle_{number}"].name for number in range(1, 7)] == list(named)
    assert shown(draft, 0, 6) == [0, 1, 2, 3, 4, 5]


def test_the_image_beside_an_atlas_comes_before_the_artists_original(tmp_path):
    (game := tmp_path / "game").mkdir()
    original, path = sprite_sheets.texture_packer(tmp_path), sprite_sheets.texture_packer(game)
    meta = {"meta": {"image": str(original.with_suffix(".png"))}}
    path.write_text(json.dumps(json.loads(path.read_text()) | meta))
    assert read_atlas(path).frames[0].image == (game / "sheet.png").as_posix()
