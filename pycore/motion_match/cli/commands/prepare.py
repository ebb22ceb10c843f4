"""`motion-match prepare`."""

from pathlib import Path

import click

from motion_match.base import outputs
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import is_json
from motion_match.base.json_writing import write_json
from motion_match.cli import options
from motion_match.cli.terminal import counted, progress_report, say, say_json


@click.command("prepare")
@options.sources("PROFILE | FILE...")
@click.option(
    "-o", "--output", type=options.PATH, help="The GLB to write. By default, NAME.prepared.glb here."
)
@click.option("--in-place", is_flag=True, help="Leave the paths out, so that every clip plays on the spot.")
@click.option(
    "--profile", type=options.PATH, help="Also write a profile for the GLB, with its loops and tags."
)
@click.option("--force", is_flag=True, help="Replace files that exist.")
@options.assets
@options.as_json
def command(
    sources: tuple[Path, ...],
    output: Path | None,
    in_place: bool,
    profile: Path | None,
    force: bool,
    assets: Path | None,
    download: bool,
    as_json: bool,
) -> None:
    """Write a GLB of the model with just the chosen, prepared clips.

    The clips are trimmed, looped, mirrored and retargeted as for a bake, and each has its path as root
    motion.
    """
    from motion_match.baker import pipeline
    from motion_match.baker.documents.finder import relative_path
    from motion_match.cli.reports.guesses import guesses_report, say_guesses
    from motion_match.project.prepared_glb import export_glb
    from motion_match.project.prepared_profile import export_profile

    output = options.output_path(output, sources, ".prepared.glb")
    if output.suffix.lower() != ".glb":
        raise MotionMatchError(f"{output}: `prepare` writes a GLB. End the name in .glb.")
    if profile and not is_json(profile):
        raise MotionMatchError(f"{profile}: --profile names a profile to write. End the name in .json.")
    if profile and in_place:
        raise MotionMatchError(
            "--profile takes each path from the root bone, which --in-place leaves out. Keep one."
        )
    for path in filter(None, (output, profile)):
        outputs.DRAFT.check(path, sources, force=force)
    with progress_report() as progress:
        prepared = pipeline.prepare(
            sources, assets=options.assets_folder(assets, download), progress=progress
        )
        target = outputs.DRAFT.check(output, prepared.files, force=force)
        profile_target = profile and outputs.DRAFT.check(profile, prepared.files, force=force)
        progress("Writing", 0, 1)
        root = export_glb(target, prepared.model, prepared.rig, prepared.takes, in_place=in_place)
    if profile and profile_target:
        write_json(
            profile_target, export_profile(prepared, relative_path(output, profile.absolute().parent), root)
        )
    if as_json:
        written = {
            "output": str(output),
            "profile": profile and str(profile),
            "root": None if in_place else root,
        }
        say_json(written | guesses_report(prepared))
        return
    say_guesses(prepared)
    travel = "in place" if in_place else f'with root motion on "{root}"'
    say(f"Wrote {output}: {counted(len(prepared.takes), 'clip')}, {travel}.", "green")
    if profile:
        say(f"Wrote {profile}, which bakes it to the same features.", "green")
