"""What the command and the editor share: drafts, staleness, checks, and the editor's jobs."""
