"""Memories are sealed with their run's key, so destroying it takes them too. The chain still verifies."""

from milliner.errors import InvalidInput
from milliner.memory.feedback import feedback_on
from milliner.memory.history import takeaways_of
from milliner.memory.lessons import lessons_of
from milliner.memory.personas import persona_of
from milliner.store.tenancy import Tenant


def destroy_run(tenant: Tenant, run_id: str) -> None:
    """What other users said of it is sealed with their own keys, so that is removed first."""
    for feedback in feedback_on(tenant, run_id):
        for store in (lessons_of(tenant, "user", feedback.id), lessons_of(tenant, "workspace")):
            for lesson in [lesson for lesson in store if lesson.run == run_id]:
                store.remove(lesson.id)
    feedback_on(tenant, run_id).clear()
    tenant.keyring.destroy(tenant.run_key_id(run_id))


def forget(tenant: Tenant, user: str, memory_id: str) -> None:
    """One takeaway, sentence of persona or lesson, leaving its run."""
    stores = (takeaways_of(tenant, user), persona_of(tenant, user), lessons_of(tenant, "user", user))
    if not any(store.remove(memory_id) for store in stores):
        raise InvalidInput(f"{user} has no memory {memory_id!r}. See them with: milliner memory show")
