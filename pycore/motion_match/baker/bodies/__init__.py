"""Understanding a skeleton: its roles, its units and axes, and how it stands."""
