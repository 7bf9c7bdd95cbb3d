"""Tab completion of a half-typed question, on terminals whose Python has readline."""

import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import lru_cache

from milliner.datasets.decision_log import DecisionLog
from milliner.errors import MillinerError
from milliner.language.suggestions import complete
from milliner.registry.registry import Registry
from milliner.runs.recall import under
from milliner.runs.requests import RunOptions, prepare
from milliner.semantic.cache import SourceCache
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import Vocabulary
from milliner.store.home import open_tenant


def completions(typed: str, sources: Sequence[str], tenant_name: str, options: RunOptions) -> list[str]:
    """From the data as a run would see it. A source that cannot be opened is for the question to report."""
    with suppress(MillinerError), open_tenant(tenant_name) as tenant:
        library = Registry(tenant).current()[0]
        request = under(library.organisation, prepare(tenant, "", sources, **options))
        decisions = DecisionLog(tenant).current(request.user)
        view = (request.catalog, request.today, request.access, SourceCache(tenant), decisions)
        with closing(
            DataSession(request.sources, request.options, Vocabulary.of(library.vocabulary), *view)
        ) as session:
            return complete(typed, session)
    return []


def complete_with_tab(sources: Sequence[str], tenant_name: str, options: RunOptions) -> None:
    if sys.platform == "win32" or not sys.stdin.isatty():
        return
    try:
        import readline
    except ImportError:  # Some builds of Python lack it.
        return
    found = lru_cache(1)(lambda typed: completions(typed, sources, tenant_name, options))
    readline.set_completer_delims("")
    readline.set_completer(lambda typed, place: next(iter(found(typed)[place:]), None))
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
