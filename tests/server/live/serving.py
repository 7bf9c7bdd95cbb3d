"""A server in another process, and tenants set up on it from the command line."""

import os
import re
import secrets
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import httpx
import yaml

from tests.grocer import SALES, TODAY, command, write

QUESTION = "revenue by region last quarter"
LAST_QUARTER = {"North": 1010, "South": 1200, "East": 505, "West": 303}


@dataclass(frozen=True)
class Server:
    url: str
    home: Path
    folder: Path
    """Its working directory."""
    memory: Path
    printed: str


@contextmanager
def serving(folder, *arguments, command="serve", **variables):
    home, here, memory = (folder / name for name in ("home", "here", "memory"))
    here.mkdir(exist_ok=True)
    memory.mkdir(exist_ok=True)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("MILLINER_", "OTEL_"))}
    environment |= {"MILLINER_HOME": str(home), "MILLINER_RAM_FOLDER": str(memory), **variables}
    line = [sys.executable, "-m", "milliner", command, "--port", "0", *arguments]
    with subprocess.Popen(line, cwd=here, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = process.stdout.readline().strip()
            yield Server(re.search(r"http://[\d.]+:\d+", printed)[0], home, here, memory, printed)
        finally:
            process.terminate()


class ServedTenant(ExitStack):
    def __init__(self, server, folder, files=None):
        super().__init__()
        self.server, self.folder, self.name = server, folder, f"{folder.name}-{secrets.token_hex(3)}"
        folder.mkdir(exist_ok=True)
        if files != {}:
            self.admin("add-source", write(folder / "books", files or {"sales.csv": SALES}))

    def try_admin(self, *arguments):
        return command("admin", *arguments, "--tenant", self.name)

    def admin(self, *arguments):
        printed = self.try_admin(*arguments)
        assert printed.code == 0, printed.err
        return printed.out.strip()

    def token(self, user, *options):
        return self.admin("token", "--user", user, *options)

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.enter_context(httpx.Client(base_url=self.server.url, headers=headers, timeout=120, verify=_tls()))

    def user(self, name, role="analyst", *options):
        return self.client(self.token(name, "--role", role, *options))

    def browser(self, name, role="analyst", *options):
        """Signed in, with the key that its forms carry."""
        client = self.client()
        client.headers["Accept"] = "text/html"
        client.token = self.token(name, "--role", role, *options)
        assert client.post("/sign-in", data={"token": client.token}).status_code == 303
        client.keys = form_keys(client)
        return client

    def policy(self, **changes):
        """The policy in force, with these parts replaced."""
        changed = yaml.safe_load(self.admin("policy", "show")) | changes
        self.admin("policy", "set", write(self.folder, {"policy.yaml": yaml.safe_dump(changed)}) / "policy.yaml")


@cache
def _tls():
    """Each client would otherwise load every certificate again."""
    return httpx.create_ssl_context()


def form_keys(client):
    return {"form_key": re.search(r'name="form_key" value="(\w+)"', client.get("/runs").text)[1], "once": "1"}


def ask(client, question=QUESTION, **body):
    response = client.post("/v1/runs", json={"question": question, "wait": True, "today": str(TODAY), **body})
    assert response.status_code == 200, response.text
    return response.json()
