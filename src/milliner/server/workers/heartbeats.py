"""How workers learn that one of them has died. No two clocks are compared: a worker counts its own beats."""

import secrets
from collections.abc import Iterable

from milliner.store.database import Database

BEAT_SECONDS = 1


class Heartbeat:
    def __init__(self, patience: int) -> None:
        """`patience` is how many of its own beats another worker may stay silent for."""
        self.id = secrets.token_hex(8)
        self._patience = patience
        self._heard: dict[str, tuple[int, int]] = {}
        """For each worker, its count of beats and how often that has since been found unchanged."""

    def beat(self, database: Database) -> None:
        upsert = "INSERT INTO workers VALUES (?, 0) ON CONFLICT (id) DO UPDATE SET beats = workers.beats + 1"
        database.write(upsert, self.id)

    def dead(self, database: Database, busy: Iterable[str]) -> set[str]:
        """Of the workers that hold work, those that have left or fallen silent. Call once for each beat."""
        heard = {}
        for worker, beats in database.rows("SELECT id, beats FROM workers"):
            before, silence = self._heard.get(worker, (None, 0))
            silence = silence + 1 if beats == before else 0
            if silence < self._patience:
                heard[worker] = (beats, silence)
            else:
                database.write("DELETE FROM workers WHERE id = ? AND beats = ?", worker, beats)
        self._heard = heard
        return set(busy) - heard.keys() - {self.id}

    def leave(self, database: Database) -> None:
        database.write("DELETE FROM workers WHERE id = ?", self.id)
