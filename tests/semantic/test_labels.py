import pytest

from tests.semantic.catalogs import infer


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("megastore", "region,sales\nN,1\nS,2", "megastore rows"),
        ("council_spend", "vendor,amount\nA,1\nB,2", "payments"),
        ("stg_transactions_2024", "kind,fee\nA,1\nB,2", "transactions"),
        ("dim_company", "company_id,city\n1,Ayr\n2,Rye", "companies"),
        ("payments_made", "vendor,amount\nA,1\nB,2", "payments made"),
    ],
)
def test_a_tables_rows_are_called_what_a_person_would_call_them(tmp_path, name, text, label):
    assert infer(tmp_path, **{name: text}).catalog.metrics[f"{name}_count"].label == f"Number of {label}"


def test_a_programs_headers_are_spelt_out(tmp_path):
    fields = infer(tmp_path, banks="bk_id,bk_acc_bal,bk_num_loans,bk_fee_usd\n1,5,2,3").catalog.fields_of("banks")
    assert [field.label for field in fields] == ["ID", "Account balance", "Number of loans", "Fee USD"]
