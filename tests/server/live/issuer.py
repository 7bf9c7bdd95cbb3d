"""An OpenID Connect provider on loopback. It signs in whoever `person` is, without asking."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

CLIENT_SECRET = "s3cret"


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Endpoints)
        self.url, self.fetches = f"http://127.0.0.1:{self.server_port}", 0
        self.person, self.grants = {}, {}
        self.rotate("first")

    def rotate(self, key_id):
        self.key_id, self.key = key_id, ec.generate_private_key(ec.SECP256R1())

    def sign(self, audience, key=None, algorithm="ES256", **claims):
        usual = {"iss": self.url, "aud": audience, "sub": "ann", "groups": ["finance"], "exp": time.time() + 600}
        given = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.encode(given, None if algorithm == "none" else key or self.key, algorithm, {"kid": self.key_id})


class _Endpoints(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            issuer.grants[code] = asked
            return self.reply(
                302, Location=f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            )
        issuer.fetches += 1
        key = jwt.algorithms.ECAlgorithm.to_jwk(issuer.key.public_key(), as_dict=True) | {"kid": issuer.key_id}
        paths = {"jwks_uri": "keys", "authorization_endpoint": "authorize", "token_endpoint": "token"}
        discovery = {"issuer": issuer.url} | {name: f"{issuer.url}/{path}" for name, path in paths.items()}
        return self.reply(200, {"keys": [key]} if address.path == "/keys" else discovery)

    def do_POST(self):
        """A code works once, for its own client, redirect URI and PKCE verifier."""
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = self.server.grants.pop(form["code"], {})
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        client = base64.b64encode(f"{asked.get('client_id')}:{CLIENT_SECRET}".encode()).decode()
        given = (challenge.decode(), form["redirect_uri"], self.headers["Authorization"])
        if given != (asked.get("code_challenge"), asked.get("redirect_uri"), f"Basic {client}"):
            return self.reply(400, {"error": "invalid_grant"})
        claims = {"nonce": asked["nonce"]} | self.server.person
        return self.reply(200, {"id_token": self.server.sign(asked["client_id"], **claims)})

    def reply(self, status, document=None, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass
