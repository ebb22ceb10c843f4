"""`python -m tests.stored FOLDER` writes what this release makes of the documents in a new folder."""

import json
import sys
from pathlib import Path

from PIL import Image

import motion_match as mm
from tools import mannequin

folder = Path(sys.argv[1])
if (folder / "hero.mmdb").exists():
    sys.exit(f"{folder} has been written already. A release's files never change.")
takes = [mannequin.take(name).in_place() for name in ("Idle", "Walk", "Attack1", "Flinch")]
mannequin.write(folder / "hero.glb", takes, with_mesh=False)
database = mm.bake(folder / "hero.json")
database.save(folder / "hero.mmdb")

hero = mm.Character(database, seed=4)
recorder = mm.Recorder(hero)
hero.follow_path([(0, 0, 5)])
for frame in range(36):
    if frame == 30:
        hero.play_action("attack")
    hero.update(1 / 30)
recorder.recording().save(folder / "run.mmrec")
recorder.stop()
(folder / "hero.state").write_bytes(hero.save())

Image.new("RGBA", (32, 8), "teal").save(folder / "sheet.png")
cels = mm.CelGraph.load(folder / "hero.cels.json").create({"moving": 1})
cels.tick(0.1)
cels.tick(0.1)
(folder / "cels.state.json").write_text(json.dumps(cels.save()), encoding="utf-8")

knight = mm.CelGraph.load(folder / "knight.cels.json").create({"state": "run", "facing": "left"})
knight.tick(0.1)
knight.set("state", "attack")
knight.tick(0.01)
(folder / "knight.state.json").write_text(json.dumps(knight.save()), encoding="utf-8")
