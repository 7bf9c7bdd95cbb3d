"""Keys wrap keys: master, then tenant, then user, then run. Destroying one erases all that lies below it."""

import base64
import binascii
import hmac
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from milliner.errors import MillinerError
from milliner.store.database import Database

KEY_BYTES = 32
NONCE_BYTES = 12


class Unsealable(MillinerError):
    """Stored bytes do not open with their key."""


@dataclass(frozen=True)
class Key:
    id: str
    secret: bytes = field(repr=False)

    def seal(self, plain: bytes, place: str) -> bytes:
        """Encrypt for one place in the store; moved anywhere else, the result does not open."""
        nonce = os.urandom(NONCE_BYTES)
        return nonce + AESGCM(self.secret).encrypt(nonce, plain, place.encode())

    def unseal(self, sealed: bytes, place: str) -> bytes:
        try:
            return AESGCM(self.secret).decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], place.encode())
        except (InvalidTag, ValueError) as error:
            raise Unsealable(f"The stored {place} has been altered, and cannot be read.") from error

    def sign(self, message: bytes) -> bytes:
        return hmac.digest(hmac.digest(self.secret, b"signing", "sha256"), message, "sha256")

    def blind(self, name: str) -> str:
        """A stable stand-in for a name that must not lie on disk."""
        return self.sign(name.encode()).hex()[:32]


def master_key(path: Path, *, create: bool) -> Key:
    """The key in MILLINER_KEY or, failing that, in the file."""
    if encoded := os.environ.get("MILLINER_KEY"):
        return _decoded(encoded.encode(), "MILLINER_KEY")
    try:
        if create and not path.exists():
            _generate(path)
        return _decoded(path.read_bytes(), str(path))
    except OSError as error:
        raise MillinerError(f"Cannot read {path}: {error.strerror}. Restore the key, or set MILLINER_KEY.") from error


def successor(path: Path) -> Key:
    """A new key, safely in a file before anything is wrapped with it."""
    try:
        _generate(path)
        return _decoded(path.read_bytes(), str(path))
    except OSError as error:
        raise MillinerError(f"Cannot write the new key to {path}: {error.strerror}.") from error


def _decoded(encoded: bytes, where: str) -> Key:
    with suppress(binascii.Error):
        if len(secret := base64.urlsafe_b64decode(encoded.strip())) == KEY_BYTES:
            return Key("master", secret)
    raise MillinerError(f"{where} is not a key: it must be {KEY_BYTES} bytes in base64.")


def _generate(path: Path) -> None:
    """If another process was first, its key stands. Not every file system has hard links, so they take turns."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(path.with_name(f"{path.name}.lock")):
        if not path.exists():
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:  # created 0600
                draft.write(base64.urlsafe_b64encode(os.urandom(KEY_BYTES)) + b"\n")
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(path)


class Keyring:
    def __init__(self, database: Database, master: Key) -> None:
        self._database = database
        self.master = master
        for key_id, wrapped in database.rows("SELECT id, wrapped FROM keys WHERE parent = ? LIMIT 1", master.id):
            try:
                master.unseal(wrapped, f"key {key_id}")
            except Unsealable as error:
                raise MillinerError(
                    "This is the wrong key for the store. Use the key file or MILLINER_KEY that it was made with."
                ) from error

    def find(self, key_id: str) -> Key | None:
        """The key, unless it or one above it was destroyed."""
        if key_id == self.master.id:
            return self.master
        for parent_id, wrapped in self._database.rows("SELECT parent, wrapped FROM keys WHERE id = ?", key_id):
            if parent := self.find(parent_id):
                return Key(key_id, parent.unseal(wrapped, f"key {key_id}"))
        return None

    def obtain(self, key_id: str, parent: Key) -> Key:
        if key := self.find(key_id):
            return key
        wrapped = parent.seal(os.urandom(KEY_BYTES), f"key {key_id}")
        self._database.write("INSERT INTO keys VALUES (?, ?, ?) ON CONFLICT DO NOTHING", key_id, parent.id, wrapped)
        return self.obtain(key_id, parent)

    def children(self, key_id: str) -> list[str]:
        return [child for (child,) in self._database.rows("SELECT id FROM keys WHERE parent = ?", key_id)]

    def rewrap(self, master: Key) -> None:
        """Put the keys that lie under the master key under a new one. Nothing below them has to change."""
        with self._database.transaction():
            for key in filter(None, map(self.find, self.children(self.master.id))):
                wrapped = master.seal(key.secret, f"key {key.id}")
                self._database.write("UPDATE keys SET wrapped = ? WHERE id = ?", wrapped, key.id)
        self.master = master

    def destroy(self, key_id: str) -> None:
        """Call outside a transaction."""
        with self._database.transaction():
            self._delete(key_id)
        self._database.purge_log()

    def _delete(self, key_id: str) -> None:
        for child in self.children(key_id):
            self._delete(child)
        # A user who comes back gets a new key of the same id, which would not open these.
        self._database.write("DELETE FROM records WHERE key = ?", key_id)
        self._database.write("DELETE FROM keys WHERE id = ?", key_id)
