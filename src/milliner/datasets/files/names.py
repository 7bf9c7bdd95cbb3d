"""What the name of a file, its folders, its sheet and its titles hint at. Only the rows can confirm it."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePosixPath

from milliner.datasets import words
from milliner.datasets.files.periods import NUMBERED_PERIOD, NamedPeriod, in_year, month_of_year, period_in
from milliner.sources.files import words as file_words
from milliner.sources.tables import Table

PLANS = frozenset({"budget", "forecast", "target"})
_STAGES = {"superseded": -2, "early": -1, "late": 1, "final": 2}
_VERSION = re.compile(r"(?<![^\W\d_])(?:v|ver|version|rev|revision|draft)[ _.-]?(\d{1,3}(?:\.\d{1,3})?)(?!\d)", re.I)
_LETTERED_VERSION = re.compile(r"(?<![^\W\d_])((?i:ver|version|rev|revision|draft))[ _.-]([A-H])(?![^\W_])")
_DOWNLOAD = re.compile(r"\((\d{1,3})\)")
_COUNTRY = re.compile(r"(?<![A-Za-z])[A-Z]{2}(?![A-Za-z])")
"""In capitals, DE is no filler; and beside "sales", PL is Poland."""
_MOST_TITLES, _LONGEST_TITLE = 4, 120


@dataclass(frozen=True)
class FileName:
    words: tuple[str, ...]
    """As written, less periods, versions and filler."""
    period: NamedPeriod | None
    version: float | None
    stage: int
    """Below 0 for an old file or a draft, and above 0 for a corrected or a final one."""
    download: int
    """The number in brackets that a browser gives to a later download of one name."""
    is_alternative: bool
    is_patch: bool
    is_year_to_date: bool
    distinct: frozenset[str]
    """The topics that keep it apart from tables without them."""
    topics: frozenset[str]
    heading: str
    """Its first title that is no report's name and no date, which is often the company's."""

    @property
    def stem(self) -> frozenset[str]:
        return frozenset(words.plain(word).removesuffix("s") for word in self.words if not has_digit(word))

    @property
    def is_plan(self) -> bool:
        return not PLANS.isdisjoint(self.distinct)

    @property
    def subjects(self) -> frozenset[str]:
        return self.topics | self.distinct

    def is_about(self, *topics: str) -> bool:
        return not self.subjects.isdisjoint(topics)


def has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def names_an_entity(label: str) -> bool:
    """Whether the word itself shows a place, a company or a department."""
    return bool(re.search(r"\d{3}", label)) or words.mentions(label, "outlets", "entity_words", "places")


@cache
def _numbered_stage() -> re.Pattern[str]:
    """As "revised 2", which is a version."""
    return re.compile(rf"(?<![^\W_])({'|'.join(words.entries('numbered_stages'))})[ _-]?(\d)(?=$|\)| /)", re.I)


def name_of(table: Table) -> FileName:
    path = PurePosixPath(table.file or table.name)
    named_sheet = table.sheet if f'sheet "{table.sheet}"' in table.origin else ""
    own = table.origin.rpartition(", table ")[2] if table.in_database else named_sheet
    pieces = [*path.parent.parts, path.stem if table.file else table.name, own]
    titles = [title for title in table.titles[:_MOST_TITLES] if _is_title(title)]
    text = _LETTERED_VERSION.sub(lambda found: f"{found[1]} {int(found[2], 18) - 9}", " / ".join(pieces))
    text = _numbered_stage().sub(r"\1 v\2", text)
    versions, downloads = _VERSION.findall(text), _DOWNLOAD.findall(text)
    period, rest = _period(_DOWNLOAD.sub(" ", _VERSION.sub(" ", text)))
    if month := _numbered_month(rest, titles):
        period, rest = month, NUMBERED_PERIOD.sub(" ", rest)
    written = words.split(rest)
    marks = " ".join(word for place, word in enumerate(written) if not _starts_a_place(written, place))
    stages = [stage for kind, stage in _STAGES.items() for _ in words.pattern(kind).findall(words.plain(marks))]
    return FileName(
        words=_kept_words(rest),
        period=_with_title(period, next(filter(None, (period_in(title)[0] for title in titles)), None)),
        version=float(versions[-1]) if versions else None,
        stage=sum(stages),
        download=int(downloads[-1]) if downloads else 0,
        is_alternative=words.mentions(marks, "alternatives"),
        is_patch=words.mentions(rest, "patches"),
        is_year_to_date=any(words.mentions(each, "year_to_date") for each in (text, *titles)),
        distinct=_topics([own, *titles, *reversed(pieces[:-1])], "distinct_topics"),
        topics=_topics([own, *reversed(pieces[:-1]), *titles], "topics"),
        heading=next(filter(_is_heading, titles), ""),
    )


def without_download(origin: str) -> str:
    return _DOWNLOAD.sub("", origin).replace(" ", "")


def lasting_words(text: str, stem: frozenset[str]) -> list[str]:
    """A name's words, less its period, its version and any word that is neither filler nor in this stem."""
    written = words.split(period_in(_DOWNLOAD.sub(" ", _VERSION.sub(" ", text)))[1])
    in_stem = [words.plain(word).removesuffix("s") in stem for word in written]
    if stem and not any(in_stem):
        return []
    start = in_stem.index(True) if stem else 0
    filler = ("filler", "year_to_date", "actuals")
    return [
        word for word, kept in zip(written[start:], in_stem[start:], strict=True) if kept or words.is_a(word, *filler)
    ]


def _period(text: str) -> tuple[NamedPeriod | None, str]:
    """A sheet's period outranks its file's, and a file's outranks its folder's, which may still give the year."""
    whole, rest = period_in(text)
    inner = (period_in(piece)[0] for piece in reversed(text.split(" / ")))
    own = next((period for period in inner if period and period.grain != "year"), None)
    return (own if own and own.has_year else whole), rest


def _numbered_month(name: str, titles: list[str]) -> NamedPeriod | None:
    """As "P01" is July, under the title "Period 1, year ending 30 June 2026"."""
    for title in (title for title in titles if words.mentions(title, "year_ends")):
        numbered, end = NUMBERED_PERIOD.search(f"{title} {name}"), period_in(NUMBERED_PERIOD.sub(" ", title))[0]
        if numbered and numbered[0][0] in "pPmM" and 0 < int(numbered[1]) <= 12 and end and end.has_year:
            return month_of_year(int(numbered[1]), end.last) if end.grain != "year" else None
    return None


def _with_title(named: NamedPeriod | None, titled: NamedPeriod | None) -> NamedPeriod | None:
    """March's file may be titled "January to March"."""
    if named and titled and not named.has_year and named.last.month == titled.last.month and titled.grain != "year":
        named = in_year(named, titled.last.year) if named.grain != "day" else named
    if named and titled and named.last == titled.last and titled.grain != "year":
        return replace(named, first=min(named.first, titled.first))
    return named or titled


def _starts_a_place(written: list[str], place: int) -> bool:
    """As "New" does in New York, and "High" in High Street."""
    following = written[place + 1] if written[place + 1 :] else ""
    if not (words.is_a(written[place], "place_prefixes") and following.isalpha()):
        return False
    is_topic = bool(words.groups_in(following, "topics") or words.groups_in(following, "distinct_topics"))
    is_known = is_topic or words.is_a(following, *_STAGES, "alternatives", "filler", "after_marks")
    both = f"{written[place]} {following}"
    return not is_known and (both.istitle() or (place > 0 and both.islower()))


def _kept_words(text: str) -> tuple[str, ...]:
    written = words.split(text)
    plain = [words.plain(word).replace(" ", "") for word in written]
    noise = words.pattern(*_STAGES, "alternatives", "patches", "filler", "year_to_date", "actuals")
    masked = noise.sub(lambda found: re.sub(r"\S+", "-", found[0]), " ".join(plain)).split(" ")
    return tuple(
        dict.fromkeys(
            w
            for place, (w, mask) in enumerate(zip(written, masked, strict=False))
            if mask != "-" or _starts_a_place(written, place) or (_COUNTRY.fullmatch(w) and not text.isupper())
        )
    )


def _topics(names: list[str], kind: str) -> frozenset[str]:
    """Those of the innermost name that has any. The sheet "Actual" of "Budget 2025.xlsx" is no budget."""
    for name in (_without_asides(name) for name in names):
        is_sales = "sales" in words.groups_in(name, "topics")
        found = words.groups_in(_COUNTRY.sub(" ", name) if is_sales else name, kind)
        if kind == "distinct_topics" and words.mentions(name, "actuals"):
            return found - PLANS
        if found:
            return found
    return frozenset()


def _without_asides(name: str) -> str:
    """Sales "vs budget" or "incl refunds" are still sales."""
    written = words.split(name)
    cut = next((n for n, word in enumerate(written) if n and words.is_a(word, "asides")), None)
    return name if cut is None or words.mentions(name, "actuals") else " ".join(written[:cut] + written[cut + 2 :])


def _is_title(line: str) -> bool:
    return len(line) <= _LONGEST_TITLE and not file_words.pattern("footers").match(line)


def _is_heading(title: str) -> bool:
    return period_in(title)[0] is None and not words.groups_in(title, "distinct_topics")
