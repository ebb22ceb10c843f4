"""What the export plugin runs. It reads the report that this prints."""

import json
from dataclasses import asdict
from pathlib import Path

from motion_match.cli.doctor.project import check_databases
from motion_match.shipping.game import stage


def main(project: str, *features: str) -> None:
    report = stage(Path(project), set(features))
    if not report.errors:
        report.warnings += [found.message for found in check_databases(Path(project)) if found.status != "ok"]
    print(json.dumps(asdict(report)))
