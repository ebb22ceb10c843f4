"""The `motion-match` command."""
