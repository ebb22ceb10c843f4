"""Carries out one request. Each line of output is a JSON object: `progress`, and last `result` or `error`."""

import json
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from motion_match.base.errors import MotionMatchError


def main(request: str) -> None:
    threading.Thread(target=_end_with_the_editor, daemon=True).start()
    _say(progress=["Starting", 0, 1])
    from motion_match.project.editor import jobs

    known: dict[str, Callable[..., Any]] = {"set_up": jobs.set_up, "bake": jobs.bake, "preview": jobs.preview}
    arguments = json.loads(request)
    try:
        result = known[arguments.pop("job")](**arguments, progress=lambda *step: _say(progress=step))
    except MotionMatchError as error:
        _say(error=str(error))
    else:
        _say(result=result)


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _end_with_the_editor() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os._exit(1)
