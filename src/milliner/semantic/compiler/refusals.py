"""How any depth of the compiler says no. `Engine` turns it into a `Refusal`, so no caller sees an exception."""

import difflib
import re
from collections.abc import Iterable, Sequence
from typing import Any

from milliner import naming
from milliner.semantic.query import Query, column_name
from milliner.semantic.results import Choice, Refusal

NAMES = "names-come-from-catalog"
NO_SQL = "model-never-writes-sql"
JOINS = "joins-never-multiply"
RATIOS = "ratios-are-recomputed"
MISSING = "missing-is-not-zero"
CURRENCIES = "currencies-stay-apart"
ASK = "ask-before-guessing"

MAX_CHOICES = 5
SIMILARITY = 0.6
NAMING_KEYS = frozenset(
    {"metrics", "dimensions", "field", "than", "by", "time", "table", "of", "formula", "among", "many", "one"}
)


class QueryRefused(Exception):
    def __init__(self, rule: str, message: str, choices: Sequence[Choice] = ()) -> None:
        super().__init__(message)
        self.rule, self.message, self.choices = rule, message, tuple(choices)

    def refusal(self, query: Query) -> Refusal:
        return Refusal(rule=self.rule, message=self.message, choices=self.choices)


class Reword(QueryRefused):
    """A refusal that goes away if one name or value of the query is swapped for one of `options`."""

    def __init__(
        self,
        rule: str,
        message: str,
        written: str,
        options: Sequence[str],
        *,
        value: bool = False,
        labels: Sequence[str] = (),
    ) -> None:
        super().__init__(rule, message)
        self.written, self.options, self.is_value = written, options[:MAX_CHOICES], value
        self.labels = labels or options
        self.stage: str | None = None
        """The stage whose name it is. The same name elsewhere in the query may be sound."""

    def refusal(self, query: Query) -> Refusal:
        offered = zip(self.labels, self.options, strict=False)
        choices = (Choice(label=label, query=self._changes(query, option)) for label, option in offered)
        return Refusal(rule=self.rule, message=self.message, choices=tuple(c for c in choices if c.query))

    def _changes(self, query: Query, option: str) -> dict[str, Any]:
        before = query.model_dump(mode="json")
        after = self._swap(before, option, "")
        own = [n for n, stage in enumerate(query.stages) if stage.name == self.stage]
        if own and after["stages"][own[0]] != before["stages"][own[0]] and not self.is_value:
            old, new = (f"{self.stage}.{column_name(name)}" for name in (self.written, option))
            stage, after = after["stages"][own[0]], Reword(self.rule, "", old, ())._swap(before, new, "")
            after["stages"][own[0]] = stage
        return {key: value for key, value in after.items() if value != before[key]}

    def _swap(self, part: Any, option: str, key: str) -> Any:
        if isinstance(part, dict):
            return {name: self._swap(value, option, name) for name, value in part.items()}
        if isinstance(part, list):
            return [self._swap(item, option, key) for item in part]
        if self.is_value:
            return option if key == "values" and str(part) == self.written else part
        if key in NAMING_KEYS and isinstance(part, str):
            return re.sub(rf"(?<![\w.]){re.escape(self.written)}(?![\w.(])", lambda _: option, part)
        return part


def nearest(text: str, options: Iterable[str]) -> list[str]:
    """The options most like the text, best first."""
    wanted = text.strip().casefold()
    by_folded = {option.casefold(): option for option in options}
    close = difflib.get_close_matches(wanted, by_folded, MAX_CHOICES, SIMILARITY)
    holding = [folded for folded in by_folded if wanted and wanted in folded]
    return [by_folded[folded] for folded in dict.fromkeys(close + holding)][:MAX_CHOICES]


def listed(words: Sequence[str], conjunction: str = "and", most: int = 8) -> str:
    """Words as a sentence would list them."""
    if len(words) > most:
        return f"{', '.join(words[:most])} and {len(words) - most} more"
    return naming.listed(words, conjunction)
