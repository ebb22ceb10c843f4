"""Each command line in the manual is one that the command takes."""

import re
import shlex

import click
import pytest

from motion_match.cli.main import main
from tests.manual.pages import PAGES, SHELL

_GROUP = click.Context(main)
_NAMES = main.list_commands(_GROUP)


def parse(words, whole):
    """Raises a UsageError as a run would, short of looking at files. Prose need not show a `whole` line."""
    if not words or words[0] == "COMMAND":
        return
    command = main if words[0].startswith("-") else main.get_command(_GROUP, words.pop(0))
    if command is None:
        raise click.UsageError("No such command.")
    context = click.Context(command, _GROUP)
    try:
        values, extra, _ = command.make_parser(context).parse_args(words)
    except click.BadOptionUsage:  # An option that is named with no value.
        if whole:
            raise
        return
    if extra:
        raise click.UsageError(f"Unexpected arguments: {extra}.")
    for parameter in command.params:
        value = values.get(parameter.name)
        given = [
            each for each in (value if isinstance(value, list | tuple) else [value]) if isinstance(each, str)
        ]
        if whole and parameter.required and not given:
            raise click.MissingParameter(ctx=context, param=parameter)
        for each in given:
            if (
                not isinstance(parameter.type, click.Path) and not each.isupper()
            ):  # Capitals stand for a value.
                parameter.type.convert(each, parameter, context)


def lines_in(page):
    """Each line's words after `motion-match`, and whether it is shown whole."""
    shown = [
        (shlex.split(line, comments=True), True)
        for block in page.blocks(*SHELL)
        for line in block.text.splitlines()
        if re.match(r"motion-match |python3 tools/dev.py demo", line)
    ]
    for span in page.spans:
        if span.startswith("motion-match "):
            shown.append((span.split(), False))
        elif span.split()[0] in _NAMES and " -" in span:
            shown.append((["motion-match", *span.split()], False))
    return [(words[1 if words[0] == "motion-match" else 2 :], whole) for words, whole in shown]


@pytest.mark.parametrize("page", [page for page in PAGES.values() if lines_in(page)], ids=str)
def test_command_lines_parse(page):
    faults = []
    for words, whole in lines_in(page):
        try:
            parse(list(words), whole)
        except click.UsageError as error:
            faults.append(f"{shlex.join(words)}: {error.format_message()}")
    assert faults == []


def test_every_command_is_shown():
    assert set(_NAMES) <= {words[0] for page in PAGES.values() for words, _ in lines_in(page)}


@pytest.mark.parametrize(
    "line",
    [
        "bale a.glb",
        "bake a.glb --out-put b",
        "bake a.glb -o",
        "install",
        "install a b",
        "package --platform amiga",
    ],
)
def test_a_wrong_line_is_noticed(line):
    with pytest.raises(click.UsageError):
        parse(line.split(), whole=True)
