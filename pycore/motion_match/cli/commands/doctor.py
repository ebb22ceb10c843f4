"""`motion-match doctor`."""

from dataclasses import asdict
from pathlib import Path

import click

from motion_match.base.ownership import project_of
from motion_match.cli.terminal import counted, say, say_json
from motion_match.project.doctor.machine import check_machine

_COLORS = {"ok": None, "warning": "yellow", "error": "red"}


@click.command()
@click.argument("godot_project", required=False, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(godot_project: Path | None, as_json: bool) -> None:
    """Say what is wrong with this machine's set-up or a project's, and the fix.

    With no GODOT_PROJECT, it checks the one that the current folder is in, if any. Errors exit with 1.
    """
    findings = list(check_machine())
    project = godot_project or project_of("project.godot")
    if project and not any(each.status == "error" and each.subject == "libraries" for each in findings):
        from motion_match.godot.install import project_folder
        from motion_match.project.doctor.project import check_project

        findings += check_project(project_folder(project))
    errors, warnings = (sum(each.status == status for each in findings) for status in ("error", "warning"))
    if as_json:
        say_json({"ok": not errors, "findings": [asdict(each) for each in findings]})
    else:
        for each in findings:
            for line in f"{each.status:<8}{each.subject}: {each.message}".splitlines():
                say(line, _COLORS[each.status])
        say(
            f"{counted(errors, 'error')}, {counted(warnings, 'warning')}."
            if errors + warnings
            else "All is well."
        )
    if errors:
        raise SystemExit(1)
