"""What a check says."""

from typing import Self

from milliner.frozen import Frozen
from milliner.registry.definitions import Stage


class Verdict(Frozen):
    passed: bool
    rule: str | None = None
    remedy: str = ""
    back_to: Stage | None = None

    @classmethod
    def ok(cls) -> Self:
        return cls(passed=True)

    @classmethod
    def fail(cls, remedy: str, *, back_to: Stage | None = None, rule: str | None = None) -> Self:
        return cls(passed=False, remedy=remedy, back_to=back_to, rule=rule)
