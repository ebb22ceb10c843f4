"""Databases for tests, and what they hold of the user's own clips, apart from made loops."""

import numpy as np

from tests.pycore.baker.rigs import write_json


def own_clips(database):
    return [clip for clip in database.clips if not clip.origin.made_from]


def own_names(database):
    return [clip.name for clip in own_clips(database)]


def own_features(database):
    return np.asarray(database.features)[: own_clips(database)[-1].rows.stop]


def three_loops(folder, model, idle, walk, run, **animations):
    """A profile of what most users own."""
    return write_json(
        folder / "three.json", {"model": model, "animations": {"clips": [idle, walk, run], **animations}}
    )
