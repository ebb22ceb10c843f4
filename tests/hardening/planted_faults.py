"""Misuses the core, to show that a sanitized run would notice."""

import sys
import threading

import motion_match as mm
from tests import walker

database = walker.database(walker.take("walk", (0, 0, 1)))
if sys.argv[1] == "address":
    database._view.pointer.clips[0].first_row += 1  # The last pose now lies just past its section.
    database.sample("walk", database.clips[0].duration - 1e-3)
else:
    handle = mm.Character(database)._handle
    threads = [threading.Thread(target=lambda: [handle.update(0.1) for _ in range(2000)]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
