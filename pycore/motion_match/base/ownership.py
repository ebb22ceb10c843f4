"""Which other files a model, an atlas or a graph may bring in. It may come from anyone."""

import os
import re
from pathlib import Path

from motion_match.base.files import StrPath

_LEVELS_UP = 3
_ART_FOLDER = re.compile(
    r"textur|image|material|sprite|atlas|sheet|buffer|mesh|model|anim|asset|graphic"
    r"|(?<![a-z])(?:tex|img|map|skin|art|gfx|png|bin|shared|common)s?(?![a-z])",
    re.IGNORECASE,
)


def project_of(path: StrPath) -> Path | None:
    """The folder of the Godot project that a file is in."""
    folders = Path(os.path.abspath(path)).parents  # noqa: PTH100 - it must fold "..", and keep links
    return next((each for each in folders if os.path.isfile(each / "project.godot")), None)  # noqa: PTH113


def owns(owner: StrPath, named: StrPath) -> bool:
    """Whether `named`, wherever its links lead, is plausibly a part of `owner`. Nothing hidden is.

    That is so in and below the owner's folder, and in its Godot project. With no project, it is also so in
    the folder above, and in a nearby folder that is named for art, as ../textures is.
    """
    share = Path(named).drive
    if "\0" in str(named) or (len(share) > 2 and share != Path(owner).drive):
        return False  # Even to look at a path on another computer would connect to it.
    target, folder = _real(named), _real(Path(owner).parent)
    if _shown_in(folder, target) or _shown_in(_real(owner).parent, target):
        return True
    if project := project_of(owner):
        return _shown_in(_real(project), target)
    home = _real(os.path.expanduser("~"))  # noqa: PTH111 - Path raises where there is none
    for level, above in enumerate(folder.parents[:_LEVELS_UP]):
        if home.is_relative_to(above):
            break
        if _shown_in(above, target):
            between = target.relative_to(above).parts[:-1]
            return bool(_ART_FOLDER.search(between[0])) if between else level == 0
    return False


def _real(path: StrPath) -> Path:
    return Path(os.path.realpath(path))


def _shown_in(folder: Path, target: Path) -> bool:
    return target.is_relative_to(folder) and not any(
        part.startswith(".") for part in target.relative_to(folder).parts
    )
