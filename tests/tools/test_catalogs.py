import os
from contextlib import closing
from unittest import mock

from milliner.demo.company import write_company
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.opening import open_sources
from milliner.store.home import open_tenant
from milliner.tools.catalogs import catalog_of
from tests.grocer import SALES, TODAY, ask, books


def test_a_kept_catalog_is_the_inferred_one_without_the_work(tmp_path):
    folder = write_company(tmp_path, TODAY).folder
    with open_tenant() as tenant, closing(open_sources([str(folder)])) as data:
        inferred = catalog_of(data, shipped_vocabulary(), None, tenant)
        with mock.patch("milliner.semantic.building.build_catalog", side_effect=AssertionError):
            assert catalog_of(data, shipped_vocabulary(), None, tenant) == inferred


def test_a_file_that_changes_without_its_size_or_date_is_not_answered_from_the_kept_catalog(tmp_path):
    sales = books(tmp_path) / "sales.csv"
    assert ask("revenue for East", sales).figures[0].value == 1005
    before = sales.stat()

    sales.write_text(SALES.replace("East", "Kent").replace("505", "905"))
    os.utime(sales, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert ask("revenue for Kent", sales).figures[0].value == 1405
    assert ask("revenue for East", sales).status != "answered"
