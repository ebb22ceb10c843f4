"""Finding legs, arms and the head from the shape of a skeleton, for bones whose names do not tell."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.motion import Flags, Parents, length, subtree

Limb = list[int]


@dataclass(frozen=True)
class Shape:
    parents: Parents
    positions: Floats
    """[frames, bones, 3]: a sample of the poses that the skeleton takes."""
    usable: Flags
    """False for control bones."""

    def distance(self, a: int, b: int) -> float:
        return float(np.median(length(self.positions[:, a] - self.positions[:, b])))

    def children(self, bone: int) -> list[int]:
        return [int(child) for child in np.flatnonzero((self.parents == bone) & self.usable)]

    def longest_chains(self) -> list[tuple[float, Limb]]:
        """For each bone, the longest run of bones down from it, and that run's length."""
        chains: list[tuple[float, Limb]] = [(0.0, [bone]) for bone in range(len(self.parents))]
        for bone in reversed(range(len(self.parents))):
            parent = int(self.parents[bone])
            if parent >= 0 and self.usable[bone]:
                reach = chains[bone][0] + self.distance(bone, parent)
                if reach >= chains[parent][0]:
                    chains[parent] = reach, [parent, *chains[bone][1]]
        return chains

    def long_bones(self, chain: Limb) -> Limb:
        """The three joints at the ends of a limb's two long bones, such as hip, knee and ankle."""
        spans = [self.distance(a, b) for a, b in pairwise(chain)]
        first = max(range(len(spans) - 1), key=lambda at: spans[at] * spans[at + 1])
        return chain[first : first + 3]

    def twin_limbs(self) -> list[tuple[Limb, Limb]]:
        """Pairs of sibling chains that match in length, and are long enough to be legs or arms."""
        chains = self.longest_chains()
        pairs = []
        for parent in range(-1, len(self.parents)):
            limbs = [chains[child] for child in self.children(parent) if len(chains[child][1]) >= 3]
            for (reach, one), (other_reach, other) in combinations(limbs[:12], 2):
                sizes = subtree(self.parents, one[0]).sum(), subtree(self.parents, other[0]).sum()
                alike = abs(reach - other_reach) < 0.12 * reach and max(sizes) <= 1.5 * min(sizes)
                if alike and len(one) == len(other) and self._is_rigid(one):
                    pairs.append((reach, one, other))
        longest = max((reach for reach, _, _ in pairs), default=0.0)
        return [(one, other) for reach, one, other in pairs if reach > 0.35 * longest]

    def _is_rigid(self, chain: Limb) -> bool:
        """A limb keeps its distance from the body; a chain of controls does not."""
        parent = self.parents[chain[0]]
        gaps = length(self.positions[:, chain[0]] - self.positions[:, parent])
        return bool(parent < 0 or np.ptp(gaps) <= 0.1 * self.distance(chain[0], chain[-1]))

    def legs(self, up: Floats | None) -> tuple[Limb, Limb] | None:
        """The pair that hangs lowest or, where up is not known, the one nearest the top of the hierarchy."""
        pairs = self.twin_limbs()
        if not pairs:
            return None
        if up is not None:
            heights = np.median(self.positions @ up, axis=0)
            drops = [heights[one[0]] - heights[one[-1]] for one, _ in pairs]
            lowest = min(heights[one[-1]] for one, _ in pairs)
            standing = [
                pair
                for pair, drop in zip(pairs, drops, strict=True)
                if heights[pair[0][-1]] - lowest < 0.25 * drop
            ]
            pairs = standing or pairs
        return pairs[0]

    def leftness(self, one: Limb, other: Limb) -> float:
        """How far knees and toes point forward if `one` is the left leg, as a share of the leg's length.

        Each leg is hip, knee, ankle and perhaps toe.
        """
        forward = np.zeros_like(self.positions[:, 0])
        up = np.zeros_like(forward)
        for leg in (one, other):
            hip, knee, ankle = (self.positions[:, bone] for bone in leg[:3])
            forward += knee - (hip + ankle) / 2
            if len(leg) > 3:
                forward += self.positions[:, leg[3]] - ankle
            up += hip - ankle
        across = sum(
            self.positions[:, a] - self.positions[:, b] for a, b in zip(one[:2], other, strict=False)
        )
        lefts = np.cross(quaternions.normalize(up), forward) * quaternions.normalize(np.asarray(across))
        return float(lefts.sum() / max(length(up).sum(), 1e-12))
