"""The editor plugin. No game loads any of it."""
