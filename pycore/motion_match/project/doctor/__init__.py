"""The checks of `motion-match doctor`. They change nothing."""
