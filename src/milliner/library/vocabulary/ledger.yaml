# The lines of the financial statements. An account goes to the line that its type names, and its name may then narrow
# that to a line `within` it. With no type, only the name counts. Where several lines fit, the longest phrase wins.
ledger:
  revenue:
    label: Revenue
    statement: profit
    normal: credit
    types: [revenue, income, sales, turnover, operating revenue, contra revenue, trading income, net sales, net revenue]
    accounts: [revenue, sales, turnover, income, sales returns, sales discounts, customer rebates, erträge]
  cogs:
    label: Cost of sales
    statement: profit
    normal: debit
    types: [cogs, cost of sales, cost of goods sold, cost of revenue, direct costs]
    accounts: [cogs, cost of sales, cost of goods, cost of revenue, direct costs]
    within: [operating_expenses]
  operating_expenses:
    label: Operating expenses
    statement: profit
    normal: debit
    types: [expense, operating expense, opex, overhead, cost, operating cost, expenditure]
    accounts: [expense, salaries, wages, payroll, rent, utilities, marketing, advertising, travel, insurance, depreciation,
               professional fees, sales commission, sales and marketing, sales salaries, bank charges, bank fees, aufwendungen]
  other_income:
    label: Other income
    statement: profit
    normal: credit
    types: [other income, non operating income]
    accounts: [other income, interest income, interest received, interest revenue, dividend income]
    within: [revenue]
  other_expenses:
    label: Other expenses
    statement: profit
    normal: debit
    types: [other expense, non operating expense, finance costs]
    accounts: [interest expense, interest paid, loan interest, finance costs]
    within: [operating_expenses]
  tax:
    label: Income tax
    statement: profit
    normal: debit
    types: [income tax, tax expense]
    accounts: [income tax, income tax expense, corporation tax]
    within: [operating_expenses, other_expenses]
  cash:
    label: Cash
    statement: balance
    normal: debit
    types: [cash, bank]
    accounts: [cash, bank, checking]
    within: [other_assets]
  receivables:
    label: Receivables
    statement: balance
    normal: debit
    types: [receivable, accounts receivable]
    accounts: [receivable, accounts receivable, debtors]
    within: [other_assets]
  inventory:
    label: Inventory
    statement: balance
    normal: debit
    types: [inventory]
    accounts: [inventory]
    within: [other_assets]
  other_assets:
    label: Other assets
    statement: balance
    normal: debit
    types: [asset, current asset, fixed asset, non current asset, other asset, other current asset]
    accounts: [fixed assets, accumulated depreciation, accrued revenue]
    marks: [prepaid, prepayments, accumulated]
  payables:
    label: Payables
    statement: balance
    normal: credit
    types: [payable, accounts payable]
    accounts: [accounts payable, trade payables, creditors]
    within: [other_liabilities]
  other_liabilities:
    label: Other liabilities
    statement: balance
    normal: credit
    types: [liability, current liability, non current liability, long term liability, other current liability]
    accounts: [loan, sales tax, vat]
    marks: [accrued, accruals, payable, liability, deferred, unearned]
  equity:
    label: Equity
    statement: balance
    normal: credit
    types: [equity, capital]
    accounts: [equity, share capital, retained earnings, common stock]
