import pytest

from milliner.semantic.catalog import Catalog, Entity, Field, Metric, Role
from milliner.semantic.search import find_values, search_catalog
from milliner.sources.tables import ColumnType
from tests.semantic.catalogs import infer

NAMES = ["AC/DC", "11 - Wages", "a.b@example.com", "O'Neil & Sons", "Harbour Cycles Ltd.", "100%_sure"]


@pytest.fixture(scope="module", params=[0, 300], ids=["listed", "queried"])
def accounts(request, tmp_path_factory):
    rows = "\n".join(f"{name},EMEA,hunter2,1" for name in NAMES + [f"Filler {n}" for n in range(request.param)])
    return infer(tmp_path_factory.mktemp("accounts"), t=f"payer,region,password,amount\n{rows}")


def found(question, accounts, exact):
    return {match.value for match in find_values(question, accounts.catalog, accounts.data) if match.exact == exact}


@pytest.mark.parametrize("name", NAMES)
def test_a_value_is_found_whatever_its_case_spaces_and_punctuation(accounts, name):
    assert found(f"Amount for {name.upper().replace(' ', '  ')}?", accounts, exact=True) == {name}


@pytest.mark.parametrize(("typed", "meant"), [("EMAE", "EMEA"), ("Harbor Cycles Ltd", NAMES[4]), ("Harbour", NAMES[4])])
def test_slips_and_partial_names_are_near_misses(accounts, typed, meant):
    assert found(f"amount for {typed}", accounts, exact=True) == set()
    assert found(f"amount for {typed}", accounts, exact=False) == {meant}


def test_secrets_are_neither_profiled_nor_searched(accounts):
    assert "hunter2" not in accounts.catalog.model_dump_json()
    assert find_values("amount for hunter2", accounts.catalog, accounts.data) == ()


def test_a_question_stays_text(accounts):
    assert found("amount for x') OR 1=1 --\\", accounts, exact=True) == set()


def test_the_right_metric_comes_first_among_300_tables_of_40_columns():
    areas = [f"{a}_{b}" for a in "abcdefghijklmno" for b in "pqrstuvwxyz123456789"]
    tables = [f"depot{area.replace('_', '')}" for area in areas]
    columns = [f"{kind}_{measure}" for kind in ["freight", "labour", "fuel", "rent", "toll"] for measure in "abcdefgh"]
    pairs = [(table, column) for table in tables for column in columns]
    catalog = Catalog(
        entities={
            t: Entity(name=t, label=t, path=(t,), connection="", origin="", fingerprint="", rows=0) for t in tables
        },
        fields={
            f"{t}.{c}": Field(name=f"{t}.{c}", table=t, column=c, label=c, type=ColumnType.DECIMAL, role=Role.MEASURE)
            for t, c in pairs
        },
        metrics={f"{t}_{c}": Metric(name=f"{t}_{c}", label=c, formula=f"sum({t}.{c})", tables=(t,)) for t, c in pairs},
    )
    assert len(catalog.fields) == 300 * 40
    assert search_catalog("what was fuel d at depotkw last year", catalog, 5)[0].name == "depotkw_fuel_d"


def test_a_synonym_finds_its_metric(tmp_path):
    catalog = infer(tmp_path, t="Region,Sales,Profit\nW,5,1").catalog
    assert [item.name for item in search_catalog("turnover", catalog, 5)] == ["sales"]
