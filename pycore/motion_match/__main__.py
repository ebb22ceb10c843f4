"""`python -m motion_match` is the `motion-match` command."""

from motion_match.cli.main import main

main(prog_name="motion-match")
