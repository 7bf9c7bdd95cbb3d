# What businesses measure. A column whose header is one of a concept's `words` or `headers` measures that concept.
# A concept is money, summed and neither good nor bad, unless it says otherwise.
concepts:
  revenue:
    label: Revenue
    polarity: up
    words: [revenue, sales, turnover, sales revenue, top line, takings, umsatz, ventas, omzet]
    headers: [rev, sale, line total, extended price, order value, order total, invoice total, invoiced, item total]
    tables: [sales, revenue, orders, order lines, order items, order details, invoices, invoice lines, invoice items, billings,
      rentals, bookings, reservations, ventas, ventes, verkäufe, pedidos, bestellungen, commandes]
  gross_revenue:
    label: Gross revenue
    polarity: up
    words: [gross revenue, gross sales]
  net_revenue:
    label: Net revenue
    polarity: up
    words: [net revenue, net sales, revenue after rebates, revenue net of rebates]
  cogs:
    label: COGS
    polarity: down
    words: [cogs, cost of goods sold, cost of goods, cost of sales, cost of revenue, direct costs]
    headers: [cos, total product cost, wareneinsatz]
    tables: [cogs, cost of sales, cost of goods sold]
  cost:
    label: Cost
    polarity: down
    words: [cost, costs, kosten]
    tables: [costs]
    per_unit: unit_cost
  gross_profit:
    label: Gross profit
    polarity: up
    words: [gross profit, gp]
  gross_margin:
    label: Gross margin
    unit: ratio
    aggregate: avg
    polarity: up
    words: [gross margin, gross profit margin, gm, margin]
    headers: [gp margin]
    as_amount: gross_profit
  profit:
    label: Profit
    polarity: up
    words: [profit, net profit, net income, earnings, bottom line, gewinn]
    headers: [net earnings, net result, profit after tax, profit for the year, profit for the period]
  profit_margin:
    label: Profit margin
    unit: ratio
    aggregate: avg
    polarity: up
    words: [profit margin, net profit margin, net margin, profit ratio, return on sales, margin]
  operating_expenses:
    label: Operating expenses
    polarity: down
    words: [operating expenses, opex, operating costs, overheads, expenses]
    tables: [opex, operating expenses, overheads]
  operating_profit:
    label: Operating profit
    polarity: up
    words: [operating profit, operating income, operating result, ebit]
  operating_margin:
    label: Operating margin
    unit: ratio
    aggregate: avg
    polarity: up
    words: [operating margin, ebit margin]
  ebitda: {label: EBITDA, polarity: up, words: [ebitda]}
  spend:
    label: Spend
    polarity: down
    words: [spend, spending, spent, expenditure, expenses, outgoings, purchases]
    headers: [money out, paid out, withdrawals, cash out, outflow, total charged, total owed]
    tables: [spend, spending, expenses, expenditure, purchases, purchase orders, bills, payments made, disbursements]
    beside: [vendor, supplier, payee, beneficiary, merchant, cost center, cost centre, kostenstelle]
    rows: [payments, transactions]
  net_spend: {label: Net spend, polarity: down, words: [net spend, net spending]}
  payments:
    label: Payments
    words: [payments, amount paid]
    headers: [paid]
    tables: [payments]
  receipts:
    label: Receipts
    polarity: up
    words: [receipts, collections, payments received, received, money in, money received]
    headers: [money in, paid in, cash in, inflow]
    tables: [receipts, collections, payments received]
  rebates:
    label: Rebates
    polarity: down
    words: [rebates]
    tables: [rebates]
  refunds:
    label: Refunds
    polarity: down
    words: [refunds]
    tables: [refunds, returns, credit notes]
  discount_rate:
    label: Discount
    unit: ratio
    aggregate: avg
    words: [discount, discount rate]
    headers: [disc, discount applied, applied discount, discount offered, line discount, item discount, promo discount]
    as_amount: discounts
  discounts:
    label: Discounts
    polarity: down
    words: [discounts given, discount amount, discount value]
    headers: [total discounts, descuento, rabatt, remise, korting]
  freight: {label: Freight, polarity: down, words: [freight, shipping cost, freight cost, delivery cost]}
  payroll:
    label: Payroll
    polarity: down
    words: [payroll, wages, staff costs, personnel costs]
    tables: [payroll]
  quantity:
    label: Quantity
    unit: count
    polarity: up
    words: [quantity, units, units sold, quantity sold, volume, qty, items sold, menge]
    headers: [order quantity, quantity ordered, order qty, sales quantity, product quantity, item quantity, qty sold,
      lineitem quantity, line quantity, cantidad, quantité, aantal]
  unit_price:
    label: Unit price
    aggregate: avg
    words: [unit price, price, price per unit, average price]
    headers: [price each, sale price, selling price, product price, item price, lineitem price, preis,
      revenue per unit, unit retail price, unit selling price, unit sale price, price per ticket,
      price per item, price per piece]
  unit_profit: {label: Profit per unit, aggregate: avg, polarity: up, words: [profit per unit, unit profit]}
  list_price: {label: List price, aggregate: avg, words: [list price, msrp, rrp, mrp]}
  unit_cost:
    label: Unit cost
    aggregate: avg
    polarity: down
    words: [unit cost, cost per unit, standard cost, cost price]
    headers: [cost each, buy price, unit cogs]
  average_price:
    label: Average selling price
    aggregate: avg
    polarity: up
    words: [average selling price, asp, revenue per unit, average price]
  average_order_value:
    label: Average order value
    aggregate: avg
    polarity: up
    words: [average order value, aov, revenue per order, average order size, average basket]
  cash:
    label: Cash
    aggregate: closing
    polarity: up
    words: [cash, cash balance, bank balance, cash position, cash at bank, cash on hand]
    tables: [cash, cash balances, bank balances, bank statement]
  receivables:
    label: Receivables
    aggregate: closing
    words: [receivables, accounts receivable, debtors, ar, outstanding invoices, amount outstanding]
    tables: [receivables, accounts receivable, open invoices, unpaid invoices, outstanding invoices, debtors, ar aging, ar ageing]
  payables:
    label: Payables
    aggregate: closing
    words: [payables, accounts payable, creditors, ap]
    tables: [payables, accounts payable, open bills, creditors, ap aging, ap ageing]
  inventory:
    label: Inventory
    aggregate: closing
    words: [inventory value, stock value]
    tables: [inventory, stock]
  headcount: {label: Headcount, unit: count, aggregate: closing, words: [headcount, fte]}
  orders:
    label: Orders
    unit: count
    polarity: up
    words: [orders, number of orders, order count]
    counts: [order, sales order, orden, pedido, bestellung, commande, bestelling]
  customers:
    label: Customers
    unit: count
    polarity: up
    words: [customers, clients, number of customers, customer count]
    counts: [customer, client, cust]
  invoices: {label: Invoices, unit: count, words: [invoices, number of invoices], counts: [invoice, inv]}
  products: {label: Products, unit: count, words: [products, number of products, skus], counts: [product, sku]}
  suppliers: {label: Suppliers, unit: count, words: [suppliers, vendors, number of suppliers], counts: [supplier, vendor]}

# [concept] is a column of the table or of one that it looks up, [rows] is the table, and {concept} is a metric.
recipes:
  - concept: revenue
    formula: "{net_revenue}"
    assumption: Revenue is taken to be {net_revenue}.
  - concept: revenue
    formula: sum([unit_price] * [quantity] * (1 - [discount_rate]))
    assumption: Revenue is taken to be [unit_price] × [quantity] × (1 − [discount_rate]).
  - concept: revenue
    formula: sum([unit_price] * [quantity] - [discounts])
    assumption: Revenue is taken to be [unit_price] × [quantity], less [discounts].
  - concept: revenue
    formula: sum([unit_price] * [quantity])
    assumption: Revenue is taken to be [unit_price] × [quantity].
    unless: [discount_rate, discounts]
  - concept: revenue
    formula: sum([list_price] * [quantity] * (1 - [discount_rate]))
    assumption: Revenue is taken to be [list_price] × [quantity] × (1 − [discount_rate]).
  - concept: revenue
    formula: "{gross_revenue} - {discounts}"
    assumption: Revenue is taken to be {gross_revenue} less {discounts}.
  - concept: revenue
    formula: "{gross_revenue}"
    assumption: Revenue is taken to be {gross_revenue}.
  - concept: revenue
    formula: sum([unit_price])
    assumption: Revenue is taken to be the sum of [unit_price], each row being one sale.
    tables: &lines [order details, order lines, order items, sales lines, sale items, invoice lines, invoice items, sales]
    unless: [quantity, discount_rate, discounts]
  - concept: revenue
    formula: sum([unit_price], [rows])
    assumption: Revenue is taken to be the sum of [unit_price], each row being one sale.
    tables: *lines
    unless: [quantity, discount_rate, discounts]
  - concept: spend
    formula: sum([unit_price] * [quantity] * (1 - [discount_rate]))
    assumption: Spend is taken to be [unit_price] × [quantity] × (1 − [discount_rate]).
  - concept: spend
    formula: sum([unit_price] * [quantity])
    assumption: Spend is taken to be [unit_price] × [quantity].
    unless: [discount_rate, discounts]
  - concept: spend
    formula: sum([unit_cost] * [quantity])
    assumption: Spend is taken to be [unit_cost] × [quantity].
    unless: [discount_rate, discounts]
  - concept: gross_revenue
    formula: sum([unit_price] * [quantity])
    assumption: Gross revenue is taken to be [unit_price] × [quantity], before any discount.
    needs: [discount_rate]
  - concept: discounts
    formula: sum([unit_price] * [quantity] * [discount_rate])
    assumption: Discounts are taken to be [unit_price] × [quantity] × [discount_rate].
  - concept: cogs
    formula: "{cost}"
    assumption: "{cost} is taken to be the cost of goods sold."
    needs: [revenue]
  - concept: cogs
    formula: sum([unit_cost] * [quantity])
    assumption: COGS is taken to be [unit_cost] × [quantity].
    needs: [revenue]
  - concept: cogs
    formula: "{revenue} - {gross_profit}"
    assumption: COGS is taken to be {revenue} less {gross_profit}.
  - concept: profit
    formula: sum([unit_profit] * [quantity])
    assumption: Profit is taken to be [unit_profit] × [quantity].
  - concept: net_revenue
    formula: "{revenue} - {rebates}"
    assumption: Net revenue is taken to be {revenue} less {rebates}.
    across: true
  - concept: net_spend
    formula: "{spend} - {refunds}"
    assumption: Net spend is {spend} less {refunds}.
  - concept: gross_profit
    formula: "{revenue} - {cogs}"
    assumption: Gross profit is {revenue} less {cogs}.
    across: true
  - concept: gross_margin
    formula: "{gross_profit} / {revenue}"
    assumption: Gross margin is {gross_profit} divided by {revenue}.
    across: true
  - concept: operating_profit
    formula: "{gross_profit} - {operating_expenses}"
    assumption: Operating profit is {gross_profit} less {operating_expenses}.
    across: true
  - concept: operating_margin
    formula: "{operating_profit} / {revenue}"
    assumption: Operating margin is {operating_profit} divided by {revenue}.
  - concept: profit_margin
    formula: "{profit} / {revenue}"
    assumption: Profit margin is {profit} divided by {revenue}.
  - concept: average_order_value
    formula: "{revenue} / distinct([orders])"
    assumption: Average order value is {revenue} divided by the number of distinct values of [orders].
  - concept: average_order_value
    formula: "{revenue} / {orders}"
    assumption: Average order value is {revenue} divided by {orders}.
  - concept: quantity
    formula: count([rows])
    assumption: There is no column of quantities, so each row is taken to be one unit.
    tables: [order details, order lines, order items]
    needs: [unit_price]
  - concept: average_price
    formula: "{revenue} / {quantity}"
    assumption: Average selling price is {revenue} divided by {quantity}.

# Members that say that a row came to nothing, or undoes another. An answer that counts such rows says so.
void: [void, voided, cancelled, canceled, deleted, cancellation, draft, fail, failed, declined, denied, rejected,
  refunded, returned, reversed]

scenarios:
  actual: [actual, actuals, act]
  budget: [budget, budgeted, plan, planned, bud]
  forecast: [forecast, forecasted, projected, projection, fcst]
  target: [target, quota, goal]

synonyms:
  - [customer, client]
  - [supplier, vendor]
  - [product, lineitem name, line item name, product title]
  - [employee, staff member, staff]
  - [salesperson, sales rep, sales agent, sales person, rep]
  - [department, dept]
  - [postal code, postcode, zip code, zip]
  - [phone, phone number, telephone]
  - [email, email address]
  - [cost centre, cost center]
  - [colour, color]
  - [organisation, organization]
  - [sub category, subcategory]
  - [quantity, qty]
  - [amount, amt]
  - [description, desc]
  - [first name, given name, forename, fname, f name]
  - [last name, family name, surname, lname, l name]
  - [sex, gender]
  - [time of day, time of sale, daypart, day part]
  - [latitude, lat]
  - [longitude, long, lon, lng]
  - [date of birth, birth date, birthday, dob]
  - [amount due, balance due, amount outstanding, outstanding, amount owed]
  - [headcount, employees, staff]

abbreviations: {
  acc: account, acct: account, addr: address, amt: amount, avg: average, bal: balance, ccy: currency, cd: code,
  cnt: count, cust: customer, dept: department, desc: description, dest: destination, dt: date, emp: employee,
  hrs: hours, mgr: manager, "no": number, nr: number, num: number, prod: product, qty: quantity, tot: total,
  tx: transaction, txn: transaction, yr: year, apt: apartment, appt: appointment,
  loc: location, mfr: manufacturer, mins: minutes, mth: month, org: organisation, perf: performance,
  pmt: payment, prev: previous, qtr: quarter, secs: seconds, stu: student, trx: transaction, vch: voucher, veh: vehicle, wk: week,
  yrs: years, rev: revenue, subs: subscriptions, apps: applications, tix: tickets, fb: facebook,
  amnt: amount, catagory: category, chng: change, crs: course, ct: count, trans: transaction, fname: first name, firstname: first name, lname: last name, lastname: last name,
}

currencies:
  USD: [usd]
  EUR: [eur, €]
  GBP: [gbp, £]
  JPY: [jpy]
  CHF: [chf]
  CAD: [cad]
  AUD: [aud]
  INR: [inr, ₹]
  CNY: [cny, rmb]
  SEK: [sek]
  NOK: [nok]
  DKK: [dkk]
  AED: [aed]
  BDT: [bdt]
  BRL: [brl]
  CZK: [czk]
  EGP: [egp]
  GHS: [ghs]
  HKD: [hkd]
  HUF: [huf]
  IDR: [idr]
  KES: [kes]
  KRW: [krw]
  KWD: [kwd]
  LKR: [lkr]
  MXN: [mxn]
  MYR: [myr]
  NGN: [ngn]
  NZD: [nzd]
  PKR: [pkr]
  PLN: [pln]
  QAR: [qar]
  SGD: [sgd]
  THB: [thb]
  TZS: [tzs]
  UGX: [ugx]
  VND: [vnd]
  ZAR: [zar]
  $: [$]

scales:
  1000: [in thousands, thousands of, (thousands), 000s, "'000", ’000, $000, £000, €000, (000), $k, £k, €k, keur, kusd, teur]
  1000000: [in millions, millions of, (millions), $m, £m, €m, $mm, meur, musd]
