# What a set of books can be asked. A metric adds up some `lines` of the statements, or is a `formula` over others. One
# that shares its name with a concept takes that concept's label, words and polarity too.
finance:
  revenue:
    lines: [revenue]
    words: [net sales, net revenue, net turnover, sales income, trading income]
    yields: [sales income, trading income]
  cogs: {lines: [cogs], label: Cost of sales}
  gross_profit:
    lines: [revenue, cogs]
    needs: [cogs]
    definition: Gross profit is revenue less cost of sales.
  gross_margin:
    words: [gross margin percentage, gross profit percentage, gross profit margin, gp margin]
    formula: "{gross_profit} / {revenue}"
    definition: Gross margin is gross profit divided by revenue.
  expenses:
    label: Expenses
    polarity: down
    words: [expenses, total expenses]
    lines: [operating_expenses]
    types: [expense]
    definition: Expenses are the operating expenses, and any other account that the books themselves call an expense.
  operating_expenses:
    lines: [operating_expenses]
    words: [running costs, administrative expenses, admin expenses, overhead costs, overhead spend]
    yields: [running costs, administrative expenses, admin expenses]
  total_costs:
    label: Total costs
    polarity: down
    words: [total costs, costs, cost, all costs, total expenditure]
    lines: [cogs, operating_expenses, other_expenses, tax]
    definition: Total costs are cost of sales, operating expenses, other expenses and tax.
  spend:
    lines: [cogs, operating_expenses, other_expenses, tax]
    purchases: true
    yields: [purchases]
    definition: Spend is what was charged in the period, whether or not it has been paid.
  payroll: {lines: [operating_expenses, cogs], only: [payroll], yields: [wages, staff costs, personnel costs]}
  wages: {label: Wages, polarity: down, words: [wage bill, wages bill], lines: [operating_expenses, cogs], only: [wages]}
  salaries: {label: Salaries, polarity: down, lines: [operating_expenses, cogs], only: [salaries]}
  depreciation:
    label: Depreciation and amortisation
    yields: [amortisation, amortization]
    polarity: down
    words: [depreciation, amortisation, amortization, depreciation and amortization]
    lines: [operating_expenses, cogs, other_expenses]
    only: [depreciation]
  ebitda:
    lines: [revenue, cogs, other_operating_income, operating_expenses]
    without: [depreciation, interest, income_tax]
    needs: [operating_expenses]
    definition: EBITDA is operating profit before depreciation, amortisation, interest and tax.
  ebitda_margin:
    label: EBITDA margin
    unit: ratio
    polarity: up
    formula: "{ebitda} / {revenue}"
    definition: EBITDA margin is EBITDA divided by revenue.
  operating_profit:
    words: [net operating income, operating loss, trading profit]
    lines: [revenue, cogs, other_operating_income, operating_expenses]
    needs: [operating_expenses]
    definition: Operating profit is revenue and other operating income, less cost of sales and operating expenses.
  operating_margin:
    formula: "{operating_profit} / {revenue}"
    definition: Operating margin is operating profit divided by revenue.
  other_income: {label: Other income, polarity: up, lines: [other_income, other_operating_income]}
  total_income:
    label: Total income
    polarity: up
    words: [total incoming resources]
    lines: [revenue, other_operating_income, other_income]
    called: [income]
    definition: Total income is all that the books themselves call income, or else revenue and other income.
  other_expenses:
    label: Other expenses
    polarity: down
    lines: [other_expenses]
    types: [other expense]
  profit_before_tax:
    label: Profit before tax
    polarity: up
    words: [pbt, pre tax profit, pretax profit, profit before taxation, income before tax, earnings before tax,
            net profit before tax, pre tax loss, loss before tax]
    lines: [revenue, cogs, other_operating_income, operating_expenses, other_income, other_expenses]
    without: [income_tax]
    needs: [operating_expenses]
    definition: Profit before tax is all income less all costs but tax on profit.
  tax:
    label: Income tax
    polarity: down
    words: [tax charge, tax expense, taxation, corporation tax charge, corporation tax expense]
    lines: [tax]
  profit:
    label: Net profit
    words: [net loss, profit after tax, profit for the year, net earnings, pat, net profit after tax, post tax profit,
            profit or loss, net profit or loss, profit or a loss, profit or a loss after tax, profit or loss after tax,
            surplus, net surplus, surplus or deficit, net result]
    lines: [revenue, cogs, other_operating_income, operating_expenses, other_income, other_expenses, tax]
    needs: [operating_expenses, cogs]
    definition: Net profit is all income less all costs, after tax.
  profit_margin:
    formula: "{profit} / {revenue}"
    definition: Profit margin is net profit divided by revenue.

  cash: {lines: [cash], words: [cash in the bank, money in the bank, cash and cash equivalents, cash at bank and in hand]}
  receivables: {lines: [receivables], words: [trade debtors, trade receivables, sales ledger balance, debtors ledger]}
  inventory: {lines: [inventory], words: [inventory, stock]}
  payables: {lines: [payables], words: [trade creditors, trade payables, purchase ledger balance, creditors ledger]}
  current_assets:
    label: Current assets
    words: [total current assets]
    lines: [cash, receivables, inventory, other_assets]
  fixed_assets:
    label: Fixed assets
    words: [total fixed assets, non current assets, net book value, net book value of fixed assets]
    lines: [fixed_assets]
  total_assets:
    label: Total assets
    words: [assets]
    lines: [cash, receivables, inventory, other_assets, fixed_assets]
  current_liabilities:
    label: Current liabilities
    words: [total current liabilities, creditors due within one year, creditors falling due within one year]
    lines: [payables, other_liabilities]
  long_term_liabilities:
    label: Long-term liabilities
    words: [non current liabilities, creditors due after one year, long term creditors]
    lines: [long_term_liabilities]
  total_liabilities:
    label: Total liabilities
    words: [liabilities]
    lines: [payables, other_liabilities, long_term_liabilities]
  sales_tax_owed:
    label: VAT or sales tax owed
    words: [net vat, net vat owed, net vat owed to hmrc, vat owed, vat owed to hmrc, net vat liability, sales tax owed]
    lines: [other_liabilities, other_assets]
    only: [sales_tax]
  debt:
    label: Debt
    polarity: down
    words: [borrowings, total debt]
    lines: [long_term_liabilities, other_liabilities]
    only: [debt]
  equity:
    label: Total equity
    polarity: up
    words: [equity, shareholders funds, shareholders equity, stockholders equity, capital and reserves, net worth,
            total funds, charity funds, total capital and reserves]
    lines: [equity]
    definition: Equity includes the profit or loss to date.
  retained_earnings:
    label: Retained earnings
    words: [retained profit, profit and loss reserve]
    yields: [retained profit, profit and loss reserve]
    lines: [equity]
    only: [retained_earnings]
  net_assets:
    label: Net assets
    polarity: up
    lines: [cash, receivables, inventory, other_assets, fixed_assets, payables, other_liabilities, long_term_liabilities]
    definition: Net assets are total assets less total liabilities.
  working_capital:
    label: Working capital
    words: [net working capital, net current assets]
    lines: [cash, receivables, inventory, other_assets, payables, other_liabilities]
    definition: Working capital is current assets, cash included, less current liabilities.
  current_ratio:
    label: Current ratio
    unit: number
    polarity: up
    formula: "{current_assets} / {current_liabilities}"
    definition: The current ratio is current assets divided by current liabilities.
  quick_ratio:
    label: Quick ratio
    unit: number
    polarity: up
    words: [acid test, acid test ratio]
    formula: "({cash} + {receivables}) / {current_liabilities}"
    definition: The quick ratio is cash and receivables, divided by current liabilities.
  dso:
    label: DSO
    unit: number
    polarity: down
    words: [days sales outstanding, debtor days, receivable days]
    formula: "{receivables} / moving_sum({revenue}, 3) * 91"
    definition: DSO is receivables divided by the last three months' revenue, times 91 days.
  dpo:
    label: DPO
    unit: number
    words: [days payable outstanding, days payables outstanding, creditor days, payable days]
    formula: "{payables} / moving_sum({cogs}, 3) * 91"
    definition: DPO is payables divided by the last three months' cost of sales, times 91 days.
  stock_days:
    label: Stock days
    unit: number
    polarity: down
    words: [inventory days, days inventory outstanding, dio, days of stock]
    formula: "{inventory} / moving_sum({cogs}, 3) * 91"
    definition: Stock days are inventory divided by the last three months' cost of sales, times 91 days.

  cash_movement:
    label: Cash movement
    polarity: up
    words: [net cash flow, change in cash, net change in cash]
    lines: [cash]
    movement: true
  receivables_movement: {label: Receivables movement, lines: [receivables], movement: true}
  inventory_movement: {label: Inventory movement, lines: [inventory], movement: true}
  payables_movement: {label: Payables movement, lines: [payables], movement: true}
  burn:
    label: Monthly burn
    polarity: down
    words: [burn, burn rate, cash burn, net burn]
    formula: "-moving_sum({cash_movement}, 3) / 3"
    definition: Burn is the average monthly fall in cash over the last three months. It is negative when cash rose.
  runway:
    label: Runway in months
    unit: number
    polarity: up
    words: [runway, cash runway, months of cash]
    formula: "{cash} / {burn}"
    definition: Runway is cash divided by the monthly burn. A negative figure means that cash is rising.

  # These name the columns of the books' own tables, and exist where those do.
  amount: {label: Amount, table: ledger, column: amount}
  debit: {label: Debits, words: [debit, total debits], table: ledger, column: debit}
  credit: {label: Credits, words: [credit, total credits], table: ledger, column: credit}
  dividends:
    label: Dividends
    words: [dividends paid]
    table: ledger
    column: debit
    only: [dividends]
    definition: Dividends are what was charged to the accounts of dividends in the period.
  balance:
    label: Balance
    words: [account balance, closing balance]
    table: balances
    column: balance
  receipts:
    table: cashbook
    column: money
    where: {direction: Money in}
    words: [cash received, received, money in, collected]
    definition: Receipts are the money that came into the bank and cash accounts, less transfers between them.
  payments:
    table: cashbook
    column: money
    where: {direction: Money out}
    words: [cash paid, paid, money out, paid out]
    definition: Payments are the money that left the bank and cash accounts, less transfers between them.
  open_receivables:
    label: Owed by customers
    words: [owed to us, owes us, owe us, open receivables, unpaid invoices, outstanding invoices]
    table: open_invoices
    column: outstanding
    stands_for: receivables
  overdue_receivables:
    label: Overdue from customers
    polarity: down
    words: [overdue, past due, overdue receivables, overdue debtors, overdue debt, overdue invoices, arrears]
    table: open_invoices
    column: outstanding
    where: {due_status: Overdue}
  open_payables:
    label: Owed to suppliers
    words: [we owe, open payables, unpaid bills, outstanding bills]
    table: open_bills
    column: outstanding
    stands_for: payables
  overdue_payables:
    label: Overdue to suppliers
    polarity: down
    words: [overdue, past due, overdue payables, overdue creditors, overdue bills, overdue to vendors]
    table: open_bills
    column: outstanding
    where: {due_status: Overdue}

# Phrases that only questions about books use. Each key is a symbol of the rules in grammar/accounts and grammar/arrears.
language:
  words:
    without_vat: [net of vat, excluding vat, ex vat, exc vat, excl vat, exclusive of vat, before vat, without vat,
      net of sales tax, excluding sales tax, before sales tax]
    with_vat: [including vat, inc vat, incl vat, inclusive of vat, gross of vat, including sales tax]
    in_the_bank: [in the bank, at the bank, in our bank accounts, at the bank and in hand, at bank and in hand]
    the_loss: [the loss, our loss, the deficit, our deficit]
    made_up_of: [what makes up, what made up, what is in, what's in, what was in, what went through, what was posted to,
      what was charged to, what is included in]
    much_debt: [how much debt, how much of the debt, how much of our debt, how much customer debt]
    so_old: [days old, days]
    received_in: [did we receive in, have we received in, did we get in, did we earn in, did we earn from,
      have we earned from, did we receive from, did we raise in, have we raised in]
    the_account: [profit and loss account, p&l account, income and expenditure account]
    total_income: [total income]
    we_paid: [did we pay, have we paid]
    break_down: [break down, breakdown of, split of, analysis of]
    the_company_s: [the company's, the business's, the firm's, the charity's, our company's]
    consolidated: [consolidated]
    why: [what drove the shortfall in, what caused the shortfall in, explain the shortfall in, why the shortfall in]
    age: [age band, age bands, ageing band]
    owe_the_state: [owe hmrc, owe to hmrc, owed to hmrc, due to hmrc, owe the irs]
    total_on: [total on, total for, total of, balance on, total per]
  meanings:
    Report:
      profit_and_loss: [statement of financial activities, the sofa, i & e,
        trading account, management p&l]
      cash_flow: [where did the cash go, where has the cash gone, where did our cash go]
      aged_receivables: [aged debt report, aged debtor, aged debts, aged debtors analysis, aged debtors summary,
        aged debtors total, aged receivables report, aged receivables summary]
      aged_payables: [aged creditor, aged creditors analysis, aged creditors report, aged creditors summary,
        aged creditors total, aged payables report, aged payables summary]
  definitions:
    - {say: [where did we overspend, where have we overspent, what did we overspend on, where are we overspending],
       mean: [which costs were over budget]}
    - {say: [income], mean: [total incoming resources]}
    - {say: [went over budget, ran over budget, came in over budget], mean: [were over budget]}
    - {say: [legal fees], mean: [legal], assumed: true}
    - {say: [audit fees], mean: [audit], assumed: true}
    - {say: [accountancy fees, accounting fees], mean: [accountancy, accounting], assumed: true}
