"""Memories are sealed with their run's key, so destroying it takes them too. The chain still verifies."""

from datetime import datetime, timedelta

from milliner.errors import InvalidInput
from milliner.memory.feedback import feedback_on
from milliner.memory.history import takeaways_of
from milliner.memory.lessons import lessons_of
from milliner.memory.personas import persona_of
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant


def erase_run(tenant: Tenant, run_id: str) -> None:
    """What other users said of it is sealed with their own keys, so that is removed first."""
    Journal(tenant).verify(run_id)
    for feedback in feedback_on(tenant, run_id):
        for shelf in (lessons_of(tenant, "user", feedback.id), lessons_of(tenant, "workspace")):
            for lesson in [lesson for lesson in shelf if lesson.run == run_id]:
                shelf.remove(lesson.id)
    feedback_on(tenant, run_id).clear()
    tenant.keyring.destroy(tenant.run_key_id(run_id))


def erase_user(tenant: Tenant, user: str) -> int:
    """Returns how many runs went."""
    if tenant.keyring.find(tenant.user_key_id(user)) is None:
        raise InvalidInput(f"Nothing is held for a user called {user!r}.")
    runs = [key_id.rpartition("/")[2] for key_id in tenant.keyring.children(tenant.user_key_id(user))]
    for run_id in runs:
        erase_run(tenant, run_id)
    tenant.keyring.destroy(tenant.user_key_id(user))
    return len(runs)


def erase_older(tenant: Tenant, days: int, now: datetime) -> int:
    before = "SELECT id FROM runs WHERE tenant = ? AND started < ?"
    old = tenant.database.rows(before, tenant.name, (now - timedelta(days)).isoformat())
    kept = [run_id for (run_id,) in old if tenant.keyring.find(tenant.run_key_id(run_id))]
    for run_id in kept:
        erase_run(tenant, run_id)
    return len(kept)


def forget(tenant: Tenant, user: str, memory_id: str) -> None:
    """One takeaway, sentence of persona or lesson, leaving its run."""
    shelves = (takeaways_of(tenant, user), persona_of(tenant, user), lessons_of(tenant, "user", user))
    if not any(shelf.remove(memory_id) for shelf in shelves):
        raise InvalidInput(f"{user} has no memory {memory_id!r}. See them with: milliner memory show")
