"""Aseprite's own files, and graphs that follow their tags."""

import colorsys
import json
from contextlib import suppress
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageChops

from motion_match import CelGraph, MotionMatchError
from motion_match.assets.sprites import draft_graph, read_atlas
from motion_match.assets.sprites.disk import faults, picture
from motion_match.cels.atlases import open_atlas
from motion_match.cels.atlases.aseprite import for_export
from motion_match.cels.atlases.disk import Disk
from tests import aseprite_files as ase
from tests import sprite_sheets
from tests.aseprite_files import cel, layer

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def row(*pixels):
    return np.array([pixels], np.uint8)


@pytest.fixture
def painted(tmp_path):
    def paint(size, frames, layers=(), **options):
        (path := tmp_path / "art.ase").write_bytes(
            ase.file(size, [[100, *each] for each in frames], **options)
        )
        atlas = open_atlas(Disk(), str(path), layers=layers)
        return [np.asarray(picture(sprite), int) for sprite in atlas.frames]

    return paint


def flat(frames):
    return [[tuple(pixel) for pixel in frame.reshape(-1, 4)] for frame in frames]


def test_cels_are_placed_clipped_linked_and_ordered(painted):
    first = [layer("a"), layer("b"), cel(0, row(RED, GREEN), x=-1), cel(1, row(BLUE, BLUE), x=2, raw=True)]
    frames = painted((3, 1), [first, [cel(0, 0, x=1, z=1), cel(1, 0, x=0)], []])
    assert flat(frames) == [[GREEN, CLEAR, BLUE], [BLUE, RED, GREEN], [CLEAR] * 3]


def test_hidden_layers_groups_and_references_are_left_out_unless_named(painted):
    layers = [layer("arms", 0, group=True), layer("left", level=1), layer("right", 0, level=1)]
    chunks = [*layers, layer("left"), layer("photo", 65), *(cel(n, row(RED), x=n - 1) for n in range(1, 5))]

    def shown(*names):
        return [int(pixel == RED) for pixel in flat(painted((4, 1), [chunks], names))[0]]

    assert [shown(), shown("Left"), shown("arms"), shown("arms/right", "left")] == [
        [0, 0, 1, 0],
        [0, 0, 1, 0],
        [1, 0, 0, 0],
        [0, 1, 1, 0],
    ]
    with pytest.raises(MotionMatchError, match=r'no layer "arm"\. Did you mean "arms"'):
        shown("arm")


@pytest.mark.parametrize("old", [False, True])
def test_indexed_colour_has_a_clear_index_except_on_the_background(old, painted):
    colours = ase.palette([RED, GREEN, BLUE], old)
    first = [colours, layer("back", 9), layer("top"), cel(0, row(1, 2)), cel(1, row(1, 0, 1))]
    frames = painted((3, 1), [first, [ase.palette([BLUE]), cel(1, 0)]], bits=8, clear=1)
    assert flat(frames) == [[GREEN, RED, CLEAR], [CLEAR, BLUE, CLEAR]]


def test_grey_has_a_value_and_an_alpha(painted):
    assert flat(painted((1, 1), [[layer("a"), cel(0, row((90, 200)))]], bits=16)) == [[(90, 90, 90, 200)]]


def test_opacity_is_the_layers_times_the_cels_and_a_groups_if_the_file_says_so(painted):
    chunks = [
        layer("g", opacity=128, group=True),
        layer("a", level=1, opacity=102),
        cel(1, row(RED), opacity=128),
    ]
    assert [painted((1, 1), [chunks], flags=flags)[0][0, 0, 3] for flags in (0, 1, 3)] == [128, 51, 26]


def test_tiles_are_laid_out_and_flipped(painted):
    tile = np.array([[RED, GREEN], [BLUE, CLEAR]], np.uint8)
    tiles = np.array([[1, 0, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 1 | 5 << 29]], np.uint32)
    (frame,) = painted((12, 2), [[ase.tileset([tile * 0, tile]), layer("a", tileset=0), cel(0, tiles)]])
    turned = tile.transpose(1, 0, 2)
    assert (frame == np.hstack([tile, tile * 0, tile[:, ::-1], tile[::-1], turned, turned[:, ::-1]])).all()


def mixed(painted, mode, opaque=True):
    below, above = np.random.default_rng(mode).integers(1, 255, (2, 16, 16, 4), np.uint8)
    if opaque:
        below[..., 3] = above[..., 3] = 255
    (frame,) = painted((16, 16), [[layer("a"), layer("b", mode=mode), cel(0, below), cel(1, above)]])
    return below, above, frame


def test_soft_edges_mix_as_they_do_in_pillow(painted):
    below, above, frame = mixed(painted, 0, opaque=False)
    assert np.abs(frame - Image.alpha_composite(*map(Image.fromarray, (below, above)))).max() <= 2


CHOPS = {
    1: "multiply",
    2: "screen",
    3: "overlay",
    4: "darker",
    5: "lighter",
    8: "hard_light",
    10: "difference",
}
FORMULAS = {
    6: lambda b, a: b / (1 - a),
    7: lambda b, a: 1 - (1 - b) / a,
    9: lambda b, a: (
        b
        + (2 * a - 1)
        * np.where(a <= 0.5, b - b * b, np.where(b > 0.25, b**0.5, 16 * b**3 - 12 * b**2 + 4 * b) - b)
    ),
    11: lambda b, a: a + b - 2 * a * b,
    16: lambda b, a: b + a,
    17: lambda b, a: b - a,
    18: lambda b, a: b / a,
}


@pytest.mark.parametrize("mode", [*CHOPS, *FORMULAS])
def test_blend_modes_are_pillows_or_the_w3c_formulas(mode, painted):
    below, above, frame = (each[..., :3] for each in mixed(painted, mode))
    if mode in CHOPS:
        wanted = getattr(ImageChops, CHOPS[mode])(*map(Image.fromarray, (below, above)))
    else:
        wanted = 255 * np.clip(FORMULAS[mode](below / 255, above / 255), 0, 1)
    assert np.abs(frame - wanted).max() <= 2


@pytest.mark.parametrize(("mode", "hue_of", "light_of"), [(12, 1, 0), (13, 0, 0), (14, 1, 0), (15, 0, 1)])
def test_colour_modes_take_hue_from_one_layer_and_light_from_one(mode, hue_of, light_of, painted):
    *layers, frame = (each[..., :3].reshape(-1, 3).astype(float) for each in mixed(painted, mode))
    assert np.abs((frame - layers[light_of]) @ [0.3, 0.59, 0.11]).max() <= 1
    vivid = np.ptp(frame, axis=1) > 40
    hues = [
        np.array([colorsys.rgb_to_hsv(*pixel)[0] for pixel in each[vivid]])
        for each in (frame, layers[hue_of])
    ]
    assert np.abs((hues[0] - hues[1] + 0.5) % 1 - 0.5).max() < 0.01


def graph_of(folder, data, document=None):
    (path := folder / "hero.aseprite").write_bytes(data)
    document = document or draft_graph([path], folder).document
    return CelGraph(document, folder=folder), document


def timeline(graph, **drivers):
    """Each cel and the milliseconds that it lasts, up to the end of an attack."""
    state, seen = graph.create({"state": "attack", **drivers}), []
    while state.tick(0.01) + 1 and state.branch("state") == "attack":
        seen.append(state.cel)
    return [(name, 10 * seen.count(name)) for name in dict.fromkeys(seen)]


def test_a_draft_follows_the_art_when_it_is_retimed_and_gains_a_frame(tmp_path):
    graph, document = graph_of(tmp_path, ase.hero())
    assert document["root"]["nodes"][2] == {
        "name": "attack",
        "driver": "facing",
        "directions": {side: {"tag": f"attack_{side}", "play": "once"} for side in ase.SIDES},
    }
    assert timeline(graph) == [(f"attack_down_{n}", 100) for n in range(3)]
    graph, _ = graph_of(tmp_path, ase.hero(50, (0, 3, 1, 2)), document)
    assert timeline(graph, facing=(0, -1)) == [(f"attack_up_{n}", 50) for n in range(4)]


def test_events_stay_on_their_drawings(tmp_path):
    def heard(steps, event):
        root = {"tag": "attack_right", "play": "hold", "events": [event | {"drivers": {"hit": 1}}]}
        graph, _ = graph_of(tmp_path, ase.hero(attack_steps=steps), {"atlas": "hero.aseprite", "root": root})
        state, found = graph.create(), {}
        state.on_event(lambda name, _: found.update({name: steps[int(state.cel[-1])]}))
        for _ in steps:
            state.resolve()
        return found

    graph_of(tmp_path, ase.hero())
    atlas = read_atlas(tmp_path / "hero.aseprite")
    marked = {"frame": 1, "drawing": atlas.checksum(atlas.number_of("attack_right_1"))}
    assert heard((3, 0, 1, 2), marked) == heard((1, 0), marked) == {"hit": 1, "swoosh": 1}
    assert (heard((0, 4, 2), marked), heard((0, 3, 2), {"frame": -1})) == ({"hit": 4}, {"hit": 2})


def test_slices_come_with_each_cel_and_flip_with_it(tmp_path):
    state = graph_of(tmp_path, ase.hero())[0].create({"state": "attack", "facing": "right"})
    assert (state.resolve(), state.slices()) == ("attack_right_0", {"hand": (20, 16, 2, 2, (21, 16))})
    state.set("facing", "left")
    state.resolve()
    assert state.slices() == {"hit": (0, 10, 11, 12, (5.5, 16)), "hand": (10, 17, 2, 2, (11, 17))}
    assert (state.resolve(), list(state.slices())) == ("attack_right_2", ["hand"])


def test_an_exported_sheet_has_slices_and_events_too(tmp_path):
    sheet = json.loads((path := sprite_sheets.aseprite(tmp_path)).read_text())
    key = {"frame": 3, "bounds": {"x": -1, "y": 2, "w": 3, "h": 4}, "pivot": {"x": 1, "y": 1}}
    sheet["meta"]["slices"] = [{"name": "foot", "keys": [key]}]
    sheet["meta"]["layers"] = [{"name": "a", "cels": [{"frame": 3, "data": "redraw me, event: step = 2"}]}]
    path.write_text(json.dumps(sheet))
    state = CelGraph({"atlas": "sheet.json", "root": {"tag": "run"}}, folder=tmp_path).create()
    assert [(state.resolve(), state.slices(), state.get("step")) for _ in range(2)] == [
        ("run_0", {}, 0),
        ("run_1", {"foot": (-1, 2, 3, 4, (0, 3))}, 2),
    ]


@pytest.mark.parametrize(
    ("direction", "repeat", "play", "order"),
    [
        ("pingpong_reverse", 0, None, "2101210"),
        ("reverse", 2, None, "2102100"),
        ("pingpong", 3, None, "0121012"),
        ("pingpong", 0, "hold", "0121000"),
        ("forward", 1, "loop", "0120120"),
    ],
)
def test_a_tag_plays_in_its_direction_as_often_as_it_says(direction, repeat, play, order, tmp_path):
    data = ase.file((1, 1), [[100, ase.tags(("a", 1, 3, direction, repeat))], [100], [100], [100]])
    state = graph_of(tmp_path, data, {"atlas": "hero.aseprite", "root": {"tag": "a", "play": play}})[
        0
    ].create()
    assert "".join(state.resolve()[-1] for _ in order) == order


def test_a_missing_tag_is_named(tmp_path):
    with pytest.raises(
        MotionMatchError, match=r'root\.tag: .*hero\.aseprite has no tag "run_dwn". Did you mean'
    ):
        graph_of(tmp_path, ase.hero(), {"atlas": "hero.aseprite", "root": {"tag": "run_dwn"}})


def test_a_folder_has_a_file_for_each_animation(tmp_path):
    for name, colour in (("run", RED), ("idle", BLUE)):
        frames = [[50, layer("a"), cel(0, row(colour)), ase.slice_(name, {0: (0, 0, 1, 1)})], [70]]
        (tmp_path / f"{name}.aseprite").write_bytes(ase.file((1, 1), frames))
    draft = draft_graph([tmp_path], tmp_path)
    state = CelGraph(draft.document, folder=tmp_path).create({"state": "run"})
    assert (list(draft.states), state.resolve(), list(state.slices())) == (["idle", "run"], "run_0", ["run"])
    assert picture(draft.atlas.sprite("run_0")).getpixel((0, 0)) == RED


@pytest.mark.parametrize("keep_hidden", [False, True])
def test_an_export_leaves_out_sketches_and_keeps_the_rest(keep_hidden, tmp_path):
    (path := tmp_path / "hero.aseprite").write_bytes(for_export("hero", ase.hero(), keep_hidden))
    assert b"\xc0\xff\xee" in ase.hero() and b"\xc0\xff\xee" not in path.read_bytes()
    atlas, axe = read_atlas(path), open_atlas(Disk(), str(path), layers=["axe"])
    assert picture(atlas.sprite("run_up_2")) == ase.drawing("run", "up", 2)
    assert (len(atlas.events), bool(picture(axe.frames[0]).getbbox())) == (3, keep_hidden)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"version https://git-lfs", "not an Aseprite file. Run `git lfs pull`"),
        (ase.file((60000, 60000), [[1]]), "60,000 x 60,000 pixels, and a side may have 4,096"),
        (ase.file((4096, 4096), [[1]] * 9), "9 frames of 4,096 x 4,096"),
        (
            ase.file((8, 8), [[1, layer("a"), ase.chunk(0x2005, bytes(7) + b"\2" + bytes(8) + b"\xff" * 4)]]),
            "too much",
        ),
        (ase.file((8, 8), [[1, layer("a"), cel(0, 0)]]), "frame 1 links to a cel that is not there"),
        (ase.file((8, 8), [[1, cel(0, row(RED))]]), "unknown layer"),
        (
            ase.file((8, 8), [[1, layer("a"), cel(0, row(RED))]])[:-2] + b"!!",
            "pixels of frame 1 cannot be unpacked",
        ),
    ],
    ids=range(7),
)
def test_a_damaged_or_oversized_file_is_refused(data, message, tmp_path):
    with pytest.raises(MotionMatchError, match=rf"hero\.aseprite: .*{message}"):
        graph_of(tmp_path, data)


def test_a_spoilt_file_is_read_or_refused(tmp_path):
    tile, path, random = np.ones((2, 2), np.uint8), tmp_path / "art.ase", Random(0)
    chunks = [
        ase.palette([RED, GREEN]),
        ase.tileset([tile] * 2),
        layer("g", group=True),
        layer("t", level=1, tileset=0),
    ]
    chunks += [layer("a"), cel(1, tile.astype(np.uint32)), cel(2, tile, raw=True), ase.note("event:a")]
    chunks += [ase.tags(("a", 0, 1)), ase.slice_("s", {0: (0, 0, 1, 1, 0, 0)})]
    whole = ase.file((4, 4), [[100, *chunks], [100, cel(2, 0)]], bits=8, flags=3)
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(MotionMatchError, match=r"art\.ase"):
            read_atlas(path)
    for _ in range(1500):
        spoilt = bytearray(whole)
        for _ in range(random.randint(1, 3)):
            spoilt[random.choice([*range(30), *range(128, len(whole))])] = random.choice(
                [0, 1, 2, 3, 127, 255]
            )
        path.write_bytes(spoilt)
        with suppress(MotionMatchError):
            assert faults(read_atlas(path)) == []
            for_export("art", bytes(spoilt), False)
