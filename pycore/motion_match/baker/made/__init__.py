"""Making the loops that a set of clips lacks, from those that it has. See docs/gait.md."""
