"""Day one: the organisation's page, and starter packs of skills, metrics and lessons, written into an overlay."""

import shutil
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import yaml
from pydantic import ValidationError

from milliner.errors import InvalidInput
from milliner.evidence.formats import listed
from milliner.learning.yaml_edit import with_more
from milliner.memory.lessons import Lesson, keep, lesson_id
from milliner.memory.similarity import mentions
from milliner.registry.definitions import DEFAULT_AGENT
from milliner.registry.files import SHIPPED
from milliner.registry.loading import first_problem
from milliner.registry.organisation import Organisation
from milliner.registry.registry import OVERLAY, Registry
from milliner.semantic.catalog import Catalog, Role
from milliner.semantic.vocabulary import parse_yaml
from milliner.store.tenancy import Tenant

PAGE = "organisation.yaml"
STARTERS = SHIPPED / "starters"
PERSONAL = ("salary", "wage", "email", "phone", "fax", "birth", "address", "iban", "passport")


class Answers(Organisation):
    starters: tuple[str, ...] = ()

    @property
    def page(self) -> str:
        written = self.model_dump(mode="json", exclude_defaults=True, exclude={"starters"})
        return yaml.safe_dump(written, allow_unicode=True, sort_keys=False)


def starter_names() -> list[str]:
    return sorted(folder.name for folder in STARTERS.iterdir())


def suggested(catalog: Catalog) -> Answers:
    """What the data itself shows."""
    names = " ".join([*catalog.fields, *catalog.metrics]).replace("_", " ")
    fitting = [name for name in starter_names() if any(mentions(names, sign) for sign in _starter(name)["signs"])]
    fields = (field for field in catalog.fields.values() if field.role is not Role.KEY)
    personal = [f.name for f in fields if f.secret or any(mentions(f.short.replace("_", " "), w) for w in PERSONAL)]
    return Answers(starters=fitting, sensitive=personal)


def checked(given: object, catalog: Catalog, where: str) -> Answers:
    try:
        answers = Answers.model_validate(given or {})
    except ValidationError as error:
        raise InvalidInput(f"{where}: {first_problem(error)}.") from error
    for name in set(answers.starters) - set(starter_names()):
        raise InvalidInput(f"{where}: there is no starter pack {name!r}. Choose {listed(starter_names(), 'or')}.")
    for column in set(answers.sensitive) - set(catalog.fields):
        raise InvalidInput(f"{where}: there is no column {column!r}. Write it as table.column; see milliner data.")
    return answers


def read_answers(path: Path, catalog: Catalog) -> Answers:
    try:
        return checked(parse_yaml(path.read_text(encoding="utf-8-sig")), catalog, str(path))
    except (OSError, UnicodeDecodeError, yaml.YAMLError) as error:
        raise InvalidInput(f"Cannot read the answers in {path}: {' '.join(str(error).split())}") from error


def onboard(answers: Answers, overlay: Path, tenant: Tenant) -> bool:
    """Returns whether it synced too, which it does only if that replaces no earlier overlay."""
    try:
        overlay.mkdir(parents=True, exist_ok=True)
        (overlay / PAGE).write_text(answers.page, encoding="utf-8")
        for name in answers.starters:
            _install(STARTERS / name, overlay)
    except OSError as error:
        raise InvalidInput(f"Cannot write to the overlay {overlay}: {error.strerror}.") from error
    for lesson in _lessons(answers.starters, tenant):
        keep(tenant, lesson)
    registry = Registry(tenant)
    if any(registry.versions.read(OVERLAY, version.number) for version in registry.versions.history(OVERLAY)[-1:]):
        return False
    registry.sync(overlay)
    return True


def _install(starter: Path, overlay: Path) -> None:
    """The copies are the team's to edit, so one that is already there is left alone."""
    agent = overlay / "agents" / f"{DEFAULT_AGENT}.yaml"
    for path in sorted([*starter.glob("vocabulary/*.yaml"), *starter.glob("skills/*/SKILL.md")]):
        if (copy := overlay / path.relative_to(starter)).exists():
            continue
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
        if path.name == "SKILL.md":
            agent.parent.mkdir(exist_ok=True)
            held = agent.read_text(encoding="utf-8-sig") if agent.exists() else ""
            agent.write_text(with_more(held, "skills", [path.parent.name]), encoding="utf-8")


def _lessons(starters: Sequence[str], tenant: Tenant) -> Iterator[Lesson]:
    for name in starters:
        for say, mean in _starter(name)["terms"].items():
            origin = {"id": lesson_id(say, mean), "at": datetime.now(UTC), "key": tenant.key.id, "origin": "starter"}
            words = {"kind": "term", "text": f"{say} means {mean}", "say": say, "mean": mean}
            yield Lesson(**origin, **words, scope="workspace", status="active", reason=f"it is in the {name} pack")


def _starter(name: str) -> dict[str, dict[str, str]]:
    return dict(parse_yaml((STARTERS / name / "starter.yaml").read_text(encoding="utf-8")))
