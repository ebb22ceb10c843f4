import json
import math

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import motion_match as mm
from motion_match.cli.main import main
from motion_match.simulation.metrics import measure
from motion_match.simulation.run import Run
from motion_match.simulation.stick import Key, read_stick, wander
from tests import walker


def test_the_figures_of_a_run_with_a_closed_form():
    times = np.arange(1, 401) / 100
    bones = np.zeros((400, 5, 3))
    bones[:, 0, 0], bones[:, 1, 2], bones[:, 1, 1], bones[:, 4, 1] = (
        0.5 * times,
        0.2 * times,
        times,
        3 * times**2,
    )
    wanted = np.tile([0, 0, 2.0], (400, 1))
    velocities = wanted * (1 - np.exp(-2 * times))[:, None]
    metrics = measure(Run(0.01, wanted, velocities, wanted, bones, ("walk",) * 400, np.arange(400) % 50 == 0))
    assert metrics.foot_slide == pytest.approx(0.2)
    assert metrics.pop == pytest.approx(6)
    assert metrics.tracking_error == pytest.approx(2 * math.exp(-2))
    assert metrics.response_time == pytest.approx(math.log(5) / 2, abs=0.01)
    assert metrics.switches_per_second == pytest.approx(2)


def test_the_wander_changes_every_one_and_a_half_to_three_seconds():
    keys = wander(300).keys
    gaps = np.diff([key.time for key in keys])
    assert gaps.min() >= 1.5 and gaps.max() <= 3
    assert {round(math.hypot(key.x, key.z), 6) for key in keys} == {0, 1.25}
    assert keys == wander(300).keys != wander(300, seed=1).keys


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '[{"time": 0, "z": 1.5}, {"time": 2.5, "x": -1, "tags": "walk"},]'),
        ("a.csv", "time,remarks,x,z,tags\n# set off\n0,go,0,1.5,\n2.5,,\N{MINUS SIGN}1,0,walk\n"),
        ("a.csv", "time,x,z,tags\n0,0,1.5,\n2.5,-1,0,walk\n"),
        ("a.csv", "\ufeffMy run\r\n\r\nTime; X; Z; Tags;\r\n0;0;1,5\r\n;;\r\n2,5;-1;;walk;\r\n"),
    ],
)
def test_a_stick_reads_the_same_however_it_was_saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_stick(tmp_path / name).keys == (Key(time=0, z=1.5), Key(time=2.5, x=-1, tags="walk"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,x,facing_zz\n0,0,1\n", 'line 2: facing_zz: .*Did you mean "facing_z"'),
        ("time,x\n#N/A,1\n", "line 2: time: "),
        ("time,x\n0,nan\n", "line 2: x: "),
        ("time,x\n2,0\n1,0\n", "line 3: .*in order"),
        ("time,x\n0,1,5\n", "line 2: .*more cells"),
        ("0,0,1\n", "no header"),
        ("time,x\n", "no keys"),
    ],
)
def test_a_bad_stick_is_named_by_its_line(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(mm.MotionMatchError, match=f"a.csv: .*{message}"):
        read_stick(tmp_path / "a.csv")


def test_the_command_reports_plots_and_takes_settings(tmp_path):
    walker.database(*walker.gaits()).save(tmp_path / "a.mmdb")

    def simulate(*options):
        return CliRunner().invoke(main, ["simulate", str(tmp_path / "a.mmdb"), "--seconds", "10", *options])

    locked = json.loads(simulate("--json", "--plot", str(tmp_path / "a.png")).stdout)
    loose = json.loads(simulate("--json", "--set", "foot_lock=off").stdout)
    assert locked["foot_slide"] < loose["foot_slide"] / 2
    assert next(iter(locked["clips"])) == "walk"
    assert Image.open(tmp_path / "a.png").size == (1400, 800)
    assert "foot slide" in simulate().stdout
    refused = simulate("--set", "turn_rate=fast")
    assert (refused.exit_code, "turn_rate=6.0" in refused.stderr) == (1, True)
