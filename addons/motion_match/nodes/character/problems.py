"""How a matcher, a crowd or a reader tells the user what is wrong."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

from addons.motion_match.bridge import Object, push_error
from addons.motion_match.nodes.motion_database import MotionDatabase
from motion_match.base.errors import MotionMatchError


class Problems:
    """Logs each of a node's problems once, until it is given other databases."""

    def __init__(self, node: Object) -> None:
        self._node = node
        self._databases: set[MotionDatabase] = set()
        self._logged: set[str] = set()

    def watch(self, databases: Iterable[object], changed: Callable[[], None]) -> None:
        """Calls `changed` now, and whenever one of these is baked again or goes stale."""
        for database in self._databases:
            database.disconnect("changed", changed)
        self._databases = {each for each in databases if isinstance(each, MotionDatabase)}
        for database in self._databases:
            database.connect("changed", changed)
        self._logged.clear()
        changed()

    def of_the_bake(self) -> list[str]:
        """That a database is stale, and what its bake was not sure of."""
        stale = [each._staleness for each in self._databases if each._staleness]
        opened = sorted((each for each in self._databases if each._database), key=lambda each: each.file)
        return stale + [str(doubt) for each in opened for doubt in each.data.doubts]

    def log(self, problem: str) -> None:
        """A database has logged its own."""
        if problem not in (*self._logged, *(each.get_problem() for each in self._databases if each.file)):
            self._logged.add(problem)
            node = self._node
            push_error(f"{node.get_path() if node.is_inside_tree() else node.get_name()}: {problem}")

    @contextlib.contextmanager
    def logging(self) -> Iterator[None]:
        try:
            yield
        except MotionMatchError as error:
            self.log(str(error))
