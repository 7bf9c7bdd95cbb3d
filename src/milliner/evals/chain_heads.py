"""Where each run's chain ended, to be kept elsewhere: the store alone cannot show that it was rolled back."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import Field, ValidationError

from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant


class ChainHead(Frozen):
    """A stored format, one to a line. It holds nothing of what the run was about."""

    run: str
    events: int = Field(ge=1)
    head: str


def faults_of(run_ids: Iterable[str], tenant: Tenant) -> Iterator[str]:
    journal = Journal(tenant)
    for run_id in run_ids:
        if fault := journal.verify(run_id).fault:
            yield f"The journal of run {run_id} has been tampered with: {fault}."


def head_of(run_id: str, tenant: Tenant) -> ChainHead:
    chain = Journal(tenant).verify(run_id)
    return ChainHead(run=run_id, events=chain.length, head=chain.head.hex())


def losses_since(heads: Iterable[ChainHead], tenant: Tenant) -> Iterator[str]:
    """A run may have grown since."""
    held = set(Journal(tenant).run_ids())
    at_place = "SELECT link FROM events WHERE tenant = ? AND run = ? AND position = ?"
    for head in heads:
        links = [
            bytes(link).hex() for (link,) in tenant.database.rows(at_place, tenant.name, head.run, head.events - 1)
        ]
        if head.run not in held:
            yield f"Run {head.run} has been removed."
        elif not links:
            yield f"Run {head.run} has been cut short: it had {head.events} events."
        elif links != [head.head]:
            yield f"Run {head.run} has been rewritten: its first {head.events} events are not those exported."


def read_heads(path: Path) -> list[ChainHead]:
    try:
        heads = [ChainHead.model_validate_json(line) for line in path.read_bytes().splitlines() if line.strip()]
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError:
        heads = []
    if not heads:
        raise InvalidInput(f"{path} is not a list of heads. Write one with: milliner runs verify --export FILE")
    return heads


def append_heads(heads: Iterable[ChainHead], path: Path) -> None:
    """Earlier lines stay, so that a later export cannot cover up a loss."""
    known = read_heads(path) if path.is_file() and path.stat().st_size else []
    try:
        with path.open("a", encoding="utf-8") as file:
            file.writelines(f"{head.model_dump_json()}\n" for head in set(heads).difference(known))
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from error
