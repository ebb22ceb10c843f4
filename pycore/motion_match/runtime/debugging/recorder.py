"""Records a character as it plays, and explains its latest frame."""

from motion_match._native import tape
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments, settings
from motion_match.runtime.animator import Animator
from motion_match.runtime.crowd import Member
from motion_match.runtime.database import Database
from motion_match.runtime.debugging import file_format
from motion_match.runtime.debugging.catalogue import Catalogue
from motion_match.runtime.debugging.explanation import Explanation, explain
from motion_match.runtime.debugging.recording import Recording
from motion_match.runtime.debugging.scene import Scene, scene_of

_MEGABYTE = 1 << 20


class Recorder:
    """Records from the moment that it is made. A character has one at a time: a new one stops the old.

    It holds at most `megabytes`. When that is full, the older half is let go.
    """

    def __init__(self, character: Animator, megabytes: float = 256) -> None:
        size = arguments.number("megabytes", megabytes, 1, file_format.MAX_MEGABYTES) * _MEGABYTE
        self._handle = tape.RecorderHandle(int(size))
        self._known: dict[int, tuple[Database, Catalogue]] = {}
        self._character = _require_character(character)
        self._follow(character)

    def _follow(self, character: Animator) -> None:
        """Goes on with the same recording, of this character."""
        _require_character(character)
        self.stop()
        self._character = character
        self._handle.attach(character._handle)

    def stop(self) -> None:
        """What has been recorded stays."""
        self._learn_databases()
        self._handle.detach(self._character._handle)

    @property
    def seconds(self) -> float:
        """How long it has recorded, in the character's own time."""
        return float(self._handle.c.last.clock)

    def explain(self, count: int = 5) -> Explanation:
        """The latest frame, with that many candidates."""
        return explain(self._character._handle, self._character.database, count)

    def scene(self) -> Scene:
        return scene_of(self._character._handle, self._character.database)

    def recording(self) -> Recording:
        """A copy of all that it holds. It goes on recording."""
        if self._handle.c.missed:
            raise MotionMatchError(
                "the character's path is too long to record. Give the recorder more megabytes."
            )
        recording = Recording("recording", self._catalogues(), self._handle.read(), list(settings.SETTINGS))
        if not recording:
            raise MotionMatchError("nothing has been recorded yet. Let the character play a frame first.")
        return recording

    def _learn_databases(self) -> None:
        for database in self._character._databases.values():
            if database._view.address not in self._known:
                self._known[database._view.address] = database, Catalogue.of(database)

    def _played(self) -> list[tuple[Database, Catalogue]]:
        """By their numbers on the tape."""
        self._learn_databases()
        try:
            return [self._known[address] for address in self._handle.database_addresses()]
        except KeyError:
            raise MotionMatchError(
                "a database that was added while recording has been replaced. Add databases first."
            ) from None

    def _catalogues(self) -> list[Catalogue]:
        return [catalogue for _, catalogue in self._played()]

    @property
    def databases(self) -> list[Database]:
        """Those that have played, for a Replay."""
        return [database for database, _ in self._played()]


def _require_character(character: Animator) -> Animator:
    if not isinstance(character, Animator):
        raise MotionMatchError(f"{character!r} is not a character. Pass a Character.")
    if isinstance(character, Member):
        raise MotionMatchError("a member of a crowd cannot be recorded. Give its input to a Character.")
    return character
