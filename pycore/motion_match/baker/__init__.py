"""From a profile and its clips to a database. Each folder is a stage, and imports only earlier ones.

documents  what the user wrote, as a Recipe
inputs     each Clip that is to be baked, with its entry, as a SourceClip
bodies     each file's Skeleton, given roles (a MappedSkeleton) and then units, axes and a stance (a Body)
clips      a SourceClip sampled, in place, with its path, contacts and tags: a PreparedClip
transfer   a PreparedClip retargeted to the model's Body, or mirrored
takes      the model as a Rig, and each PreparedClip as a Take on it
made       the loops that those Takes lack, as more Takes
pack       a Rig and its Takes as a Database

`pipeline` runs them.
"""
