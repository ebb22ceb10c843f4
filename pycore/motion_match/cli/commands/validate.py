"""`motion-match validate`."""

from pathlib import Path

import click

from motion_match.base.json_reading import is_json
from motion_match.cli import options


@click.command("validate")
@options.sources("PROFILE | FILE... | DATABASE [ITS SOURCES]")
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too.")
@options.assets
@click.option("--atlas", type=options.PATH, help="Check a cel graph against this atlas.")
@options.as_json
def command(
    sources: tuple[Path, ...],
    strict: bool,
    assets: Path | None,
    download: bool,
    atlas: Path | None,
    as_json: bool,
) -> None:
    """Find what would play badly.

    It takes a profile, animation files, a database or a cel graph. In 3D it looks for loops that do not
    close, feet through the floor, speeds that disagree with the feet, and jumps in the data. A database is
    also compared with the files that it was baked from. Errors exit with 1.
    """
    from motion_match.cli import cels
    from motion_match.cli.reports.validation import validate

    # Each of several databases, profiles or graphs stands alone. Animation files make one character.
    alone = any(
        all(map(kind, sources)) for kind in (options.is_database, is_json, lambda p: cels.handles([p]))
    )
    severities = []
    for paths in [(source,) for source in sources] if alone else [sources]:
        if cels.handles(paths):
            severities += cels.validate(paths[0], atlas=atlas, as_json=as_json)
        else:
            options.refuse_for_3d(atlas=atlas)
            severities += validate(paths, options.assets_folder(assets, download), as_json=as_json)
    if "error" in severities or (strict and "warning" in severities):
        raise SystemExit(1)
