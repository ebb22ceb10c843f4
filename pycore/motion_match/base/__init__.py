"""What every part needs: errors, users' files, JSON and names. It knows nothing of animation."""
