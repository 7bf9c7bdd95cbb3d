"""Questions with known answers, one JSON object a line."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from pathlib import Path, PurePosixPath
from typing import Literal, TypeVar

from pydantic import ConfigDict, Field, ValidationError, field_validator

from milliner.agent.state import Run
from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.memory.feedback import feedback_on
from milliner.memory.recall import open_memories
from milliner.registry.access import Access
from milliner.registry.loading import first_problem
from milliner.runs.admission import pinned_library
from milliner.runs.recall import asking_of
from milliner.runs.requests import catalog_text, tenant_sources
from milliner.runs.results import outcome_of
from milliner.semantic.session import shown_source
from milliner.store.tenancy import Tenant

Expected = bool | int | float | str | None
Line = TypeVar("Line", bound=Frozen)


class Case(Frozen):
    """A stored format. Other keys, such as the SQL behind an answer, are the author's own."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    id: str
    question: str
    today: date | None = None
    data: tuple[str, ...] = ()
    files: Mapping[str, str] = {}
    encoding: str = "utf-8"
    catalog: str | None = None
    """Its text."""
    dates: Literal["day-first", "month-first"] | None = None
    decimal: Literal["point", "comma"] | None = None
    access: Access = Field(default_factory=Access)
    replies: tuple[str, ...] = ()
    expect: Literal["answer", "no_answer", "either"] = "answer"
    rows: tuple[tuple[Expected, ...], ...] | None = None
    figures: tuple[Expected, ...] = ()
    forbidden: tuple[Expected, ...] = ()
    mentions: tuple[str, ...] = ()
    cause: tuple[str, ...] = ()
    rubric: str | None = None

    @field_validator("files")
    @classmethod
    def _stay_in_their_folder(cls, files: Mapping[str, str]) -> Mapping[str, str]:
        for name in files:
            path = PurePosixPath(name)
            if not path.parts or path.is_absolute() or ".." in path.parts or {"\\", ":", "\0"} & set(name):
                raise ValueError(f"{name!r} must be a plain relative name")
        return files

    @property
    def takes_any_answer(self) -> bool:
        checks = (self.rows is not None, self.figures, self.forbidden, self.mentions, self.rubric)
        return self.expect != "no_answer" and not any(checks)


def read_lines(path: Path, kind: type[Line]) -> list[Line]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise InvalidInput(f"Cannot read {path}: {reason}.") from error
    read = []
    for number, line in enumerate(lines, 1):
        try:
            read += [kind.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise InvalidInput(f"{path}, line {number}: {first_problem(error)}.") from error
    if not read:
        raise InvalidInput(f"{path} is empty. Write one JSON object a line.")
    return read


def read_cases(path: Path) -> list[Case]:
    cases = read_lines(path, Case)
    [(commonest, times)] = Counter(case.id for case in cases).most_common(1)
    if times > 1:
        raise InvalidInput(f"{path} has {times} cases with the id {commonest!r}. Give each its own.")
    folder = path.absolute().parent
    return [case.model_copy(update={"data": tuple(_located(name, folder) for name in case.data)}) for case in cases]


def _located(source: str, folder: Path) -> str:
    """In ../data, or else beside the cases."""
    if "://" in source:
        return source
    places = (folder.parent / "data" / source, folder / source)
    return str(next(filter(Path.exists, places), places[0]))


def case_of(run: Run, tenant: Tenant) -> Case:
    """A case stands alone, so its question is the one that the user's lessons made of their words."""
    request, outcome = run.admitted.request, outcome_of(run)
    opinion = feedback_on(tenant, run.id).get(request.user)
    if opinion is None or opinion.opinion != "accept":
        raise InvalidInput(f"Only an accepted run becomes a case. Check it, then: milliner feedback {run.id} accept")
    if outcome.status not in ("answered", "declined", "needs_input"):
        raise InvalidInput(f"Run {run.id} failed or is unfinished, so it has no result to expect.")
    organisation = pinned_library(run, tenant).organisation
    lessons_only = run.admitted.recall.model_copy(update={"terms": ()})
    are_the_tenants = set(request.sources) == set(tenant_sources(tenant).all().values())
    return Case(
        id=run.id,
        question=open_memories(lessons_only, asking_of(request, tenant), organisation).reworded,
        today=request.today,
        data=() if are_the_tenants else tuple(map(shown_source, request.sources)),
        catalog=None if request.catalog == catalog_text(None, request.sources) else request.catalog,
        dates=request.options.dates,
        decimal=request.options.decimal,
        access=request.access,
        replies=[step.reply for step in run.steps if step.reply],
        expect="answer" if outcome.status == "answered" else "no_answer",
        rows=outcome.table.rows if outcome.table else None,
        figures=[figure.value for figure in outcome.figures],
    )
