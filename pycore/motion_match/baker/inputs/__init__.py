"""Finding the files and the clips that a bake is given, and which of those clips are locomotion."""
