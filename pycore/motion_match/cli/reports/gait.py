"""Which speeds and directions a database plays cleanly."""

from motion_match.cli.terminal import say, say_table
from motion_match.simulation.gait import GaitReport


def say_gait(report: GaitReport) -> None:
    say(f"Gait, facing forward: {report.clean} of {len(report.cells)} cells are clean")
    rows = [
        (
            f"{cell.degrees}",
            f"{cell.speed:.2f}",
            cell.clip,
            f"{cell.foot_offset:.1%}",
            ", ".join(cell.faults) or "clean",
        )
        for cell in report.cells
    ]
    say_table(("degrees", "m/s", "plays", "feet off", ""), rows, ">><><")
    say(
        f"Agile stick: {', '.join(report.agile_faults) or 'clean'}. "
        f"Shins cross in {report.agile_crossed:.1%} of frames, a toe sinks in {report.agile_sunk:.1%}, "
        f"and the feet are off by {report.agile_foot_offset:.1%}."
    )
