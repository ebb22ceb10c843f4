"""Finds the benchmarks, runs them, and prints their figures beside their targets."""

import importlib
import json
import pkgutil
import platform
import re
from pathlib import Path

import click

import benchmarks
from benchmarks import Report
from motion_match.base.errors import MotionMatchError

NAMES = sorted(m.name for m in pkgutil.iter_modules(benchmarks.__path__) if not m.name.startswith("_"))


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor() or platform.machine()


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option(
    "--data",
    envvar="MOTION_MATCH_TEST_DATA",
    show_envvar=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The folder of animation data.",
)
@click.option("--quick", is_flag=True, help="Small sizes and few rounds: shows that it runs, not how fast.")
@click.option(
    "--json", "json_path", type=click.Path(dir_okay=False, path_type=Path), help="Save the figures."
)
def main(names: tuple[str, ...], data: Path | None, quick: bool, json_path: Path | None) -> None:
    """Runs the named benchmarks, or all. Exits 1 if one cannot run or misses a target."""
    click.echo(f"{_processor()}, {platform.system()}, Python {platform.python_version()}")
    reports, failures = {}, []
    for name in names or NAMES:
        reports[name] = report = Report(data, quick)
        try:
            module = importlib.import_module(f"benchmarks.{name}")
            click.secho(f"\n## {name}: {(module.__doc__ or '').partition(chr(10))[0]}", bold=True)
            module.run(report)
        except ModuleNotFoundError as error:
            failures.append(f'{name}: {error}. Run `pip install -e ".[benchmarks]"`, then `scons`.')
        except MotionMatchError as error:
            failures.append(f"{name}: {error}")
        failures += [f"{name}: missed: {what}" for what in report.missed]
    if json_path:
        json_path.write_text(json.dumps({name: r.records for name, r in reports.items()}, indent=1))
    if failures:
        raise click.ClickException("\n".join(failures))


main(prog_name="python -m benchmarks")
