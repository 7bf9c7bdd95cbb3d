"""The template, stylesheet and script of a page, and the typst source of a PDF."""

from importlib.resources import files


def asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
