"""Files in: every format is read to the plain model in `model`."""
