"""What a game should ask of a database."""

import numpy as np

from motion_match.baker.motion import yaw_of
from motion_match.project.checks.coverage import measure_coverage
from motion_match.project.checks.playback import body_size, playbacks
from motion_match.runtime.database import Database


def paces(database: Database) -> dict[str, float]:
    """The speeds that a controller should ask for, and the size of the body that it moves."""
    coverage = measure_coverage(database)
    forward = coverage.in_play & (np.abs(yaw_of(coverage.velocities)) < 0.4)
    speeds = coverage.speeds[forward & (coverage.speeds > coverage.walking_from)]
    walks, runs = speeds[speeds < coverage.running_from], speeds[speeds >= coverage.running_from]
    walk = np.median(walks) if len(walks) else speeds.min() if len(speeds) else 1.4
    # Of a jog and a sprint, the jog. Takes of motion capture spend some of their time in getting up to speed.
    loops = [coverage.speeds[c.rows].mean() for c in database.clips if c.loop and forward[c.rows].all()]
    steady = [speed for speed in loops if speed >= coverage.running_from]
    run = min(steady) if steady else np.percentile(runs, 75) if len(runs) else 1.3 * walk
    first = next(playbacks(database)).motion.positions[0]
    height = max(1.12 * first[:, 1].max(), 1.7 * body_size(database.skeleton))
    return {"walk": round(float(walk), 2), "run": round(float(run), 2), "height": round(float(height), 2)}
