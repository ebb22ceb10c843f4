import json
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from motion_match import MotionMatchError
from motion_match.assets.sprites import draft_graph, read_atlas
from motion_match.assets.sprites.disk import picture
from motion_match.cels import CelGraph
from motion_match.cels.checks import check, missing_cels
from motion_match.cels.model import Grid
from motion_match.cels.parse import parse
from tests import aseprite_files, sprite_sheets

DRAWINGS = [sprite_sheets.drawing(index).tobytes() for index in range(6)]


def shown(draft, state, count):
    """Which drawings the drafted graph shows, told by their pixels."""
    playing = CelGraph(draft.document, folder=Path(draft.atlas.path).parent).create({"state": state})
    sprites = [draft.atlas.sprite(playing.resolve()) for _ in range(count)]
    return [DRAWINGS.index(picture(sprite).tobytes()) for sprite in sprites]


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
    assert (list(draft.states), shown(draft, 0, 3)) == (["Run"], [2, 3, 4])


def test_a_grid_has_margins_and_spacing(tmp_path):
    atlas = read_atlas(sprite_sheets.grid(tmp_path), Grid((20, 25), margin=2, spacing=3))
    assert [sprite.region[:2] for sprite in atlas.frames] == [(2, 2), (25, 2), (2, 30), (25, 30)]


def test_the_deliveryman_blinks_for_fifty_milliseconds(data):
    draft = draft_graph([data / "aseprite_deliveryman/16x16Deliveryman.json"], data)
    state = CelGraph(draft.document, folder=data).create()
    cels = [(state.tick(0.01), state.cel)[1] for _ in range(210)]
    assert cels == (["idle_0"] * 100 + ["idle_1"] * 5) * 2


def test_kenney_names_group_into_animations_and_its_grid_is_found(data):
    sheet = data / "kenney_toon_sprites/character_maleAdventurer_sheet.xml"
    states = {name: state.cels for name, state in draft_graph([sheet], data).states.items()}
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
    assert [draft.atlas.sprite(f"idle_{number}").name for number in range(1, 7)] == list(named)
    assert shown(draft, 0, 6) == [0, 1, 2, 3, 4, 5]


def test_the_image_beside_an_atlas_comes_before_the_artists_original(tmp_path):
    (game := tmp_path / "game").mkdir()
    original, path = sprite_sheets.texture_packer(tmp_path), sprite_sheets.texture_packer(game)
    meta = {"meta": {"image": str(original.with_suffix(".png"))}}
    path.write_text(json.dumps(json.loads(path.read_text()) | meta))
    assert read_atlas(path).frames[0].image == (game / "sheet.png").as_posix()


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("idle_up idle_down idle_side die", {"idle": "up down right", "die": "hold"}),
        ("WalkNorth WalkEast WalkSouthEast SlashWest", {"Walk": "up right down_right", "Slash": "left once"}),
        ("run_n run_ne run_e run_sw", {"run": "up up_right right down_left"}),
        ("walk walk-up walk-down knock_back", {"walk": "right up down", "knock_back": ""}),
        ("front_idle back_idle left_idle", {"idle": "down up left"}),
        (
            "up_stand up left_stand left down down_stand hit",
            {"stand": "up left down", "walk": "up left down", "hit": "once"},
        ),
        ("Up Down walk", {"Up": "", "Down": "", "walk": ""}),
        ("idle move-x move-u move-d", {"idle": "", "move": "right up down"}),
        ("up down left", {"walk": "up down left"}),
        (
            "run_upleft run_right_down attack_up_2 attack_down_2",
            {"run": "up_left down_right", "attack_2": "up down once"},
        ),
        ("idle look_up look_down jump", {"idle": "", "look_up": "", "look_down": "", "jump": "hold"}),
        ("IdleRight IdleLeft Hurt", {"Idle": "right left", "Hurt": "once"}),
        ("idle punch_l attack_loop", {"idle": "", "punch_l": "once", "attack_loop": ""}),
    ],
)
def test_directions_and_endings_are_found_in_the_names_of_tags(tags, expected, tmp_path):
    spans = aseprite_files.tags(*((name, 0, 0) for name in tags.split()))
    (path := tmp_path / "hero.ase").write_bytes(aseprite_files.file((1, 1), [[100, spans]]))
    draft = draft_graph([path], tmp_path)
    found = {
        name: f"{' '.join(state.directions)} {state.play or ''}".strip()
        for name, state in draft.states.items()
    }
    assert found == expected
    assert len(CelGraph(draft.document, folder=tmp_path).cels) == len(tags.split())


def test_art_with_no_directions_is_mirrored_by_facing_or_by_flip(tmp_path):
    graph = CelGraph(draft_graph([sprite_sheets.aseprite(tmp_path)], tmp_path).document, folder=tmp_path)
    states = [graph.create(drivers) for drivers in ({}, {"facing": (-1, 5)}, {"flip": 1})]
    assert [state.resolve() and state.flip for state in states] == [False, True, True]


@pytest.mark.parametrize("outline", [0, 1])
def test_captions_are_no_part_of_a_sheets_grid_or_its_cels(outline, tmp_path):
    sheet = Image.new("RGBA", (256, 192))
    for row, count in ((0, 4), (2, 8), (3, 8), (5, 3)):
        for column in range(count):
            sheet.paste(aseprite_files.body("run", "right", column % 3), (32 * column, 32 * row))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default_imagefont()
    for place, word in (
        ((134, 12), "IDLE"),
        ((16, 44), "RUNNING"),
        ((6, 140), "DEATH"),
        ((110, 170), "ROLL"),
    ):
        for dx, dy in [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)] * outline:
            pen.text((place[0] + dx, place[1] + dy), word, "black", font)
        pen.text(place, word, "white", font)
    sheet.save(path := tmp_path / "knight.png")
    draft = draft_graph([path], tmp_path)
    assert draft.document["atlas"]["cell"] == [32, 32]
    assert [state.cels for state in draft.states.values()] == [4, 8, 8, 3]


@pytest.mark.parametrize("in_a_scene", [False, True])
def test_sprite_frames_give_their_speeds_loops_and_each_frames_duration(in_a_scene, tmp_path):
    path = sprite_sheets.sprite_frames(tmp_path, in_a_scene)
    state = CelGraph(draft_graph([path], tmp_path).document, folder=tmp_path).create()
    assert [state.tick(0.1) + 1 and state.cel[-1] for _ in range(10)] == list("0011111100")
    state.set("state", "jump")
    assert [state.tick(0.1) and state.finished for _ in range(4)] == [None, "jump", None, None]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"speed": 5.0', '"speed": ', "damaged"),
        ("Rect2(1", "Rect2(-1", "damaged"),
        ('ExtResource("1_a")', 'SubResource("frame0")', "damaged"),
        ('"AtlasTexture"', '"GradientTexture2D"', "only Godot can read"),
        ('"SpriteFrames"', '"Curve"', "no SpriteFrames in it"),
    ],
)
def test_faulty_sprite_frames_are_refused(old, new, message, tmp_path):
    path = sprite_sheets.sprite_frames(tmp_path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(MotionMatchError, match=rf"frames\.tres: .*{message}"):
        read_atlas(path)
