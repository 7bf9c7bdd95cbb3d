"""How much room words take, for layouts that have to be settled before a font is known."""

import unicodedata

EM = 0.56
NARROW, BROAD = " .,:;'’|!()[]/-fijlrtI", "mwMW%@<>=&#"


def width_of(text: str, size: float) -> float:
    """A little generous for common sans-serif faces, in the unit of `size`."""
    return sum(map(_ems, text)) * size


def wrap(text: str, width: float, size: float) -> list[str]:
    """Breaks at spaces, and inside a word only if it is wider than a line."""
    lines = [""]
    for word in text.split():
        joined = f"{lines[-1]} {word}".lstrip()
        if width_of(joined, size) <= width:
            lines[-1] = joined
        else:
            lines += _pieces(word, width, size)
    return [line for line in lines if line] or [""]


def fitted(text: str, width: float, size: float, most: int) -> list[str]:
    """At most that many lines. The middle is what goes, as long names tend to differ at their ends."""
    lines = wrap(text, width, size)
    if len(lines) <= most:
        return lines
    ending = _pieces(" ".join(lines[most - 1 :])[::-1], width - size, size)[0][::-1]
    return [*lines[: most - 1], f"…{ending.partition(' ')[2] or ending}"]


def _pieces(word: str, width: float, size: float) -> list[str]:
    pieces = [""]
    for letter in word:
        if pieces[-1] and width_of(pieces[-1] + letter, size) > width:
            pieces.append("")
        pieces[-1] += letter
    return pieces


def _ems(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in NARROW:
        return EM * 0.58
    if letter in BROAD:
        return EM * 1.65
    return EM * (1.25 if letter.isupper() else 1.1 if letter.isdigit() else 1.04)
