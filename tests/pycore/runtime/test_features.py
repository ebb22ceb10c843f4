from dataclasses import replace

import numpy as np
import pytest

import motion_match as mm
from motion_match.assets import quaternions
from motion_match.runtime.schema import Channel, Schema
from tests import walker

FORWARD = (0, 0, 1.2)


def features(take, *channels):
    schema = Schema("test", channels) if channels else walker.LOCOMOTION
    return np.asarray(walker.database(take, schema=schema).features), np.linspace(
        0, take.duration, len(take.yaws)
    )


def test_the_locomotion_layout():
    rows, times = features(walker.take("walk", FORWARD, rate=240))
    for start, side in enumerate(walker.SIDES):
        position = walker.ankle(side, FORWARD, times)[0]
        later, earlier = (walker.ankle(side, FORWARD, times + step)[0] for step in (times[1], -times[1]))
        assert rows[:, 3 * start : 3 * start + 3] == pytest.approx(position, abs=2e-4)
        velocity = (later - earlier) / (2 * times[1]) + FORWARD
        assert rows[:, 6 + 3 * start : 9 + 3 * start] == pytest.approx(velocity, abs=0.03)
    assert rows[:, 12:] == pytest.approx(
        np.tile([*FORWARD, 0, 0.24, 0, 0.48, 0, 0.72, 0, 1, 0, 1, 0, 1], (len(rows), 1)), abs=1e-4
    )


def test_a_foot_s_velocity_includes_the_turning_of_the_frame():
    rows, _ = features(walker.take("spin", turn=2.0))
    assert rows[5, 6:12] == pytest.approx([0, 0, -0.2, 0, 0, 0.2], abs=1e-3)
    assert rows[5, 21:23] == pytest.approx([np.sin(0.4), np.cos(0.4)], abs=1e-4)


def test_the_future_holds_at_the_end_of_a_clip_that_does_not_loop():
    take = walker.take("walk", FORWARD, loop=False)
    rows, times = features(take)
    assert rows[:, 20] == pytest.approx(1.2 * np.minimum(0.6, take.duration - times), abs=1e-4)
    assert rows[:, 14] == pytest.approx(1.2, abs=1e-4)


def test_a_take_recorded_in_another_direction_has_the_same_features():
    take = walker.take("walk", FORWARD)
    turned = replace(
        take, path=quaternions.rotate(quaternions.from_yaw(1.5), take.path) + 7, yaws=take.yaws + 1.5
    )
    assert features(turned)[0] == pytest.approx(features(take)[0], abs=1e-4)


def test_channels_at_other_times_are_seen_from_the_present():
    take = walker.take("walk", FORWARD)
    ago = 6 * take.duration / (len(take.yaws) - 1)
    rows, times = features(
        take,
        Channel("foot", "position", bone="left_foot", time=-ago),
        Channel("past", "trajectory_position", time=-0.5, axes="z"),
    )
    assert rows[:, :3] == pytest.approx(
        walker.ankle("left", FORWARD, times - ago)[0] - (0, 0, 1.2 * ago), abs=1e-3
    )
    assert rows[:, 3] == pytest.approx(-0.6, abs=1e-4)


def test_heading_contact_phase_and_user_channels():
    take = walker.take("walk", FORWARD, lean=0.3)
    take = replace(take, user_channels={"mood": np.linspace(0, 1, len(take.yaws))[:, None]})
    rows, times = features(
        take,
        Channel("chest", "heading", bone="spine"),
        Channel("contact", "contact"),
        Channel("phase", "phase"),
        Channel("mood", "user"),
    )
    assert rows[3, :3] == pytest.approx([0, -np.sin(0.3), np.cos(0.3)], abs=1e-3)
    assert np.array_equal(rows[:-1, 3:5], take.contacts[:-1])
    angle = 2 * np.pi * times / take.duration
    assert rows[:, 5:7] == pytest.approx(np.column_stack([np.cos(angle), np.sin(angle)]), abs=0.12)
    assert rows[:, 7] == pytest.approx(times / take.duration, abs=1e-5)


def test_a_constant_channel_is_not_amplified():
    db = walker.database(*walker.gaits())
    assert list(db.scales[21:]) == [1] * 6
    assert list(db.weights[21:]) == [3] * 6


@pytest.mark.parametrize(
    ("takes", "schema", "message"),
    [
        ([], walker.LOCOMOTION, "no clips"),
        (walker.gaits(), Schema("empty", ()), '"empty" has 0 dimensions'),
        (
            walker.gaits(),
            Schema("s", (Channel("c", "position", bone="left_fot"),)),
            'Did you mean "Left_Foot"',
        ),
        ([walker.take("idle", no_entry=((0, 9),))], walker.LOCOMOTION, "nothing could play"),
        ([walker.take("idle", lean=np.nan)], walker.LOCOMOTION, "not a number"),
    ],
)
def test_what_cannot_be_baked_is_named(takes, schema, message):
    with pytest.raises(mm.MotionMatchError, match=message):
        walker.database(*takes, schema=schema)
