"""What can be checked of Windows and macOS from any system."""

import ast
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

import milliner
from milliner.sources.files.sqlite import read_only_uri
from tests.grocer import write

POSIX_MODULES = {"fcntl", "grp", "posix", "pty", "pwd", "readline", "resource", "syslog", "termios", "tty"}
POSIX_NAMES = re.compile(
    r"os\.(f?chown|fchmod|fork|get(e?[ug]id|loadavg)|killpg|link|mkfifo|nice|sched_\w+|setsid|statvfs|sysconf|uname"
    r"|O_(DIRECTORY|NOFOLLOW|NONBLOCK|TMPFILE))|signal\.(alarm|setitimer|SIG(ALRM|CHLD|HUP|KILL|PIPE|QUIT|USR\d))"
    r"|socket\.AF_UNIX|time\.tzset"
)
POSIX_TEXT = re.compile(r"^/(etc|proc|tmp|usr|var)(/|$)|^/dev/null|%-[dmHIj]")


def posix_only(source):
    nodes = list(ast.walk(ast.parse(source)))
    tries = (node for node in nodes if isinstance(node, ast.Try))
    optional = [
        node.body[0] for node in tries if any(getattr(h.type, "id", "") == "ImportError" for h in node.handlers)
    ]
    for node in (node for node in nodes if node not in optional):
        match node:
            case ast.Import(names=names) if POSIX_MODULES & {alias.name for alias in names}:
                yield node
            case ast.ImportFrom(module=module) if module in POSIX_MODULES:
                yield node
            case ast.Attribute(value=ast.Name(id=module), attr=name) if POSIX_NAMES.fullmatch(f"{module}.{name}"):
                yield node
            case ast.Constant(value=str(text)) if POSIX_TEXT.search(text):
                yield node
            case ast.Call() if assumes_an_encoding(node):
                yield node


def assumes_an_encoding(call):
    """On Windows a text file is not UTF-8 unless that is said."""
    name = getattr(call.func, "attr", getattr(call.func, "id", ""))
    modes = [a.value for a in call.args if isinstance(a, ast.Constant) and a.value in ("r", "w", "a", "x", "rt", "wt")]
    is_text = (name, len(call.args)) in (("read_text", 0), ("write_text", 1)) or (name == "open" and bool(modes))
    is_bare = isinstance(call.func, ast.Name) and (name, len(call.args)) == ("open", 1)
    return (is_text or is_bare) and "encoding" not in [keyword.arg for keyword in call.keywords]


def test_the_source_uses_nothing_that_only_posix_has():
    paths = Path(milliner.__file__).parent.rglob("*.py")
    found = [f"{path.name}:{node.lineno}" for path in paths for node in posix_only(path.read_bytes())]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        "import fcntl",
        "os.O_NOFOLLOW",
        "signal.SIGKILL",
        "Path('/tmp/x')",
        "f'{day:%-d}'",
        "p.read_text()",
        "p.open('w')",
    ],
)
def test_the_check_finds_each_kind(source):
    assert list(posix_only(source))


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\Q1 #2.db"), "file:////server/share/Q1%20%232.db?mode=ro"),
        (PureWindowsPath(r"C:\Books\50%.db"), "file:///C:/Books/50%25.db?mode=ro"),
        (PurePosixPath("/books/why?.db"), "file:///books/why%3F.db?mode=ro"),
    ],
)
def test_a_sqlite_path_has_no_host(path, uri):
    assert read_only_uri(path) == uri


@pytest.mark.skipif(sys.platform == "win32", reason="elsewhere a doubled slash names a local file")
def test_sqlite_opens_a_path_in_the_form_of_a_network_share(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as made:
        made.execute("CREATE TABLE sales AS SELECT 7 AS revenue")
    with closing(sqlite3.connect(read_only_uri(PureWindowsPath(f"/{tmp_path}/a.db")), uri=True)) as opened:
        assert opened.execute("SELECT revenue FROM sales").fetchall() == [(7,)]


def test_a_windows_pipe_gets_a_plain_minus_and_json_stays_utf8(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    write(tmp_path, {"sales.csv": "region,profit\nŁódź,-1500\nNîmes,20\n"})
    line = [sys.executable, "-m", "milliner", "ask", "profit by region", "--data", tmp_path / "sales.csv"]

    text, as_json = (
        subprocess.run([*line, *more], capture_output=True, check=True).stdout for more in ([], ["--json"])
    )

    assert re.search(r"-\$?1,500", text.decode("cp1252")) and "Nîmes" in text.decode("cp1252")
    assert ["Łódź", -1500] in json.loads(as_json)["table"]["rows"]
