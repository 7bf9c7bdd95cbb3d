"""Erases runs, with the later runs that hold their words. The chain of each still verifies."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from milliner.agent.events import Admitted, decode
from milliner.agent.state import Run, load_run
from milliner.errors import InvalidInput, MillinerError
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.tables import caption
from milliner.memory.erasure import destroy_run
from milliner.memory.similarity import mentions, words_of
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant


def erase_runs(tenant: Tenant, run_ids: Collection[str]) -> int:
    """Returns how many went. The newest goes first, so that erasing again finishes what a crash left."""
    journal = Journal(tenant)
    for run_id in run_ids:
        journal.verify(run_id)
    erased = _with_followers(journal, run_ids)
    for run_id in reversed(erased):
        destroy_run(tenant, run_id)
    return len(erased)


def erase_user(tenant: Tenant, user: str) -> int:
    if tenant.keyring.find(tenant.user_key_id(user)) is None:
        raise InvalidInput(f"Nothing is held for a user called {user!r}.")
    count = erase_runs(tenant, Journal(tenant).run_ids(user=user))
    tenant.keyring.destroy(tenant.user_key_id(user))
    return count


def erase_older(tenant: Tenant, days: int, now: datetime) -> int:
    """A follow-up stays until it is as old."""
    before = "SELECT id FROM runs WHERE tenant = ? AND started < ?"
    old = tenant.database.rows(before, tenant.name, (now - timedelta(days)).isoformat())
    kept = [run_id for (run_id,) in old if tenant.keyring.find(tenant.run_key_id(run_id))]
    for run_id in kept:
        destroy_run(tenant, run_id)
    return len(kept)


def _with_followers(journal: Journal, run_ids: Collection[str]) -> list[str]:
    """Oldest first. A journal cannot be edited, so a run that took words from an erased one must go whole."""
    named = set(run_ids)
    erased: dict[str, set[str]] = {}
    for run_id in reversed(journal.run_ids()):
        if run_id in named:
            erased[run_id] = set()
        with suppress(MillinerError):  # it is erased already, or damaged
            if erased and (run_id in named or _follows(journal, run_id, erased)):
                erased[run_id] = set(_words_of(load_run(journal, run_id)))
    return list(erased)


def _follows(journal: Journal, run_id: str, erased: Mapping[str, set[str]]) -> bool:
    admitted = decode(journal.first(run_id))
    assert isinstance(admitted, Admitted)
    if admitted.request.parent in erased:
        return True
    recalled = (*admitted.recall.turns, *admitted.recall.takeaways)
    if not (phrases := {phrase for earlier in recalled for phrase in erased.get(earlier, ())}):
        return False
    run = load_run(journal, run_id)
    written = " ".join(_texts_in([_actions_of(run), run.answer and [note.text for note in run.answer.notes]]))
    return any(mentions(written, phrase) and not mentions(run.said, phrase) for phrase in phrases)


def _words_of(run: Run) -> Iterator[str]:
    """Its question, what it said that its answer was of, and the members that it filtered on."""
    artifacts = run.evidence.with_inputs(list(run.evidence))
    captions = [caption(artifact) for artifact in artifacts if isinstance(artifact, Grid)]
    yield from (text for text in (run.admitted.request.text, *captions) if len(words_of(text)) > 1)
    yield from filter(words_of, _texts_in(_actions_of(run), under="values"))


def _actions_of(run: Run) -> list[object]:
    return [step.action.arguments for step in run.steps if step.action]


def _texts_in(value: object, under: str | None = None) -> Iterator[str]:
    """Every text within it, or only those beneath the key `under`."""
    if isinstance(value, str) and under is None:
        yield value
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _texts_in(item, None if key == under else under)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts_in(item, under)
