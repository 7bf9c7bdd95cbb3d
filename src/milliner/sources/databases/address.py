"""A database URL taken apart, with its password kept out of everything that can be shown."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote

from milliner.errors import InvalidInput

# urlsplit cannot take ${NAME} for a port, and reads the start of a password that holds "/" as the host.
URL = re.compile(
    r"""(?P<scheme>[\w+]+)://
    (?: (?P<user>[^:/?\#]*) (?: :(?P<password>[^/?\#]*) )? @ )?
    (?P<host> \[[^\]@]*\] | [^:/?\#@]* )
    (?: :(?P<port> [0-9]{1,5} | \$\{\w+\} ) )?
    (?: /(?P<path>[^?\#@;]*) )?
    (?: \?(?P<options>[^@]*) )?""",
    re.VERBOSE,
)
VARIABLE = re.compile(r"\$\{(\w+)\}")
HIDDEN = "***"
HIGHEST_PORT = 65535


@dataclass(frozen=True)
class Address:
    origin: str
    scheme: str
    host: str
    port: int | None
    user: str
    path: str
    password: str = field(repr=False)
    options: Mapping[str, str] = field(repr=False)

    def check_options(self, known: Collection[str]) -> None:
        if any(option not in known for option in self.options):
            raise InvalidInput(f"{self.origin}: an option after the ? is unknown. Use only {', '.join(known)}.")


def redact(url: str) -> str:
    """The URL without its password or options. One that cannot be parsed shows only its scheme."""
    if "://" not in url:
        return url
    parts = URL.fullmatch(url)
    if parts is None:
        return f"{url.partition(':')[0]}://{HIDDEN}"
    user = f"{parts['user']}@" if parts["user"] else ""
    port = f":{parts['port']}" if parts["port"] else ""
    path = f"/{parts['path']}" if parts["path"] else ""
    return f"{parts['scheme']}://{user}{parts['host']}{port}{path}"


def parse_address(url: str) -> Address:
    origin = redact(url)
    match = URL.fullmatch(url)
    if match is None:
        raise InvalidInput(
            f"{origin}: write SCHEME://USER:PASSWORD@HOST:PORT/DATABASE, with / ? and # percent-encoded."
        )
    parts = {name: _expand(unquote(text), origin) for name, text in match.groupdict("").items() if name != "options"}
    return Address(
        origin=origin,
        scheme=parts["scheme"].lower().partition("+")[0],  # as in SQLAlchemy's postgresql+psycopg
        host=parts["host"].strip("[]"),
        port=_port(parts["port"], origin),
        user=parts["user"],
        path=parts["path"].strip("/"),
        password=parts["password"],
        options={name: _expand(value, origin) for name, value in parse_qsl(match["options"])},
    )


def _expand(text: str, origin: str) -> str:
    try:
        return VARIABLE.sub(lambda variable: os.environ[variable[1]], text)
    except KeyError as missing:
        raise InvalidInput(f"{origin} needs the environment variable {missing.args[0]}. Set it.") from None


def _port(text: str, origin: str) -> int | None:
    if text and not (text.isdecimal() and 0 < int(text) <= HIGHEST_PORT):
        raise InvalidInput(f"{origin}: the port must be a number from 1 to {HIGHEST_PORT}.")
    return int(text) if text else None
