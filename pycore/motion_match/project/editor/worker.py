"""Carries out one request. Each line of output is a JSON object: `progress`, and last `result` or `error`."""

import importlib
import json
import os
import threading

from motion_match.base.errors import MotionMatchError

_MODULES = {"set_up": "jobs", "bake": "jobs", "preview": "jobs", "draft_cels": "cel_drafts"}


def main(request: str) -> None:
    threading.Thread(target=_end_with_the_editor, args=[_take_input()], daemon=True).start()
    _say(progress=["Starting", 0, 1])
    arguments = json.loads(request)
    name = arguments.pop("job")
    job = getattr(importlib.import_module(f"motion_match.project.editor.{_MODULES[name]}"), name)
    try:
        result = job(**arguments, progress=lambda *step: _say(progress=step))
    except MotionMatchError as error:
        _say(error=str(error))
    else:
        _say(result=result)


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _take_input() -> int:
    """Moves the editor's pipe off standard input.

    On Windows, a pending read of that blocks any library that looks at it as it loads, as numpy's do.
    """
    pipe, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return pipe


def _end_with_the_editor(pipe: int) -> None:
    while os.read(pipe, 1024):
        pass
    os._exit(1)
