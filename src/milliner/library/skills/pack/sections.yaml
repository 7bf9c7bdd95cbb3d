title: Management pack
lead: [revenue, net_revenue, spend, receipts, payments, cost, payroll, operating_expenses]
fillers:
  [please, can you, could you, build, make, create, prepare, produce, generate, draft, write, give, show, send, run,
   put together, i need, i want, i would like, we need, me, us, this month's, this month, the latest, latest, monthly,
   our, the, a, an, for, of, with]
issued: true
headings:
  Summary: [overview, executive summary, highlights, headlines, introduction, general, commentary, page one]
  Results: [profit and loss, P&L, income statement, trading, profit]
  Drivers: [bridge, variances, variance analysis]
  Cash: [cash flow, cash flow statement, liquidity]
  Changes: [changes since the last issue, restatements]
materiality: {growth: 0.05, points: 0.01, share: 0.02}

audience: board
audiences:
  board:
    label: the board
    words: [board, directors, trustees, investors]
    depth: 6
    sections:
      [kpis, highlights, watch, lead-trend, statement, trading, scorecard, margin-bridge, lead-bridge, breakdown, movers,
       exceptions, trends, cash, ageing, changes]
  leadership:
    label: the leadership team
    words: [leadership team, leadership, executive team, executives, management team, exec team]
    depth: 8
    sections:
      [kpis, highlights, watch, lead-trend, statement, trading, scorecard, overheads, margin-bridge, lead-bridge, plan-bridge,
       breakdown, largest, movers, exceptions, trends, cash, ageing, changes]
  department:
    label: a department
    words: [department heads, department, sales team, finance team, managers]
    depth: 12
    sections:
      [kpis, highlights, watch, lead-trend, breakdown, largest, movers, exceptions, lead-bridge, plan-bridge,
       margin-bridge, trends, statement, trading, scorecard, overheads, ageing, changes]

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
  highlights: {kind: highlights, tab: Summary, title: What drove the result, most: 4}
  lead-trend:
    {kind: trend, tab: Summary, metrics: [lead, gross_margin|profit_margin|orders|receipts, spend, suppliers], most: 2}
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
    least: 2
    metrics: [lead, cogs, gross_profit, gross_margin]
    emphasis: {gross_profit: subtotal, gross_margin: memo}
  scorecard:
    kind: scorecard
    tab: Results
    title: Key figures
    metrics: [lead, receipts, spend, quantity, orders, customers, suppliers, discount_rate]
  overheads: {kind: breakdown, tab: Results, metrics: [operating_expenses], by: [account name, account, department]}

  margin-bridge: {kind: bridge, tab: Drivers, about: a margin bridge, metrics: [gross_margin|profit_margin], against: [history]}
  lead-bridge: {kind: bridge, tab: Drivers, title: a bridge from an earlier period, metrics: [lead], against: [history]}
  plan-bridge: {kind: bridge, tab: Drivers, title: a bridge from the plan, metrics: [lead], against: [plan]}

  breakdown:
    kind: breakdown
    tab: Breakdown
    about: a breakdown by category
    metrics: [lead]
    by: &categories [category, product line, department, account, region, country, segment, channel, few, any]
    most: 2
  largest: {kind: breakdown, tab: Breakdown, metrics: [lead], by: &things [customers, products, suppliers], most: 2}
  movers: {kind: movers, tab: Movers, title: the biggest movers, metrics: [lead], by: *things, against: [history], most: 2}
  exceptions: {kind: exceptions, tab: Movers, metrics: [lead, gross_margin|profit_margin], by: *categories, most: 2}

  trends:
    kind: trend
    tab: Trends
    most: 4
    metrics:
      [gross_margin|profit_margin, gross_profit, operating_expenses, operating_profit|profit, orders,
       average_order_value, quantity, suppliers, balance]

  cash: {kind: trend, tab: Cash, about: cash, metrics: [cash]}
  ageing:
    kind: ageing
    tab: Cash
    about: the ageing of open invoices
    metrics: [receivables, payables]
    by: [customers, suppliers]
    bands: [30, 60, 90]

  changes: {kind: changes, tab: Changes, title: Changes since the last issue}
