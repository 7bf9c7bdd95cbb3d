# The kinds of decision about data: what each is about, and the values that it may have. With no `values`, any will do.
dates:
  subject: a table's column, as sales.Date
  values:
    day-first: The day comes first
    month-first: The month comes first
decimal:
  subject: a table's column, as sales.Units
  values:
    point: The decimal mark is a point
    comma: The decimal mark is a comma
encoding:
  subject: a file's name
file:
  subject: a file's name
  values:
    adds: All of its rows are new
    overlaps: It adds rows, and those that repeat count once
    replaces: It replaces the earlier rows
    entity: It is of another entity
    separate: It is a table of its own
    ignore: Leave it out
figures:
  subject: a table's name
  values:
    period: Each file covers its own period
    cumulative: Each file covers the year so far
    snapshot: Each file shows how things stood on its date
duplicates:
  subject: a table's name
  values:
    once: Count repeated rows once
    all: Count every row
direction:
  subject: a table's column, as bank.Amount
  values:
    negative: Negative amounts are money out
    positive: Positive amounts are money out
side:
  subject: a value in a table's column, as bank.Type.Transfer
  values:
    out: Those rows are money out
    in: Those rows are money in
    neither: Those rows moved no money
order:
  subject: a table's name
  values:
    oldest-first: The rows of one day run from the oldest
    newest-first: The rows of one day run from the newest
quiet:
  subject: the name of a table of balances
  values:
    unchanged: An account keeps its last balance until it has another
    closed: An account with no balance on a date had none
void:
  subject: a table's name
  values:
    leave-out: Cancelled, void, failed and pending rows are not money
    count: Count cancelled, void, failed and pending rows too
transfers:
  subject: a table's name
  values:
    leave-out: Transfers between own accounts are neither spend nor receipts
    count: Count transfers between own accounts too
unread:
  subject: a table's column, as sales.Amount
  values:
    accept: Give figures although some of its cells could not be read
fractions:
  subject: a table's column, as survey.Share
  values:
    percentages: They are percentages, so 0.15 is 15%
    numbers: They are plain numbers
undated:
  subject: a table's name
  values:
    leave-out: They are totals or balances
    count: They are transactions
together:
  subject: the name of a bank's, a card's or a processor's list of transactions
  values:
    "yes": Add it to the other accounts
    "no": Keep it apart from them
column:
  subject: a table's column, as sales.Turnover; the value is the column that it is the same as
times:
  subject: all
  values:
    local: Times with an offset stay on the day that they were written with
    zone: Times with an offset are moved to the calendar's time zone
meaning:
  subject: a table's column, as sales.Value
account:
  subject: an account's name or code
  values:
    revenue: Revenue
    cogs: Cost of sales
    other_operating_income: Other operating income
    operating_expenses: Operating expenses
    other_income: Other income
    other_expenses: Other expenses
    tax: Income tax
    cash: Cash
    receivables: Receivables
    inventory: Inventory
    other_assets: Other assets
    fixed_assets: Fixed assets
    payables: Payables
    other_liabilities: Other liabilities
    long_term_liabilities: Long-term liabilities
    equity: Equity
year:
  subject: books
  values: {
    january: January, february: February, march: March, april: April, may: May, june: June, july: July, august: August,
    september: September, october: October, november: November, december: December,
  }
