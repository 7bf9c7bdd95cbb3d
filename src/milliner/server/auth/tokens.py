"""Bearer tokens and browser sessions. Only a hash of each secret is kept."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.server.errors import Unidentified
from milliner.store.home import open_tenant
from milliner.store.keys import Unsealable
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

DIRECTORY = "_server"
"""The tenant that says which tenant a credential belongs to, so that no request's own words ever open one."""
PREFIX = "mil_"
ID_LENGTH = 12
SESSION_LIFE = timedelta(hours=12)


class Identity(Frozen):
    tenant: str
    user: str


class AccessToken(Identity):
    id: str
    """The start of its hash, which can be shown."""
    issued: datetime
    expires: datetime | None = None
    opened_by: str | None = None
    """For a session: the hash of the token that signed in, or None if the tenant's issuer signed its user in."""

    @property
    def is_live(self) -> bool:
        return self.expires is None or datetime.now(UTC) < self.expires


@contextmanager
def open_tokens() -> Iterator["Tokens"]:
    with open_tenant(DIRECTORY) as directory:
        yield Tokens(directory)


class Tokens:
    def __init__(self, directory: Tenant) -> None:
        self._directory = directory
        self._tokens, self._sessions = Records(directory, "tokens"), Records(directory, "sessions")

    def issue(self, tenant: Tenant, user: str, life: timedelta | None = None) -> str:
        if tenant.name == DIRECTORY:
            raise InvalidInput(f"The name {DIRECTORY} is reserved. Choose another for the tenant.")
        secret, token = _mint(Identity(tenant=tenant.name, user=user), life)
        self._tokens.put(_hash(secret), token.model_dump(mode="json"), tenant.user_key(user))
        return secret

    def holder(self, secret: str) -> AccessToken:
        return _live(self._tokens, _hash(secret))

    def of(self, tenant: str) -> list[AccessToken]:
        return [token for token in _all(self._tokens).values() if token.tenant == tenant]

    def revoke(self, tenant: str, *, token_id: str | None = None, user: str | None = None) -> int:
        """One token, or all of a user's. Their sessions end with them."""
        tokens = _all(self._tokens).items()
        revoked = [name for name, t in tokens if t.tenant == tenant and (t.id == token_id or t.user == user)]
        if user:
            self.end_issuer_sessions(tenant, user)
        return sum(map(self._tokens.remove, revoked))

    def end_issuer_sessions(self, tenant: str, user: str | None = None) -> None:
        for name, session in _all(self._sessions).items():
            if session.tenant == tenant and session.opened_by is None and user in (None, session.user):
                self._sessions.remove(name)

    def sign_in(self, holder: Identity, secret: str | None = None) -> str:
        """A new session's cookie. One that a token opened ends with that token."""
        for name, session in _all(self._sessions).items():
            if not session.is_live:
                self._sessions.remove(name)
        cookie, session = _mint(holder, SESSION_LIFE, opened_by=secret and _hash(secret))
        with open_tenant(holder.tenant) as tenant:
            self._sessions.put(_hash(cookie), session.model_dump(mode="json"), tenant.user_key(holder.user))
        return cookie

    def signed_in(self, cookie: str) -> AccessToken:
        session = _live(self._sessions, _hash(cookie))
        return _live(self._tokens, session.opened_by) if session.opened_by else session

    def sign_out(self, cookie: str) -> None:
        self._sessions.remove(_hash(cookie))

    def form_key(self, credential: str) -> str:
        """What a page's forms carry, to show that they came from this server's page for this credential."""
        return self._directory.key.sign(f"form {_hash(credential)}".encode()).hex()

    def seal(self, text: str) -> str:
        """For a cookie that any server of this store can read, and no browser can."""
        return self._directory.key.seal(text.encode(), "cookie").hex()

    def unseal(self, cookie: str) -> str:
        try:
            return self._directory.key.unseal(bytes.fromhex(cookie), "cookie").decode()
        except (ValueError, Unsealable) as error:
            raise Unidentified("The sign-in took too long, or began in another browser. Try again.") from error


def _mint(holder: Identity, life: timedelta | None, opened_by: str | None = None) -> tuple[str, AccessToken]:
    secret, now = PREFIX + secrets.token_urlsafe(32), datetime.now(UTC)
    token_id, expires = _hash(secret)[:ID_LENGTH], None if life is None else now + life
    token = AccessToken(
        tenant=holder.tenant, user=holder.user, id=token_id, issued=now, expires=expires, opened_by=opened_by
    )
    return secret, token


def _hash(secret: str) -> str:
    """A secret of 256 random bits needs no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _live(records: Records, name: str) -> AccessToken:
    stored = records.get(name)
    if stored is None or not (token := AccessToken.model_validate(stored)).is_live:
        raise Unidentified
    return token


def _all(records: Records) -> dict[str, AccessToken]:
    return {name: AccessToken.model_validate(stored) for name, stored in records.all().items()}
