import random
from datetime import date

import pytest

from milliner.evidence.insights.history import departure
from milliner.evidence.insights.overview import find_anomalies
from milliner.evidence.insights.workpaper import NoInsight, only
from tests.evidence.insights.company import company, months_to, write_budget, write_ledger
from tests.grocer import write

JUNE = date(2025, 6, 1)


def found(analyse, folder, **options):
    said = analyse(folder, find_anomalies, None, None, (), **options)
    return {(observation.code, observation.subject): sentence for observation, sentence in said}


def test_with_nothing_planted_it_stays_quiet_in_nineteen_of_twenty_companies(tmp_path, analyse):
    folder = write_ledger(tmp_path / "books", *(company(seed, 14 + seed % 3 * 3) for seed in range(20)))

    results = [found(analyse, folder, filters=(only("ledger.entity", f"E{n}"),)) for n in range(20)]

    assert sum(list(result) == [("nothing-unusual", "")] for result in results) >= 19


def test_each_planted_fault_is_found_and_followed_to_its_entry(tmp_path, analyse):
    made = company(3, 24)
    made.bill(date(2025, 6, 18), "Legal Fees", 91_000, "Pike LLP", "Tribunal settlement")
    for day in (4, 11):
        made.bill(date(2025, 6, day), "Software", 4321.09, "Licence Co", "Annual licence")
    made.drop(JUNE, account="Electricity")
    made.drop(date(2025, 5, 1), party="Customer A")

    said = found(analyse, write_ledger(tmp_path / "books", made))

    assert "from one bill of 91,000: “Tribunal settlement” (Pike LLP, 18 Jun)" in said["one_off", "Legal Fees"].text
    assert "4,321.09 with Licence Co for “Annual licence” was booked twice" in said["duplicate", "Software"].text
    assert said["missing", "Electricity"].text.startswith("Nothing was booked to Electricity in June 2025")
    assert "no revenue since April" in said["quiet", "Customer A"].text
    assert float(said["one_off", "Legal Fees"].figures[0].amount) == made.total(JUNE, JUNE, account="Legal Fees")


def test_a_missed_quarterly_bill_is_found_and_what_people_are_paid_is_not_named(tmp_path, analyse):
    made = company(4, 24)
    made.drop(JUNE, account="Rent")
    made.bill(date(2025, 6, 20), "Wages and Salaries", made.size, "Sam Leaver", "Severance")

    said = found(analyse, write_ledger(tmp_path / "books", made))

    assert set(said) == {("missing", "Rent"), ("one_off", "Wages and Salaries")}
    assert "Sam" not in said["one_off", "Wages and Salaries"].text


def test_a_bill_that_was_reversed_is_no_duplicate(tmp_path, analyse):
    made = company(3, 24)
    for day, amount in ((4, 1321.09), (11, 1321.09), (12, -1321.09)):
        made.bill(date(2025, 6, day), "Advertising", amount, "Poster Co", "Posters")

    assert not [key for key in found(analyse, write_ledger(tmp_path / "books", made)) if key[0] == "duplicate"]


def sales(tmp_path, amount, count=30):
    rows = [f"{m},{r},{amount(m, r)}\n" for m in months_to(JUNE, count) for r in ("North", "South", "West")]
    return write(tmp_path / "shop", {"sales.csv": "month,region,revenue\n" + "".join(rows)})


def test_a_members_spike_is_unusual_unless_it_comes_every_year(tmp_path, analyse):
    def amount(month, region):
        is_high = (region, month.month) == ("North", 6) or (region, month) == ("West", JUNE)
        return 1000 + 7 * month.month + 900 * is_high

    assert ("one_off", "Revenue for West") in (said := found(analyse, sales(tmp_path, amount)))
    assert not [key for key in said if "North" in key[1]]


def test_with_too_little_history_it_declines_rather_than_reassures(tmp_path, analyse):
    with pytest.raises(NoInsight) as declined:
        found(analyse, sales(tmp_path, lambda month, region: 100, count=3))

    assert "too little history" in declined.value.refusal.message


@pytest.mark.parametrize("noise", [0.02, 0.1, 0.3, 0.6])
def test_noise_alone_is_rarely_a_departure_and_a_tenfold_month_always_is(noise):
    draw = random.Random(noise)
    many = [[1000 * draw.lognormvariate(0, noise) for _ in range(draw.randint(13, 25))] for _ in range(100)]

    assert sum(departure(series, 12, 0) is not None for series in many) <= 0.02 * len(many)
    assert noise > 0.3 or all(departure([*series[:-1], 10_000], 12, 0) for series in many)


def test_one_of_many_like_bills_is_not_blamed_for_a_rise_in_them_all(tmp_path, analyse):
    made = company(3, 24)
    for month in made.months:
        for day in (2, 9, 16, 23):
            made.bill(
                month.replace(day=day), "Haulage", (20_000 + day) * (1.4 if month == JUNE else 1), "", f"Load {day}"
            )

    assert "Load" not in found(analyse, write_ledger(tmp_path / "books", made))["one_off", "Haulage"].text


def test_with_little_history_a_cost_far_over_its_budget_is_a_one_off(tmp_path, analyse):
    made = company(3, 2)
    budget = {
        name: round(made.total(JUNE, JUNE, account=name)) for _, name, kind, *_ in made.postings if kind == "Expense"
    }
    made.bill(date(2025, 6, 18), "Legal Fees", 91_000, "Pike LLP", "Tribunal settlement")
    write_budget(folder := write_ledger(tmp_path / "books", made), budget | {"Materials": 10**6}, [JUNE])

    assert list(found(analyse, folder)) == [("one_off", "Legal Fees")]
