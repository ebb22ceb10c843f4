import pytest

from motion_match.project.checks.coverage import measure_coverage
from tests import walker


def test_each_clip_counts_for_its_length_where_it_goes():
    takes = {
        ("walking", "left"): walker.take("left", (1, 0, 0), cycles=2),
        ("walking", "back right"): walker.take("back", (-0.5, 0, -0.5)),
        ("running", "turning right"): walker.take("arc", (0, 0, 3), turn=-1, cycles=3),
        ("standing", "turning left"): walker.take("spin", turn=2, cycles=3),
    }
    crouch = walker.take("crouch", (0, 0, 1), tags=["crouch"])
    coverage = measure_coverage(walker.database(*takes.values(), crouch, contexts=["crouch"]))
    for (pace, name), take in takes.items():
        assert coverage.table()[pace][name] == pytest.approx(take.duration, abs=0.01)
        assert name not in coverage.holes()[pace]
    assert coverage.holes()["standing"] == ["straight", "turning right"]
    assert "forward" in coverage.holes()["walking"]
