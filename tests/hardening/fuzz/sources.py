"""The files that a bake reads. A target is as in stored.py."""

import base64
import json
import shutil

import numpy as np

import motion_match as mm
from motion_match import assets
from motion_match.assets.sprites import draft_graph
from motion_match.assets.sprites.disk import faults
from tests import mannequin, sprite_sheets
from tests.hardening.fuzz import damage
from tests.pycore.assets.gltf_files import swinging_leg
from tests.pycore.assets.test_bvh import LEG
from tests.pycore.baker import rigs

PROFILE = {
    "model": "man.glb",
    "sample_rate": 15,
    "scale": 1,
    "bones": {"hips": "Hips", "left_foot": "LeftFoot", "right_foot": "RightFoot"},
    "schema": {"extends": "locomotion", "weights": {"left_foot_position": 2}},
    "animations": {
        "layers": {"arm": {"bones": "RightShoulder", "soft_edge": 1, "blend_time": 0.25}},
        "clips": [
            {"clip": "Walk", "loop": True, "path": "root", "tags": ["walk"], "speed": 1, "mirror": True},
            {
                "clip": "Walk",
                "name": "Part",
                "start": 0.1,
                "end": 0.8,
                "no_entry": [[0, 0.2]],
                "cost_bias": 5,
            },
        ],
        "actions": {
            "attack": {
                "layer": "arm",
                "priority": 2,
                "clips": {
                    "clip": "Attack1",
                    "events": [{"name": "hit", "time": 0.3}],
                    "protected": [0, 0.6],
                    "cancels": {"start": 0.38, "by": ["attack"]},
                },
            }
        },
    },
}


def _read(path):
    asset = assets.load(path)
    for clip in asset.clips:
        poses = clip.sample(asset.skeleton, np.array([0, 0.3, clip.duration]))
        assert all(np.isfinite(part).all() for part in (poses.translations, poses.rotations, poses.scales))


def _play(database):
    hero = mm.Character(database)
    hero.update(0.5, (0, 0, 1))
    assert np.isfinite(hero.bone_position("left_foot")).all()


def gltf(folder):
    leg = swinging_leg()
    sparse = {
        "count": 1,
        "indices": {"bufferView": leg.view(b"\1\0"), "componentType": 5123},
        "values": {"bufferView": leg.view(np.ones(3, "f4").tobytes())},
    }
    leg.clip(
        "More",
        (1, "translation", [0, 1], np.arange(18).reshape(6, 3), "CUBICSPLINE"),
        (2, "rotation", [0, 1], leg.accessor([[0, 0, 0, 32767]] * 2, "i2", normalized=True), "STEP"),
        (3, "scale", [0, 1], leg.accessor([[1, 2, 1]] * 2, sparse=sparse)),
    )
    leg.json["nodes"][0] = {"children": [1], "matrix": np.eye(4).ravel().tolist()}
    leg.json["bufferViews"][0]["byteStride"] = 16
    leg.json["skins"][0]["inverseBindMatrices"] = leg.accessor([np.eye(4).ravel()] * 3)
    binary = leg.save(folder / "a.glb").read_bytes()
    whole = json.loads(leg.save(folder / "a.gltf").read_text())
    _read(folder / "a.gltf")

    def attempt(dice):
        if (part := dice.choice(["fields", "fields", "text", "keys", "chunks"])) == "fields":
            data = json.dumps(damage.document(whole, dice)).encode()
        elif part == "keys":
            uri = "data:;base64," + base64.b64encode(damage.words(leg.data, dice)).decode()
            data = json.dumps(whole | {"buffers": [{"byteLength": len(leg.data), "uri": uri}]}).encode()
        else:
            data = (
                damage.text(json.dumps(whole).encode(), dice)
                if part == "text"
                else damage.words(binary, dice)
            )
        (folder / "a.gltf").write_bytes(data)
        _read(folder / "a.gltf")

    return attempt


def bvh(folder):
    def attempt(dice):
        (folder / "a.bvh").write_bytes(damage.text(LEG.encode(dice.choice(["utf-8", "cp1252"])), dice))
        _read(folder / "a.bvh")

    return attempt


def mocap(folder):
    """Most of the damage is to a file's skeleton. It is baked alone or onto a model, and is played."""
    model = mannequin.glb("Idle", with_mesh=False)
    walk = rigs.mocap("Walk").frames(range(0, 64, 4)).save_bvh(path := folder / "walk.bvh")
    parts = walk.read_bytes().partition(b"Frames")
    clips = [{"file": path, "mirror": True}]
    onto_model = rigs.write_json(folder / "onto.json", {"model": model, "animations": {"clips": clips}})

    def attempt(dice):
        spoilt = dice.choice([0, 0, 2])
        path.write_bytes(b"".join(damage.numbers(p, dice) if i == spoilt else p for i, p in enumerate(parts)))
        _play(mm.bake(dice.choice([path, onto_model])))

    return attempt


def atlas(folder):
    """A graph is drafted from it, and must show its sprites."""
    writers = sprite_sheets.aseprite, sprite_sheets.phaser, sprite_sheets.starling, sprite_sheets.generic_xml
    wholes = [(path := write(folder), path.read_bytes()) for write in writers]

    def attempt(dice):
        path, whole = dice.choice(wholes)
        if path.suffix == ".json" and dice.random() < 0.7:
            path.write_text(json.dumps(damage.document(json.loads(whole), dice)))
        else:
            path.write_bytes(damage.text(whole, dice))
        draft = draft_graph([path], folder)
        faults(draft.atlas)
        assert all(map(draft.atlas.sprite, mm.CelGraph(draft.document, folder=folder).cels))

    return attempt


def profile(folder):
    """It is baked, and the result is played."""
    shutil.copy(mannequin.glb("Walk", "Attack1", with_mesh=False), folder / "man.glb")
    path = folder / "man.json"
    path.write_text(json.dumps(PROFILE))
    mm.bake(path)

    def attempt(dice):
        if dice.random() < 0.2:
            path.write_bytes(damage.text(json.dumps(PROFILE).encode(), dice))
        else:
            path.write_text(json.dumps(damage.document(PROFILE, dice)))
        _play(mm.bake(path))

    return attempt
