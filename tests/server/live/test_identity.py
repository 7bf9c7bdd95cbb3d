import json
import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from milliner.server.auth import oidc
from milliner.server.auth.tokens import open_tokens
from milliner.server.errors import Unidentified
from milliner.store.home import open_tenant
from tests.server.live.serving import ask


class Issuer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Documents)
        self.url, self.fetches = f"http://127.0.0.1:{self.server_port}", 0
        self.rotate("first")

    def rotate(self, key_id):
        self.key_id, self.key = key_id, ec.generate_private_key(ec.SECP256R1())

    def sign(self, audience, key=None, algorithm="ES256", **claims):
        usual = {"iss": self.url, "aud": audience, "sub": "ann", "groups": ["finance"], "exp": time.time() + 600}
        given = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.encode(given, None if algorithm == "none" else key or self.key, algorithm, {"kid": self.key_id})


class _Documents(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server
        issuer.fetches += 1
        key = jwt.algorithms.ECAlgorithm.to_jwk(issuer.key.public_key(), as_dict=True) | {"kid": issuer.key_id}
        discovery = {"issuer": issuer.url, "jwks_uri": f"{issuer.url}/keys"}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"keys": [key]} if self.path == "/keys" else discovery).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def issuer(acme):
    with Issuer() as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        acme.admin("issuer", running.url, "--audience", acme.name)
        acme.policy(grants=[{"to": ["group:finance"], "actions": ["read", "ask"]}])
        yield running
        running.shutdown()
        acme.admin("remove-issuer")


def status(served, token):
    return served.client(token).get("/v1/runs").status_code


def test_a_token_works_until_it_is_revoked_and_is_never_stored(acme, rival, server):
    first = acme.token("ann")
    [token_id] = [line.split()[0] for line in acme.admin("tokens").splitlines() if " ann " in line]
    second = acme.token("ann")
    assert rival.try_admin("revoke", token_id).code == 2
    assert status(acme, first) == 200
    acme.admin("revoke", token_id)
    assert [status(acme, token) for token in (first, second, second[:-1], "nonsense", None)] == [
        401,
        200,
        401,
        401,
        401,
    ]
    assert not any(second.encode() in path.read_bytes() for path in server.home.glob("data/milliner.db*"))


def test_an_expired_token_is_refused(acme):
    acme.token("ann")
    with open_tenant(acme.name) as tenant, open_tokens() as tokens:
        expired, live = (tokens.issue(tenant, "ann", timedelta(days=days)) for days in (-1, 1))
    assert (status(acme, expired), status(acme, live)) == (401, 200)


def test_a_new_token_keeps_its_users_role_and_a_new_role_binds_old_tokens(acme):
    old = acme.user("ann", "admin")
    assert acme.client(acme.token("ann")).get("/v1/uploads").status_code == 200
    acme.admin("user", "--user", "ann", "--role", "viewer")
    assert old.get("/v1/uploads").status_code == 403


def test_an_issuers_token_gives_what_its_groups_are_granted(acme, issuer):
    assert ask(acme.client(issuer.sign(acme.name)), "total revenue")["table"]["rows"] == [[6818]]
    assert acme.client(issuer.sign(acme.name)).get("/packs").status_code == 200
    assert status(acme, issuer.sign(acme.name, groups=["sales"])) == 403
    acme.admin("remove-issuer")
    assert status(acme, issuer.sign(acme.name)) == 401


def test_a_token_that_is_not_the_issuers_own_and_current_is_refused(acme, issuer):
    faulty = [
        issuer.sign("another-audience"),
        issuer.sign(acme.name, iss=f"{issuer.url}/other"),
        issuer.sign(acme.name, exp=time.time() - 120),
        issuer.sign(acme.name, exp=None),
        issuer.sign(acme.name, sub=None),
        issuer.sign(acme.name, groups=[1]),
        issuer.sign(acme.name, ec.generate_private_key(ec.SECP256R1())),
        issuer.sign(acme.name, "a shared secret of at least 32 bytes", "HS256"),
        issuer.sign(acme.name, algorithm="none"),
    ]
    assert [status(acme, token) for token in faulty] == [401] * len(faulty)


def test_a_new_signing_key_is_fetched_but_not_at_every_request(acme, issuer, monkeypatch):
    patient, verifier, old = oidc.Verifier(), oidc.Verifier(), issuer.sign(acme.name)
    for each, seconds in ((patient, 600), (verifier, 0)):
        monkeypatch.setattr(oidc, "LEAST_SECONDS_BETWEEN_FETCHES", seconds)
        assert each.identify(old).tenant == acme.name
    issuer.rotate("second")
    fetches = issuer.fetches
    with pytest.raises(Unidentified):
        patient.identify(issuer.sign(acme.name))
    assert issuer.fetches == fetches

    assert verifier.identify(issuer.sign(acme.name)).user == "ann"
    with pytest.raises(Unidentified):
        verifier.identify(old)


def test_two_tenants_cannot_share_an_issuer_and_an_audience(acme, rival, issuer):
    assert rival.try_admin("issuer", issuer.url, "--audience", acme.name).code == 2
    assert "https" in rival.try_admin("issuer", issuer.url.replace("http", "ftp"), "--audience", "x").err
