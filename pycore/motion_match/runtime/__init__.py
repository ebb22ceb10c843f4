"""What runs in a game. It loads only the standard library and cffi."""
