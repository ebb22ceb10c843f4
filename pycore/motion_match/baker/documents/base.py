"""What the documents share: their base model, field types, and errors that name the place and the fix."""

import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.json_reading import portable_path

_MOST_ERRORS = 5

Name = Annotated[str, Field(min_length=1, max_length=255)]
FilePath = Annotated[str, Field(min_length=1, max_length=4096), AfterValidator(portable_path)]
Seconds = Annotated[float, Field(ge=0)]


class Part(BaseModel):
    """An object in a document. A field set to null counts as left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    comment: str = Field(default="", exclude=True)
    """For the reader; the bake ignores it."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_fields(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given:
            if key not in known:
                hint = suggestion(str(key), known)
                raise PydanticCustomError(
                    "unknown_field", "no such field. {hint}", {"key": key, "hint": hint}
                )
        return {key: _without_comment(value) for key, value in given.items() if value is not None}


def _without_comment(given: Any) -> Any:
    """In a table of names, such as `bones` or `actions`, a comment is not one of them."""
    return (
        {key: item for key, item in given.items() if key != "comment"} if isinstance(given, dict) else given
    )


class Document(Part):
    json_schema: str = Field(default="", alias="$schema", exclude=True)
    """The JSON Schema that an editor completes this file with."""


D = TypeVar("D", bound=Document)


def validate(kind: type[D], content: object, file: Path) -> D:
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        errors = error.errors()
        # A list is measured without its wrong items.
        spoilt = {each["loc"][:-1] for each in errors}
        lines = [_describe(e, file) for e in errors if e["type"] != "too_short" or e["loc"] not in spoilt]
        if len(lines) > _MOST_ERRORS:
            lines[_MOST_ERRORS:] = [f"... and {len(lines) - _MOST_ERRORS} more."]
        raise MotionMatchError("\n".join(lines)) from None


def _describe(error: ErrorDetails, file: Path) -> str:
    context = error.get("ctx", {})
    steps = [*error["loc"], *([context["key"]] if "key" in context else [])]
    # Steps in angle brackets are the labels of a union's branches.
    place = "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in steps if not str(s).startswith("<"))
    return f"{file}: {place.removeprefix('.')}{': ' if place else ''}{_problem(error)}"


def _problem(error: ErrorDetails) -> str:
    context, given = error.get("ctx", {}), error["input"]
    match error["type"]:
        case "unknown_field":
            return error["msg"]
        case "value_error":
            return str(context["error"])
        case "string_too_short":
            return "this is empty. Fill it in, or remove it."
        case "missing":
            return "this is needed. Add it."
        case "literal_error":
            choices = re.findall(r"'([^']*)'", context["expected"])
            return f'"{given}" is not a choice. {suggestion(str(given), choices)}'
        case "model_type" | "dict_type":
            return "this should be an object, in { }."
        case "tuple_type" | "list_type":
            return "this should be a list, in [ ]."
    shown = "" if isinstance(given, dict | list) else f", not {str(given)[:60]!r}"
    message = re.sub("^(Input|Tuple) should", "this should", error["msg"]).replace(" after validation", "")
    return f"{message}{shown}."


def folded(given: Any) -> Any:
    """A keyword in any case."""
    return given.strip().lower() if isinstance(given, str) else given


def listed(given: Any) -> Any:
    """One item where a list is asked for."""
    return given if isinstance(given, list | tuple) else [given]


def text_or_object(given: Any) -> str:
    return "<text>" if isinstance(given, str) else "<object>"


def word_or_number(given: Any) -> str:
    return "<word>" if isinstance(given, str) and given.strip()[:1].isalpha() else "<number>"
