"""The entry point. Each module in `commands` is one command, imported only when it is needed."""

import importlib
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager

import click

from motion_match.base.bundled import bundled
from motion_match.base.errors import MotionMatchError, printable, printable_lines
from motion_match.cli import commands


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Whatever the user can mend exits with 1, and shows no traceback."""
    try:
        yield
    except click.UsageError as error:
        error.exit_code = 1  # type: ignore[misc]
        if not isinstance(error, click.exceptions.NoArgsIsHelpError):
            error.message = printable_lines(error.message)  # type: ignore[misc]
        raise
    except MotionMatchError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        if error.filename is None:
            raise
        raise click.ClickException(
            printable(f"{error.filename}: {error.strerror}. Check the path.")
        ) from None


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(f"\nThe integration guide: {bundled('addons/motion_match/README.md')}\n")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _plain_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _plain_errors():
            return super().invoke(ctx)


@click.group(cls=_Commands, name="motion-match", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="motion-match")
def main() -> None:
    """Motion matching and cel graphs for Godot 4."""
