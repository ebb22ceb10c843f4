"""What the plugin's scripts call in Python. These classes are registered only in the editor."""
