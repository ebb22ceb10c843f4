"""From a profile and its clips to a database.

Importing this package binds it to `motion_match.bake`, where the function of that name was. So the package
can be called, and does what the function does.
"""

import sys
from types import ModuleType

from motion_match.baking import bake


class _CallablePackage(ModuleType):
    __call__ = staticmethod(bake)


sys.modules[__name__].__class__ = _CallablePackage
