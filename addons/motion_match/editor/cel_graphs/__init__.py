"""The cel graph editor. Of its Python, only the thumbnails need the engine."""
