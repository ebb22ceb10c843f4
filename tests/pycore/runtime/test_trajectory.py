import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

import motion_match as mm

velocities = st.tuples(st.floats(-5, 5), st.just(0), st.floats(-5, 5))
HALF = brentq(lambda x: (1 + x) * math.exp(-x) - 0.5, 0, 5)


def test_half_of_a_change_is_made_in_a_half_life():
    trajectory = mm.Trajectory(acceleration_halflife=0.5, braking_halflife=0.1)
    trajectory.update(0, (0, 0, 2))
    assert trajectory.predict([0.5])[0].velocity == pytest.approx((0, 0, 1), abs=1e-4)
    trajectory.update(20, (0, 0, 2))
    trajectory.update(0, (0, 0, 0))
    assert trajectory.predict([0.1])[0].velocity == pytest.approx((0, 0, 1), abs=1e-4)


def test_it_agrees_with_integrating_the_springs():
    k, goal, rate = HALF / 0.3, 2.5, 2.0

    def slope(t, y):
        _, v, a, yaw, spin = y
        return [v, a, k * k * (2 - v) - 2 * k * a, spin, k * k * (min(rate * t, goal) - yaw) - 2 * k * spin]

    horizons = [0.05, 0.3, 1.0, 1.7, 3.0]
    expected = solve_ivp(slope, (0, 3), np.zeros(5), t_eval=horizons, rtol=1e-9, atol=1e-9).y
    trajectory = mm.Trajectory(acceleration_halflife=0.3, turn_halflife=0.3, turn_rate=rate)
    trajectory.update(0, (2, 0, 0), facing=goal)
    points = trajectory.predict(horizons)
    assert [point.position[0] for point in points] == pytest.approx(expected[0], abs=1e-4)
    assert [point.yaw for point in points] == pytest.approx(expected[3], abs=1e-4)


@given(velocities, velocities, st.sampled_from([30, 60, 144]))
def test_it_arrives_where_it_predicted_at_any_frame_rate(first, second, rate):
    trajectory = mm.Trajectory(acceleration_halflife=0.2, braking_halflife=0.2)
    trajectory.update(0.4, first)
    trajectory.update(0, second)
    (point,) = trajectory.predict([0.5])
    for _ in range(rate // 2):
        trajectory.update(1 / rate, second)
    assert trajectory.position == pytest.approx(point.position, abs=1e-3)
    assert math.remainder(trajectory.yaw - point.yaw, math.tau) == pytest.approx(0, abs=1e-3)


def test_it_turns_the_short_way_and_no_faster_than_its_rate():
    trajectory = mm.Trajectory(turn_rate=1.0)
    trajectory.reset(yaw=2.0)
    trajectory.update(0, (0, 0, 0), facing=-2.0)
    yaws = np.unwrap([point.yaw for point in trajectory.predict(np.arange(0, 5, 0.1))])
    assert yaws[-1] == pytest.approx(math.tau - 2, abs=1e-3)
    assert np.diff(yaws).max() == pytest.approx(0.1, abs=1e-3)


@pytest.mark.parametrize("dt", [math.nan, -0.1, math.inf, "0.1", None])
def test_a_bad_dt_is_refused(dt):
    with pytest.raises(mm.MotionMatchError, match="dt is"):
        mm.Trajectory().update(dt, (0, 0, 0))
