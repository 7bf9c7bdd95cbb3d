"""Gives the books' views the finance metrics of the vocabulary, for actuals and for each plan."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from milliner.books.model import BALANCES, LEDGER, OPEN_BILLS, OPEN_INVOICES, Books, BooksView, StatementKind
from milliner.books.parts import NET
from milliner.datasets.model import Dataset
from milliner.naming import capitalised, in_sentence, label_of, stems_of, unused
from milliner.semantic.catalog import Metric, Unit
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.query import Filter
from milliner.semantic.vocabulary import Concept, FinanceMetric

_PART = re.compile(r"\{(\w+)}")
_MOST_LISTED = 6
_NO_ACTUALS = "These books hold only a plan, and no actual figures."
_NO_PROFIT = "These books have no income or costs. Add a profit and loss account, a trial balance or a ledger."


def add_books_metrics(draft: CatalogDraft) -> None:
    if (books := draft.books) is None:
        return
    actuals = _Writer(draft, books, None)
    actuals.write()
    for scenario in books.scenarios:
        _Writer(draft, books, scenario, actuals.names).write()
    names = {concept: name for concept, name in actuals.names.items() if not draft.metrics[name].unavailable}
    draft.books = books.model_copy(update={"metrics": names, "statements": tuple(_statements(books, names))})


def _statements(books: Books, metrics: Mapping[str, str]) -> Iterator[StatementKind]:
    possible: dict[StatementKind, object] = {
        "profit_and_loss": "profit" in metrics,
        "balance_sheet": "balance" in metrics,
        "cash_flow": {"profit", "cash"} <= metrics.keys() and len(books.balance_dates) > 1,
        "aged_receivables": books.view(OPEN_INVOICES),
        "aged_payables": books.view(OPEN_BILLS),
        "transactions": books.has_postings,
        "checks": books.checks,
    }
    return (kind for kind, is_possible in possible.items() if is_possible)


@dataclass
class _Writer:
    draft: CatalogDraft
    books: Books
    scenario: str | None
    actuals: Mapping[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    """What each concept came to be called."""

    def write(self) -> None:
        for concept, recipe in self.draft.vocabulary.finance.items():
            metric = self._described(concept, recipe)
            made = (
                self._computed(metric, recipe)
                if recipe.formula
                else self._of_column(metric, recipe)
                if recipe.table
                else self._of_lines(metric, recipe)
            )
            if made and recipe.only and (twin := self._twin(made)):
                names = [str(name).lower() for name in made.filters[0].values]
                self.draft.revise_metric(
                    twin.name, synonyms=(*twin.synonyms, made.label.lower(), *names[:1] * (len(names) == 1))
                )
            elif made and not (made.unavailable and self._is_elsewhere(concept)):
                self._add(concept, made, recipe)

    def _twin(self, metric: Metric) -> Metric | None:
        """With one account of "Salaries and Wages", there is one metric for both."""
        earlier = self.draft.metrics.get(self.names.get("wages", ""))
        return earlier if earlier and metric.filters and earlier.filters == metric.filters else None

    def _described(self, concept: str, recipe: FinanceMetric) -> Metric:
        known = self.draft.vocabulary.concepts.get(concept, Concept(label=label_of(concept)))
        return Metric(
            name=concept,
            label=recipe.label or known.label,
            formula="",
            tables=(),
            unit=Unit(kind=recipe.unit or known.unit),
            polarity=recipe.polarity or known.polarity,
            synonyms=recipe.words,
            concept=concept,
            scenario=self.scenario,
            assumption=None if self.scenario else recipe.definition,
        )

    def _computed(self, metric: Metric, recipe: FinanceMetric) -> Metric | None:
        concepts = _PART.findall(recipe.formula)
        if not self.names.keys() >= set(concepts):
            return None
        parts = [self.draft.metrics[self.names[concept]] for concept in concepts]
        tables = tuple(dict.fromkeys(table for part in parts for table in part.tables))
        if "moving_sum" in recipe.formula and not all(self.draft.entities[table].time for table in tables):
            return None
        unit = parts[0].unit if metric.unit.kind == "money" else metric.unit
        reason = next((part.unavailable for part in parts if part.unavailable), None)
        return metric.model_copy(
            update={
                "formula": recipe.formula.format_map(self.names),
                "tables": tables,
                "unit": unit,
                "unavailable": reason,
            }
        )

    def _of_column(self, metric: Metric, recipe: FinanceMetric) -> Metric | None:
        view = self._view(str(recipe.table))
        if view is None:
            return self._unavailable(metric, str(recipe.table)) if recipe.table == BALANCES else None
        table = self.books.tables[view.role]
        if not all(f"{table}.{column}" in self.draft.fields for column in (recipe.column, *recipe.where)):
            return None
        filters = tuple(Filter(field=f"{table}.{column}", values=(value,)) for column, value in recipe.where.items())
        if recipe.only:
            tagged = tuple(one.name for one in self.books.accounts if set(one.tags) & set(recipe.only))
            if not tagged:
                return None
            filters += (Filter(field=f"{table}.account", values=tagged),)
        headers = [
            label_of(h.partition(".")[2]).lower()
            for h in view.headers.get(str(recipe.column), ())
            if not recipe.where and not view.lines
        ]
        return self._summed(metric, view, str(recipe.column), 1, filters).model_copy(
            update={"synonyms": (*metric.synonyms, *headers)}
        )

    def _of_lines(self, metric: Metric, recipe: FinanceMetric) -> Metric | None:
        books, lines = self.books, [line for line in recipe.lines if line in self.books.lines]
        is_balance = books.lines[lines[0]].statement == "balance"
        view = self._view(BALANCES if is_balance and not recipe.movement else LEDGER)
        halves = {books.lines[line].statement for line in (view.lines if view else ())}
        if view is None or books.lines[lines[0]].statement not in halves:
            return None if recipe.movement else self._unavailable(metric, BALANCES if is_balance else LEDGER)
        lines += ["inventory"] * (recipe.purchases and books.has_purchases and not view.is_plan)
        accounts = [account for account in books.accounts if {account.line, *account.rivals} & set(lines)]
        held = {
            line for account in books.accounts for line in (account.line, *account.rivals) if account.line in view.lines
        }
        if not held & set(lines):
            return None
        if recipe.needs and not held & set(recipe.needs):
            reason = f"These books have no {books.lines[recipe.needs[0]].label.lower()}, so they cannot give that."
            return self._unavailable(metric, LEDGER, reason)
        table = books.tables[view.role]
        filters = self._filters(table, recipe, lines)
        if filters is None:
            return None
        names = [one.name for one in accounts if not recipe.only or set(one.tags) & set(recipe.only)]
        is_listed = len(names) <= _MOST_LISTED and not self.scenario
        listed = f"{metric.label} is taken from {', '.join(names)}." if is_listed else None
        sign = 1 if books.lines[lines[0]].normal == "debit" else -1
        return self._summed(
            metric.model_copy(update={"assumption": metric.assumption or listed}), view, NET, sign, filters
        )

    def _filters(self, table: str, recipe: FinanceMetric, lines: list[str]) -> tuple[Filter, ...] | None:
        """None if it is of some accounts only, and there are none."""
        books, account = self.books, f"{table}.account"
        own = [one for one in books.accounts if one.line in lines]
        typed = tuple(
            one.name
            for one in books.accounts
            if one.line not in lines and stems_of(one.type or "") in map(stems_of, recipe.types)
        )
        labels = tuple(books.lines[line].label for line in lines)
        on_lines = Filter(
            field=f"{table}.line", values=labels, alternatives=(Filter(field=account, values=typed),) * bool(typed)
        )
        called = tuple(one.name for one in own if stems_of(one.type or "") in map(stems_of, recipe.called))
        if called:
            return (Filter(field=account, values=called),)
        if recipe.only:
            only = tuple(one.name for one in own if set(one.tags) & set(recipe.only))
            return (Filter(field=account, values=only),) if only else None
        without = tuple(one.name for one in own if set(one.tags) & set(recipe.without))
        return (on_lines, Filter(field=account, op="is_not", values=without)) if without else (on_lines,)

    def _summed(self, metric: Metric, view: BooksView, column: str, sign: int, filters: tuple[Filter, ...]) -> Metric:
        table = self.books.tables[view.role]
        formula = f"sum({table}.{column})"
        if self.draft.entities[table].time and view.role in (BALANCES, OPEN_INVOICES, OPEN_BILLS):
            formula = (
                f"cumulative({formula})"
                if view.role == BALANCES and self.books.balances_run
                else f"closing({table}.{column})"
            )
        unit = self.draft.fields[f"{table}.{column}"].unit
        return metric.model_copy(
            update={"formula": "-" * (sign < 0) + formula, "tables": (table,), "filters": filters, "unit": unit}
        )

    def _unavailable(self, metric: Metric, role: str, reason: str | None = None) -> Metric | None:
        """Rule: missing-is-not-zero. It keeps its name, so that asking for it gives the reason."""
        views = [view for view in self.books.views if view.lines]
        if not views or self.scenario:
            return None
        has_actuals = any(not view.is_plan for view in views)
        reason = reason or (
            _NO_ACTUALS if not has_actuals else self.books.lacking.get(BALANCES) if role == BALANCES else _NO_PROFIT
        )
        table = self.books.tables[views[0].role]
        return metric.model_copy(
            update={"formula": f"sum({table}.{NET})", "tables": (table,), "unavailable": reason, "assumption": None}
        )

    def _view(self, role: str) -> BooksView | None:
        if self.scenario:
            return self.books.view(self.scenario) if role == LEDGER else None
        return self.books.view(role)

    def _is_elsewhere(self, concept: str) -> bool:
        return any(
            concept in (metric.concept, metric.name) and not metric.scenario for metric in self.draft.metrics.values()
        )

    def _outrank_banks(self, concept: str) -> None:
        """A bank statement is one side of the books, and knows nothing of what its rows were for."""
        metrics = self.draft.metrics
        for old in [one for one in metrics.values() if one.concept == concept and not one.scenario]:
            is_a_part = any(re.search(rf"(?<![.\w]){old.name}\b", one.formula) for one in metrics.values())
            if not is_a_part and all(Dataset.of(self.draft.tables[table]).direction for table in old.tables):
                del metrics[old.name]
                name = unused(metrics, f"bank_{concept}")
                update = {"name": name, "label": f"{old.label} (bank statement)", "concept": None, "synonyms": ()}
                metrics[name] = old.model_copy(update=update)

    def _add(self, concept: str, metric: Metric, recipe: FinanceMetric) -> None:
        """Where another table holds the same concept, that keeps the short name."""
        metrics, stood_for = self.draft.metrics, recipe.stands_for
        if (
            stood_for
            and (stood_for not in self.names or metrics[self.names[stood_for]].unavailable)
            and not metric.unavailable
        ):
            metrics.pop(self.names.pop(stood_for, ""), None)
            self._add(
                stood_for,
                metric.model_copy(update={"concept": stood_for}),
                recipe.model_copy(update={"stands_for": None}),
            )
            self.names[concept] = self.names[stood_for]
            return
        label, wanted = metric.label, concept
        if self.scenario:
            label, wanted = (
                capitalised(f"{self.scenario.replace('_', ' ')} {in_sentence(label)}"),
                f"{self.scenario}_{concept}",
            )
        if not self.scenario and not metric.unavailable:
            self._outrank_banks(concept)
        is_second = wanted in metrics or any(
            (m.concept, m.scenario) == (concept, self.scenario) for m in metrics.values()
        )
        name = self.names[concept] = unused(metrics, f"{LEDGER}_{wanted}" if is_second else wanted)
        actual = self.actuals.get(concept)
        update = {
            "name": name,
            "label": f"{label} (ledger)" if is_second else label,
            "synonyms": (label.lower(), *metric.synonyms) if is_second else metric.synonyms,
            "plans": actual if actual and not metrics[actual].unavailable else None,
        }
        metrics[name] = metric.model_copy(update=update)
