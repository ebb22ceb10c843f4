"""What a database holds of the user's own clips, apart from the loops that the bake made."""

import numpy as np


def own_clips(database):
    return [clip for clip in database.clips if not clip.origin.made_from]


def own_names(database):
    return [clip.name for clip in own_clips(database)]


def own_features(database):
    return np.asarray(database.features)[: own_clips(database)[-1].rows.stop]
