"""`milliner open`: a server on loopback for the one person who started it."""

import sys
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from datetime import date
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from milliner.errors import InvalidInput
from milliner.runs.requests import DEFAULT_USER, absolute
from milliner.server.app import serve
from milliner.server.auth.authentication import LocalUser
from milliner.server.auth.tokens import Identity
from milliner.server.auth.users import User, Users, caller_named
from milliner.server.sources import SourceSet
from milliner.store.home import home_folder, open_tenant


def local_user(tenant_name: str, given: Sequence[str], today: date | None) -> LocalUser:
    """The same user as on the command line, so that both see the same decisions, lessons and runs."""
    sources = tuple(dict.fromkeys(map(absolute, given)))
    for source, typed in zip(map(absolute, given), given, strict=True):
        if "://" not in source and not Path(source).exists():
            raise InvalidInput(f"{typed}: there is no such file or folder. Check the path.")
    with open_tenant(tenant_name) as tenant:
        if Users(tenant).get(DEFAULT_USER) is None:
            Users(tenant).put(User(name=DEFAULT_USER, role="admin"))
        caller_named(tenant, DEFAULT_USER)
        SourceSet(tenant, sources).allow(DEFAULT_USER)
    return LocalUser(Identity(tenant=tenant_name, user=DEFAULT_USER), sources, today)


def serve_locally(user: LocalUser, port: int, model: str | None, browse: bool, announce: Callable[[str], None]) -> None:
    with suppress(KeyboardInterrupt), ExitStack() as stack:

        def ready(address: str) -> None:
            announce(link := f"{address}/sign-in?key={user.key}")
            if browse:
                threading.Thread(target=webbrowser.open, args=[_for_a_browser(link, stack)], daemon=True).start()

        serve("127.0.0.1", port, model, ready, user)


def _for_a_browser(link: str, stack: ExitStack) -> str:
    """On Linux every user can read a program's arguments, so the browser gets a private file that holds the link."""
    if sys.platform in ("win32", "darwin"):
        return link
    folder = stack.enter_context(TemporaryDirectory(prefix="open-", dir=home_folder()))
    page = Path(folder, "milliner.html").absolute()
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={escape(link)}">', encoding="utf-8")
    return page.as_uri()
