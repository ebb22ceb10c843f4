"""Has an AnimationPlayer play a database's clips."""
