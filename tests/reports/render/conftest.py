from functools import cache

import pytest

from milliner.reports.render import render
from tests.reports.render.packs import awkward_pack, demo_pack


class Job:
    """A pack with its evidence, rendered at most once in each format."""

    def __init__(self, build, folder):
        self.folder = folder
        self.pack, self.evidence = build(folder)
        self.rendered = cache(lambda format: render(self.pack, self.evidence, format))


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return Job(demo_pack, tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    return Job(awkward_pack, tmp_path_factory.mktemp("awkward"))
