"""Writes a company's books as different programs export them. Each layout gives files by name, as rows of cells."""

import csv
from collections import Counter
from datetime import timedelta
from itertools import groupby

from tests.books.companies import ASSET_LINES, PROFIT_LINES, Posting

TYPES = {
    "revenue": ("Sales", "Income"), "cogs": ("Direct Costs", "Cost of Goods Sold"),
    "operating_expenses": ("Overhead", "Expenses"), "other_income": ("Other Income", "Other Income"),
    "other_expenses": ("Expense", "Other Expense"), "tax": ("Expense", "Other Expense"), "cash": ("Bank", "Bank"),
    "receivables": ("Current Asset", "Accounts receivable (A/R)"), "inventory": ("Inventory", "Other Current Assets"),
    "other_assets": ("Current Asset", "Other Current Assets"), "fixed_assets": ("Fixed Asset", "Fixed Assets"),
    "payables": ("Current Liability", "Accounts payable (A/P)"),
    "other_liabilities": ("Current Liability", "Other Current Liabilities"),
    "long_term_liabilities": ("Non-current Liability", "Long Term Liabilities"), "equity": ("Equity", "Equity"),
}  # fmt: skip


def write(folder, files):
    for name, rows in files.items():
        width = max(map(len, rows))
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([*row, *[""] * (width - len(row))] for row in rows)
    return folder


def pounds(pence):
    return f"{pence / 100:,.2f}"


def brackets(pence):
    return f"({pounds(-pence)})" if pence < 0 else pounds(pence)


def sides(net):
    return [pounds(net) if net > 0 else "", pounds(-net) if net < 0 else ""]


def kind(books, account):
    return TYPES[account.line][not books.is_british]


def written(books, day):
    return f"{day:%d/%m/%Y}" if books.is_british else f"{day:%m/%d/%Y}"


def with_opening_journal(books):
    day = books.months[0].replace(day=1)
    return [*(Posting(day, 1, a, net, memo="Opening balances") for a, net in books.opening.items()), *books.postings]


def flat(books):
    header = [
        "Date",
        "Journal No",
        "Nominal Code",
        "Account Name",
        "Account Type",
        "Department",
        "Contact",
        "Details",
        "Debit",
        "Credit",
    ]
    rows = [
        [
            written(books, p.day),
            p.journal,
            p.account.code,
            p.account.name,
            kind(books, p.account),
            p.department,
            p.party,
            p.memo,
            *sides(p.net),
        ]
        for p in with_opening_journal(books)
    ]
    return {"nominal": [header, *rows]}


def signed_with_a_chart_and_closing_entries(books):
    postings = with_opening_journal(books)
    for end in (end for end in books.months if (end + timedelta(1)).month == books.first_month):
        year = {a: net for a, net in books.movements(books.year_start(end), end).items() if a.line in PROFIT_LINES}
        postings += [
            Posting(end, 9000, a, net)
            for a, net in [*((a, -net) for a, net in year.items()), (books.reserves, sum(year.values()))]
        ]
    entries = [[p.day, f"J{p.journal}", p.account.code, p.memo, pounds(p.net)] for p in postings]
    return {
        "entries": [["Posting Date", "Document No.", "G/L Account No.", "Description", "Amount"], *entries],
        "accounts": [["No.", "Name", "Account Category"], *([a.code, a.name, kind(books, a)] for a in books.accounts)],
    }


def codes_and_names_only(books):
    rows = [
        [p.day, f"{p.account.code} - {p.account.name}", p.memo, "Dr" if p.net > 0 else "Cr", pounds(abs(p.net))]
        for p in with_opening_journal(books)
    ]
    return {"export": [["Date", "Account", "Memo", "Dr/Cr", "Amount"], *rows]}


def grouped_by_each_accounts_own_side(books):
    rows = [
        [books.name],
        ["General Ledger"],
        [],
        ["", "Date", "Transaction Type", "Num", "Name", "Memo/Description", "Amount", "Balance"],
    ]
    for account in books.accounts:
        balance = start = account.sign * books.opening.get(account, 0)
        rows += [[account.name], *[["", "Beginning Balance", "", "", "", "", "", pounds(balance)]] * bool(balance)]
        for p in (p for p in books.postings if p.account == account):
            balance += account.sign * p.net
            rows.append(
                [
                    "",
                    written(books, p.day),
                    "Journal",
                    p.journal,
                    p.party,
                    p.memo,
                    pounds(account.sign * p.net),
                    pounds(balance),
                ]
            )
        rows.append([f"Total for {account.name}", "", "", "", "", "", pounds(balance - start)])
    return {
        "General Ledger": rows,
        "Account List": [["Account", "Type"], *([a.name, kind(books, a)] for a in books.accounts)],
    }


def grouped_with_running_balances(books):
    rows = [
        ["Account Transactions"],
        [books.name],
        [],
        ["Date", "Source", "Description", "Reference", "Debit", "Credit", "Running Balance"],
    ]
    for account in books.accounts:
        balance = books.opening.get(account, 0)
        rows += [
            [f"{account.code} - {account.name}"],
            ["Opening Balance", "", "", "", *sides(balance), brackets(account.sign * balance)],
        ]
        own = [p for p in books.postings if p.account == account]
        for p in own:
            balance += p.net
            rows.append(
                [f"{p.day:%d %b %Y}", "Journal", p.memo, p.journal, *sides(p.net), brackets(account.sign * balance)]
            )
        totals = [pounds(sum(max(side * p.net, 0) for p in own)) for side in (1, -1)]
        rows += [
            [f"Total {account.code} - {account.name}", "", "", "", *totals],
            ["Closing Balance", "", "", "", *sides(balance), brackets(account.sign * balance)],
            [],
        ]
    return {"Account Transactions": rows}


def year_to_date_trial_balances(books):
    rows = [
        [end, a.code, a.name, kind(books, a), *sides(net)]
        for end in books.months
        for a, net in sorted(books.trial_balance(end).items())
        if net
    ]
    return {"balances": [["Period End", "N/C", "Name", "Type", "Debit", "Credit"], *rows]}


def movements_with_months_across(books):
    months = [books.movements(end.replace(day=1), end) for end in books.months]
    months[0].update(books.opening)
    rows = [[a.code, a.name, *(brackets(month[a]) for month in months)] for a in books.accounts]
    return {"Trial Balance": [["Account Code", "Account", *(f"{end:%b %Y}" for end in books.months)], *rows]}


def numbered_periods(books):
    def row(end, account, net):
        year = books.year_start(end).year + (books.first_month > 1)
        return [year, (end.month - books.first_month) % 12 + 1, account.code, account.name, *sides(net)]

    start = books.year_start(books.months[-1])
    title = f"Trial balances for the year ending {start.replace(year=start.year + 1) - timedelta(1):%d %B %Y}"
    rows = [row(end, a, net) for end in books.months for a, net in sorted(books.trial_balance(end).items())]
    return {"Periods": [[title], [], ["Year", "Period", "Nominal", "Nominal Name", "Debit", "Credit"], *rows]}


def journals_under_their_narratives(books):
    rows = [["Journal Report"], [], ["Date", "Account Code", "Account", "Report Category", "Debit", "Credit"]]
    for number, group in groupby(with_opening_journal(books), key=lambda posting: posting.journal):
        lines = list(group)
        rows.append([f"ID {number} {lines[0].memo}"])
        for p in lines:
            rows.append([written(books, p.day), p.account.code, p.account.name, kind(books, p.account), *sides(p.net)])
        rows.append(["Total", "", "", "", *[pounds(sum(p.net for p in lines if p.net > 0))] * 2])
    return {"Journal Report": rows}


def printed(books):
    """British statements put costs and creditors in brackets; American ones indent their lines."""
    months = [books.movements(end.replace(day=1), end) for end in books.months]
    sheets = [_with_the_years_profit(books, books.trial_balance(end)) for end in books.months]
    header = ["", *(f"{end:%b %Y}" for end in books.months)]
    profit, balance = _BRITISH if books.is_british else _AMERICAN
    return {
        "Profit and Loss": [[books.name], ["Profit and Loss"], [], header, *_printed(books, profit, months)],
        "Balance Sheet": [[books.name], ["Balance Sheet"], [], header, *_printed(books, balance, sheets)],
    }


def _with_the_years_profit(books, nets):
    earnings = books.reserves._replace(code="3900", name="Current Year Earnings" if books.is_british else "Net Income")
    sheet = Counter()
    for account, net in nets.items():
        sheet[earnings if account.line in PROFIT_LINES else account] += net
    return sheet


def _printed(books, parts, columns):
    for label, sign, lines, *is_result in parts:
        accounts = sorted({account for column in columns for account in column if account.line in lines})
        totals = [brackets(sign * sum(column[account] for account in accounts)) for column in columns]
        if not is_result:
            yield [label]
            yield from (
                ["   " * (not books.is_british) + a.name, *(brackets(sign * column[a]) for column in columns)]
                for a in accounts
            )
        yield [label if is_result else f"Total {label}", *totals]


_CURRENT, _OWED = ASSET_LINES[:-1], ("payables", "other_liabilities")
_BRITISH = (
    [
        ("Turnover", -1, ["revenue"]), ("Cost of Sales", -1, ["cogs"]), ("Gross Profit", -1, PROFIT_LINES[:2], True),
        ("Administrative Costs", -1, ["operating_expenses"]), ("Operating Profit", -1, PROFIT_LINES[:3], True),
        ("Interest Receivable", -1, ["other_income"]), ("Interest Payable", -1, ["other_expenses"]),
        ("Profit on Ordinary Activities Before Taxation", -1, PROFIT_LINES[:5], True), ("Taxation", -1, ["tax"]),
        ("Profit after Taxation", -1, PROFIT_LINES, True),
    ],
    [
        ("Fixed Assets", 1, ["fixed_assets"]), ("Current Assets", 1, _CURRENT),
        ("Creditors: amounts falling due within one year", 1, _OWED),
        ("Net Current Assets", 1, (*_CURRENT, *_OWED), True),
        ("Total Assets less Current Liabilities", 1, (*ASSET_LINES, *_OWED), True),
        ("Creditors: amounts falling due after more than one year", 1, ["long_term_liabilities"]),
        ("Net Assets", 1, (*ASSET_LINES, *_OWED, "long_term_liabilities"), True),
        ("Capital and Reserves", -1, ["equity"]),
    ],
)  # fmt: skip
_AMERICAN = (
    [
        ("Income", -1, ["revenue"]), ("Cost of Goods Sold", 1, ["cogs"]), ("Gross Profit", -1, PROFIT_LINES[:2], True),
        ("Expenses", 1, ["operating_expenses"]), ("Net Operating Income", -1, PROFIT_LINES[:3], True),
        ("Other Income", -1, ["other_income"]), ("Other Expenses", 1, ["other_expenses", "tax"]),
        ("Net Income", -1, PROFIT_LINES, True),
    ],
    [
        ("Current Assets", 1, _CURRENT), ("Fixed Assets", 1, ["fixed_assets"]), ("TOTAL ASSETS", 1, ASSET_LINES, True),
        ("Current Liabilities", -1, _OWED), ("Long-Term Liabilities", -1, ["long_term_liabilities"]),
        ("Equity", -1, ["equity"]),
        ("TOTAL LIABILITIES AND EQUITY", -1, (*_OWED, "long_term_liabilities", "equity"), True),
    ],
)  # fmt: skip

LAYOUTS = (
    flat,
    signed_with_a_chart_and_closing_entries,
    codes_and_names_only,
    grouped_by_each_accounts_own_side,
    grouped_with_running_balances,
    year_to_date_trial_balances,
    movements_with_months_across,
    printed,
    numbered_periods,
    journals_under_their_narratives,
)
