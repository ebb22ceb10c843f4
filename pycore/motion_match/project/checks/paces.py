"""What a game should ask of a database."""

from motion_match.baker.trial import gait_speeds
from motion_match.project.checks.playback import body_size, playbacks
from motion_match.runtime.database import Database


def paces(database: Database) -> dict[str, float]:
    """The speeds that a controller should ask for, and the size of the body that it moves."""
    speeds = gait_speeds(database)
    walk = speeds.get("walk") or 0.5 * speeds.get("run", 0.92 * database.skeleton.unit_speed)
    run = speeds.get("run", 1.6 * walk)
    first = next(playbacks(database)).motion.positions[0]
    height = max(1.12 * first[:, 1].max(), 1.7 * body_size(database.skeleton))
    return {"walk": round(float(walk), 2), "run": round(float(run), 2), "height": round(float(height), 2)}
