title: Management pack
lead: [revenue, net_revenue, mrr, spend, receipts, payments, cost, payroll, operating_expenses]
fillers:
  [please, can you, could you, build, make, create, prepare, produce, generate, draft, write, give, show, send, run,
   put together, i need, i want, i would like, we need, me, us, this month's, this month, the latest, latest, monthly,
   our, the, a, an, for, of, with]
issued: true
headings:
  Summary: [overview, executive summary, highlights, headlines, introduction, general, commentary, page one]
  Results: [profit and loss, profit and loss account, P&L, PnL, income statement, trading, profit]
  Departments: [cost centres, entities, segments, divisions]
  Balance sheet: [statement of financial position, financial position, net assets]
  Cash: [cash flow, cashflow, cash flow statement, liquidity]
  Ageing: [aging, debtors, creditors, receivables, payables, aged debtors, aged creditors, aged receivables, aged payables,
    AR aging, AP aging, collections, credit control]
  Customers and suppliers: [customers, suppliers, vendors]
  Ratios: [KPIs, key figures, metrics, working capital]
  Outlook: [forecast, full year, forward view, looking ahead]
  Drivers: [bridge, variances, variance analysis]
  Checks: [reconciliations, controls]
  Changes: [changes since the last issue, restatements]
materiality: {growth: 0.05, points: 0.01, share: 0.02}

audience: board
audiences:
  board:
    label: the board
    words: [board, directors, trustees, investors]
    depth: 6
    sections:
      [kpis, overview, highlights, watch, unusual, outlook, lead-trend, statement, trading, scorecard, departments, balance-sheet, cash-flow, cash, ageing, ratios, subscriptions, projection, margin-bridge, lead-bridge,
       breakdown, customers, suppliers, movers, exceptions, trends, changes, checks]
  leadership:
    label: the leadership team
    words: [leadership team, leadership, executive team, executives, management team, exec team]
    depth: 8
    sections:
      [kpis, overview, highlights, watch, unusual, outlook, lead-trend, statement, trading, scorecard, overheads,
       departments, balance-sheet, cash-flow, cash, ageing, ratios, subscriptions, projection, margin-bridge,
       lead-bridge, plan-bridge, breakdown, largest, customers, suppliers, movers, exceptions, trends, changes, checks]
  department:
    label: a department
    words: [department heads, department, sales team, finance team, managers]
    depth: 12
    sections:
      [kpis, overview, highlights, watch, unusual, lead-trend, breakdown, largest, customers, suppliers, movers, exceptions,
       lead-bridge, plan-bridge, margin-bridge, trends, statement, trading, scorecard, overheads, departments,
       ageing, changes, checks]

sections:
  kpis:
    kind: kpis
    tab: Summary
    about: headline figures
    most: 4
    metrics:
      [lead, gross_margin|profit_margin, operating_profit|gross_profit|profit, cash|balance, orders,
       average_order_value, quantity, cogs, receipts, spend, customers, suppliers]
    against: [plan, history, prior_period]
  overview: {kind: overview, tab: Summary, title: What drove the result, when: books}
  unusual: {kind: unusual, tab: Summary, when: no-books}
  outlook: {kind: outlook, tab: Summary, title: Outlook, when: books}
  highlights: {kind: highlights, tab: Summary, title: What drove trading, most: 4}
  lead-trend:
    {kind: trend, tab: Summary, metrics: [lead, gross_margin|profit_margin|orders|receipts, spend, suppliers], most: 2,
     when: no-books}
  watch: {kind: watch, tab: Summary, title: What to watch, most: 4}

  statement:
    kind: statement
    tab: Results
    title: Profit and loss
    about: a profit and loss statement
    metrics:
      [revenue, cogs, gross_profit, gross_margin, operating_expenses, operating_profit, operating_margin, profit,
       profit_margin]
    emphasis:
      {gross_profit: subtotal, operating_profit: subtotal, profit: total, gross_margin: memo, operating_margin: memo,
       profit_margin: memo}
  trading:
    kind: scorecard
    tab: Results
    title: Trading
    when: beyond-books
    least: 2
    metrics: [lead, cogs, gross_profit, gross_margin]
    emphasis: {gross_profit: subtotal, gross_margin: memo}
  scorecard:
    kind: scorecard
    tab: Results
    title: Key figures
    when: beyond-books
    metrics: [lead, receipts, spend, quantity, orders, customers, suppliers, discount_rate]
  overheads: {kind: breakdown, tab: Results, metrics: [operating_expenses], by: [account name, account, department],
    when: no-books}

  margin-bridge:
    {kind: bridge, tab: Drivers, about: a margin bridge, metrics: [gross_margin|profit_margin], against: [history],
     when: beyond-books}
  lead-bridge:
    {kind: bridge, tab: Drivers, title: a bridge from an earlier period, metrics: [lead], against: [history],
     when: beyond-books}
  plan-bridge:
    {kind: bridge, tab: Drivers, title: a bridge from the plan, metrics: [lead], against: [plan],
     when: beyond-books}

  breakdown:
    kind: breakdown
    tab: Breakdown
    about: a breakdown by category
    when: beyond-books
    metrics: [lead]
    by: &categories [category, product line, department, account, region, country, segment, channel, few, any]
    most: 2
  largest:
    {kind: breakdown, tab: Breakdown, metrics: [lead], by: &things [customers, products, suppliers], most: 2,
     when: beyond-books}
  movers:
    {kind: movers, tab: Movers, title: the biggest movers, metrics: [lead], by: *things, against: [history], most: 2,
     when: beyond-books}
  exceptions:
    {kind: exceptions, tab: Movers, metrics: [lead, gross_margin|profit_margin], by: *categories, most: 2,
     when: beyond-books}

  trends:
    kind: trend
    tab: Trends
    most: 4
    metrics:
      [lead, gross_margin|profit_margin, operating_expenses, operating_profit|profit, gross_profit, orders,
       average_order_value, quantity, suppliers, balance]

  departments: {kind: segments, tab: Departments, by: [department, entity], when: books}
  customers: {kind: parties, tab: Customers and suppliers, metrics: [revenue], by: [customer], when: books}
  suppliers: {kind: parties, tab: Customers and suppliers, metrics: [spend], by: [supplier], when: books}
  balance-sheet: {kind: balance_sheet, tab: Balance sheet, about: a balance sheet, when: books}
  cash-flow: {kind: cash_flow, tab: Cash, about: a cash flow statement, when: books}
  ratios:
    kind: scorecard
    tab: Ratios
    title: Ratios
    when: books
    year_to_date: false
    against: [prior_period, prior_year]
    metrics:
      [gross_margin, operating_margin, ebitda, ebitda_margin, working_capital, current_ratio, quick_ratio, dso, dpo,
       stock_days]
  subscriptions:
    kind: scorecard
    tab: Ratios
    title: Subscriptions
    year_to_date: false
    against: [prior_period, prior_year]
    metrics: [mrr, arr, new_mrr, expansion_mrr, contraction_mrr, churned_mrr, net_revenue_retention, churn_rate, subscribers]
  projection: {kind: projection, tab: Outlook, title: Outlook, when: books}
  checks: {kind: checks, tab: Checks}

  cash: {kind: trend, tab: Cash, about: cash, metrics: [cash]}
  ageing:
    kind: ageing
    tab: Ageing
    about: the ageing of open invoices
    metrics: [receivables, payables]
    by: [customers, suppliers]
    bands: [30, 60, 90]

  changes: {kind: changes, tab: Changes, title: Changes since the last issue}
