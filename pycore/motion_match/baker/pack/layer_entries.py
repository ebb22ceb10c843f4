"""Resolves layers to a weight for each bone."""

from collections.abc import Sequence

from motion_match.baker.pack.limits import check_layer_count
from motion_match.baker.pack.manifest import StoredLayer, StoredRig
from motion_match.baker.takes.actions import Layer
from motion_match.base.errors import MotionMatchError, suggestion


def _weights(place: str, layer: Layer, skeleton: StoredRig) -> list[float]:
    known = skeleton.indices
    for name in (name for name in (*layer.bones, *layer.without) if name not in known):
        raise MotionMatchError(f'{place}: there is no bone or role "{name}". {suggestion(name, known)}')
    tops, removed = ({known[bone] for bone in bones} for bones in (layer.bones, layer.without))
    depths: list[int] = []
    for index, bone in enumerate(skeleton.bones):
        above = depths[bone.parent] if bone.parent >= 0 else 0
        depths.append(0 if index in removed else above + 1 if above or index in tops else 0)
    weights = [layer.weight * min(depth / (layer.soft_edge + 1), 1) for depth in depths]
    if not any(weights):
        raise MotionMatchError(
            f'{place}: its mask has no bones. Name some under "bones", with a weight above 0.'
        )
    return weights


def layer_entries(name: str, layers: Sequence[Layer], skeleton: StoredRig) -> list[StoredLayer]:
    check_layer_count(name, len(layers))
    masks = {layer.name: _weights(f"{name}: layers.{layer.name}", layer, skeleton) for layer in layers}
    pairs = [(layer, other) for layer in layers for other in layer.disjoint_from]
    for layer, other in pairs:
        place = f"{name}: layers.{layer.name}.disjoint_from"
        if other not in masks:
            raise MotionMatchError(f'{place}: there is no layer "{other}". {suggestion(other, masks)}')
        bones = zip(skeleton.bones, masks[layer.name], masks[other], strict=True)
        if shared := [bone.name for bone, mine, theirs in bones if mine and theirs]:
            raise MotionMatchError(
                f'{place}: it shares {len(shared)} bones with "{other}", from "{shared[0]}" down. '
                'Put that bone under "without" in one of them.'
            )
    return [
        StoredLayer(each.name, masks[each.name], each.mode == "additive", each.blend_time) for each in layers
    ]
