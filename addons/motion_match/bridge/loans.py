"""Lets a script change a collection property in place, as in `node.tags.append("a")`.

Python keeps a list or a dict. Reading the property lends the script one of Godot's own collections, which C
then compares with a copy, whenever the engine enters the object's Python and in `gd_notice_edits`.
"""

import copy
from typing import Any

from addons.motion_match.bridge import variants
from addons.motion_match.bridge.engine import Held
from addons.motion_match.bridge.objects import Object
from addons.motion_match.bridge.properties import Property
from addons.motion_match.native._addon import ffi, lib


class _Loan:
    def __init__(self, about: Property, value: Any) -> None:
        self.lent = Held()
        variants.write(self.lent.variant, value, about.variant_type)
        self._agree(value)

    def _agree(self, value: Any) -> None:
        self.seen, self.value = variants.duplicate(self.lent.variant), copy.copy(value)

    def is_edited(self) -> bool:
        return not lib.gd_equal(self.lent.variant, self.seen.variant)

    def read(self) -> Any:
        self._agree(self.value)  # An edit that cannot be read is reported once.
        value = variants.read(self.lent.variant)
        self.value = copy.copy(value)
        return value

    def write(self, value: Any) -> None:
        variants.refill(self.lent.variant, value)
        self._agree(value)


def _loans(instance: Object) -> dict[str, _Loan]:
    loans: dict[str, _Loan] = instance.__dict__.get("_loans", {})
    return loans


def _tell_c(instance: Object, loans: dict[str, _Loan]) -> None:
    pairs = ffi.new("gd_loan[]", [(loan.lent.variant, loan.seen.variant) for loan in loans.values()])
    instance.native_instance.loans, instance.native_instance.loan_count = pairs, len(loans)
    instance.__dict__.update(_loans=loans, _loans_in_c=pairs)


def lend(instance: Object, about: Property) -> variants.Opaque:
    """The same collection each time, until the property is assigned."""
    if about.name not in (loans := _loans(instance)):
        loan = _Loan(about, getattr(instance, about.name))
        _tell_c(instance, loans := loans | {about.name: loan})
        instance._collection_lent()
    return variants.Opaque(loans[about.name].lent.variant)


def end(instance: Object, name: str) -> None:
    """Leaves what was lent to whoever holds it, as assigning to a script's variable does."""
    if name in (loans := _loans(instance)):
        _tell_c(instance, {other: loan for other, loan in loans.items() if other != name})


def reconcile(instance: Object) -> None:
    """Takes in a script's edits, as if it had assigned the property, and shows the script Python's."""
    if not (loans := _loans(instance)):
        return
    due = {n: loan for n, loan in loans.items() if loan.is_edited() or instance.__dict__[n] != loan.value}
    if not due:
        return
    edited = []
    try:
        for name, loan in due.items():
            if loan.is_edited():
                instance.__dict__[name] = loan.read()
                edited.append(name)
            else:
                loan.write(instance.__dict__[name])
    finally:
        _tell_c(instance, loans)
    for name in edited:
        getattr(type(instance), name).tell_watchers(instance)
