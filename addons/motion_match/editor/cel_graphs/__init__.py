"""The cel graph editor. Its Python needs no engine."""
