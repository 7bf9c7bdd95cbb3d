import time
from datetime import timedelta

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from milliner.server.auth import oidc
from milliner.server.auth.tokens import open_tokens
from milliner.server.errors import Unidentified
from milliner.store.home import open_tenant
from tests.server.live.serving import ask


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


def through_the_issuer(served, browser, then="/packs"):
    """The address that the issuer sends the browser back to."""
    left = browser.get("/sign-in/issuer", params={"tenant": served.name, "then": then})
    return browser.get(left.headers["location"]).headers["location"]


def test_a_browser_signs_in_through_the_issuer_until_it_is_no_longer_trusted(acme, issuer):
    browser = acme.client()
    callback = through_the_issuer(acme, browser)
    kept = dict(browser.cookies)
    assert browser.get(callback).headers["location"] == "/packs"
    assert f"ann · {acme.name}" in browser.get("/packs").text

    again = acme.client()
    again.cookies.update(kept)
    assert (again.get(callback).status_code, again.get("/packs").status_code) == (503, 401)
    acme.admin("remove-issuer")
    assert browser.get("/packs").status_code == 401


def test_a_sign_in_holds_only_for_the_browser_that_began_it(acme, issuer):
    first, second = acme.client(), acme.client()
    callback = through_the_issuer(acme, first)
    assert second.get(callback).status_code == 401
    through_the_issuer(acme, second)
    assert (second.get(callback).status_code, second.get("/packs").status_code) == (401, 401)


@pytest.mark.parametrize(
    ("person", "refusal"),
    [({"nonce": "other"}, 401), ({"aud": "other"}, 401), ({"exp": 1}, 401), ({"groups": []}, 403)],
)
def test_an_id_token_that_is_not_for_this_sign_in_or_grants_nothing_opens_no_session(acme, issuer, person, refusal):
    issuer.person, browser = person, acme.client()
    assert browser.get(through_the_issuer(acme, browser)).status_code == refusal
    assert browser.get("/packs").status_code == 401


def test_removing_a_user_ends_the_session_that_the_issuer_opened(acme, issuer):
    browser = acme.client()
    browser.get(through_the_issuer(acme, browser))
    acme.admin("remove-user", "--user", "ann")
    assert browser.get("/packs").status_code == 401


def test_two_tenants_cannot_share_an_issuer_and_an_audience(acme, rival, issuer):
    assert rival.try_admin("issuer", issuer.url, "--audience", acme.name).code == 2
    assert "https" in rival.try_admin("issuer", issuer.url.replace("http", "ftp"), "--audience", "x").err
