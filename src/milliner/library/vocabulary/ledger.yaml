# The lines of the financial statements, in the order in which they are printed. An account goes to the line that its
# type or heading names, and its name may then narrow that to a line `within` it. With neither, its name decides, and
# the longest phrase wins. A phrase under several lines leaves the choice to the account's side and its neighbours.
ledger:
  revenue:
    label: Revenue
    statement: profit
    normal: credit
    types: [sales, turnover, operating revenue, contra revenue, trading income, net sales, net revenue, sales revenue,
            product sales, export sales, other sales, sales of product income, service fee income, sales returns,
            donations and legacies, voluntary income, umsatzerlöse]
    broad_types: [revenue, income, incoming resources, erträge]
    accounts: [revenue, sales, turnover, income, takings, billings, fees earned, fees received, fee income, sales returns,
               returns inwards, returns and allowances, sales discounts, sales allowances, discounts given,
               discounts allowed, customer discounts, customer rebates, customer refunds, refunds, discounts, consulting,
               consultancy, services, fees, subscriptions, memberships, licences, licenses, royalties, commission,
               contracts, retainers, projects, installation, wholesale, retail, donations, grants, legacies, gift aid,
               fees receivable, recharges, recovered, rebates, credit notes, admissions, ticket sales, tuition,
               room hire, venue hire, erträge, erlöse]
  cogs:
    label: Cost of sales
    statement: profit
    normal: debit
    types: [cogs, cos, cost of sales, cost of goods sold, cost of goods, cost of revenue, cost of services, direct costs,
            directcosts, direct expenses, purchases, purchase charges, wareneinsatz]
    accounts: [cogs, cos, cost of sales, cost of goods, cost of revenue, cost of services, cost of labour, cost of labor,
               direct costs, direct expenses, direct labour, direct labor, direct wages, direct materials,
               productive labour, purchases, purchased, raw materials purchased, materials purchased,
               purchase returns, returns outwards, purchase discounts,
               raw materials, materials, ingredients, goods for resale, opening stock, opening raw materials, closing stock, stock movement,
               stock adjustments, stock write off, inventory adjustments, inventory shrinkage, carriage inwards,
               carriage in, freight in, import duty, food costs, wareneinsatz,
               hosting, subcontractors, sub contractors, subcontract, subcontracted, contractors, freelancers,
               contract labour, contract labor, labour, labor, freight, carriage, haulage, shipping, delivery,
               distribution, packaging, merchant fees, card fees, payment processing, production, factory, workshop,
               production wages, factory wages, workshop wages, kitchen wages, warehouse wages, drivers wages, duty,
               consumables, parts, wastage, discounts received, discounts taken, royalties, plant hire, fulfilment,
               fulfillment, rebates, recharges, recovered]
    within: [operating_expenses]
  other_operating_income:
    label: Other operating income
    statement: profit
    normal: credit
    types: [other operating income]
    accounts: [other operating income]
  operating_expenses:
    label: Operating expenses
    statement: profit
    normal: debit
    types: [operating expense, opex, overhead, operating cost, administrative expenses, administrative costs,
            administration expenses, admin expenses, distribution costs, selling expenses, general and administrative,
            selling general and administrative, sga, sales and marketing, research and development, indirect expenses,
            indirect costs, other operating expenses, staff costs, establishment costs, depreciation,
            raising funds, support costs, governance costs]
    broad_types: [expense, cost, expenditure, resources expended, outgoings, aufwendungen]
    accounts: [expense, costs, charges, overheads, salaries, wages, payroll, staff, employee benefits, pensions,
               national insurance, employers ni, employer ni, nic, payroll taxes, remuneration, bonuses, overtime,
               recruitment, training, rent, rates, business rates, lease, premises, utilities, electricity, gas, water,
               heat, light, power, cleaning, repairs, maintenance, renewals, security, marketing, advertising, promotions,
               public relations, events, exhibitions, sponsorship, website, travel, travelling, subsistence, hotels,
               meals, entertainment, entertaining, motor expenses, motor running, mileage, fuel, insurance, depreciation,
               amortisation, amortization, impairment, legal, professional fees, accountancy, accounting, audit,
               bookkeeping, sales commission, sales and marketing, sales salaries, sales promotions, bank charges,
               bank fees, bank service charges, telephone, phone, internet, broadband, postage, courier, printing,
               stationery, office supplies, office costs, supplies, software, software subscriptions, it support,
               computer software, computer costs, dues, hire, rental, equipment hire, equipment rental, bad debts,
               sundry, sundries, miscellaneous, general, administration, admin, research, development, property taxes,
               employers n i, n i, gross wages, office wages, casual wages, management wages, other wages, other costs,
               running costs, support costs, governance, independent examination, trustees, fundraising, volunteers,
               it, computer, welfare, canteen, health and safety, parking, service charge, council tax, dilapidations,
               leasing, running, expensed, levy, sick pay, holiday pay, maternity pay, ssp, smp, life assurance, laundry,
               refreshments, gifts, samples, clothing, party, trade shows, conferences, small tools, use of home,
               indemnity, liability insurance, pest control, quality control, credit control, debt collection,
               cash collection, credit card charges, credit card fees, irrecoverable vat, share based payments,
               bad debt provision, room hire, venue hire, permits, uniforms, waste, refuse, carriage outwards, freight out, aufwendungen,
               consulting, consultancy, services, fees, subscriptions, memberships, licences, licenses, royalties,
               commission, donations, discounts allowed,
               hosting, subcontractors, sub contractors, subcontract, subcontracted, contractors, freelancers,
               contract labour, contract labor, labour, labor, freight, carriage, haulage, shipping, delivery,
               distribution, packaging, merchant fees, card fees, payment processing, production, factory, workshop,
               production wages, factory wages, workshop wages, kitchen wages, warehouse wages, drivers wages,
               consumables, plant hire, fulfilment, fulfillment, rent payable, recharges, recovered]
  other_income:
    label: Other income
    statement: profit
    normal: credit
    types: [other income, otherincome, othincome, non operating income, finance income, investment income,
            interest receivable, interest received, interest income, interest receivable and similar income,
            other income and expenses, other income expense, indirect income]
    accounts: [other income, other revenue, sundry income, miscellaneous income, interest income, interest received,
               interest earned, interest receivable, interest revenue, finance income, investment income,
               dividend income, dividends received, gain, profit on disposal, profit on sale, insurance claims,
               bank interest receivable, interest, bank interest, discounts received, grants]
    within: [revenue]
  other_expenses:
    label: Other expenses
    statement: profit
    normal: debit
    types: [other expense, othexpense, non operating expense, finance costs, finance charges, finance expense,
            interest expense, interest payable, interest payable and similar charges, exceptional items,
            other income and expenses, other income expense]
    accounts: [other expense, interest expense, interest paid, interest payable, interest charges, loan interest,
               mortgage interest, hire purchase interest, overdraft interest, finance costs, finance charges, loss on disposal, loss on sale,
               exchange loss, exchange gain or loss, currency gains, interest, bank interest]
    within: [operating_expenses]
  tax:
    label: Income tax
    statement: profit
    normal: debit
    types: [income tax, income tax expense, tax expense, taxation, tax, corporation tax, tax on profit]
    accounts: [income tax, income tax expense, tax expense, corporation tax, corporation tax charge,
               corporation tax expense, corporate tax, tax charge, deferred tax charge, tax on profit, taxation,
               provision for income taxes]
    within: [operating_expenses, other_expenses]
  cash:
    label: Cash
    statement: balance
    normal: debit
    types: [cash, bank, bank accounts, cash at bank, cash at bank and in hand, cash and cash equivalents, cash and bank,
            deposits and cash]
    accounts: [cash, bank, checking, chequing, savings, current account, deposit account, reserve account, money market,
               petty cash, paypal, undeposited funds, current a c, deposit a c, business account, notice account,
               day notice, call account, deposit fund, money manager, saver, till, float, operating account,
               barclays, lloyds, hsbc, natwest, santander, rbs, starling, monzo, revolut, handelsbanken, nationwide, tsb,
               building society, triodos, coutts, wells fargo]
    within: [other_assets]
  receivables:
    label: Receivables
    statement: balance
    normal: debit
    types: [receivable, accounts receivable, accounts receivable a r, acct rec, debtors, trade debtors, trade receivables]
    accounts: [receivable, accounts receivable, trade receivables, debtors, trade debtors, debtors control, sales ledger,
               sales ledger control, allowance for doubtful, allowance for bad debts, provision for doubtful,
               provision for bad debts, bad debt provision]
    within: [other_assets]
  inventory:
    label: Inventory
    statement: balance
    normal: debit
    types: [inventory, stock]
    accounts: [inventory, inventory asset, stock, work in progress, finished goods, raw materials, closing stock,
               raw materials stock, stock raw materials, stock of goods for resale]
    within: [other_assets]
  other_assets:
    label: Other assets
    statement: balance
    normal: debit
    types: [current asset, other current asset, oth curr asset, prepayment, prepaid expenses, deferred expense]
    broad_types: [asset]
    accounts: [other debtors, sundry debtors, other receivables, accrued revenue, accrued income, unbilled, deposits paid,
               rent deposit, security deposit, advances, staff loans, employee loans, season ticket loans,
               vat recoverable, vat receivable,
               tax receivable, interest receivable, due from, owed by, intercompany receivable, intercompany debtor,
               deferred tax asset, deferred costs, suspense, clearing, intercompany]
    marks: [prepaid, prepayments, receivable]
  fixed_assets:
    label: Fixed assets
    statement: balance
    normal: debit
    types: [fixed asset, fixed, non current asset, noncurrent asset, long term asset, other asset, oth asset,
            tangible assets, intangible assets, tangible fixed assets, property plant and equipment, investments,
            accumulated depreciation]
    accounts: [fixed assets, equipment, machinery, plant, furniture, fixtures, fittings, vehicles, vans, trucks, land,
               buildings, property, freehold, leasehold, improvements, computers, goodwill, patents, trademarks,
               intangible, investments, right of use, at cost, provision for depreciation, depreciation, amortisation,
               amortization]
    marks: [accumulated, accum, acc dep, acc depn, capitalised, capitalized]
    within: [other_assets]
  payables:
    label: Payables
    statement: balance
    normal: credit
    types: [payable, accounts payable, accounts payable a p, acct pay, trade creditors, trade payables]
    accounts: [accounts payable, trade payables, creditors, trade creditors, bought ledger, creditors control, purchase ledger, purchase ledger control]
    within: [other_liabilities]
  other_liabilities:
    label: Other liabilities
    statement: balance
    normal: credit
    types: [current liability, other current liability, oth curr liab, short term liability, credit card, cred card,
            deferred revenue, due within one year, within one year, less than one year, duties and taxes,
            payroll liabilities]
    broad_types: [liability, creditors]
    accounts: [sales tax, purchase tax, vat, gst, hst, paye, p a y e, paye and ni, paye ni, net wages, withholding,
               social security, other creditors, sundry creditors, other payables, credit card, visa, mastercard, amex,
               overdraft, line of credit, short term loan, directors loan, directors current account, current portion,
               customer deposits, in advance, gift cards, vouchers, due to, owed to, intercompany creditor, pension fund,
               less than 1 year, less than one year, within 1 year, within one year, corporation tax creditor, hmrc,
               national insurance, invoice discounting, barclaycard, goods received not invoiced, grni, dividends payable,
               corporation tax, income tax, interest payable, rent payable, suspense, clearing, intercompany]
    marks: [accrued, accruals, payable, liability, deferred, unearned, control, provision, owed, due, unpaid, paye]
  long_term_liabilities:
    label: Long-term liabilities
    statement: balance
    normal: credit
    types: [long term liability, long term liab, non current liability, noncurrent liability, termliab,
            after more than one year, after one year, more than one year, provisions for liabilities]
    accounts: [loan, bank loan, loan payable, notes payable, mortgage, mortgage payable, debentures, bonds payable,
               borrowings, long term, long term debt, hire purchase, finance lease, lease liability, deferred tax,
               hp creditor, hp liability, asset finance, deferred taxation, cbils,
               more than 1 year, more than one year, after 1 year, after one year]
    within: [other_liabilities]
  equity:
    label: Equity
    statement: balance
    normal: credit
    types: [equity, capital, capital and reserves, reserves, shareholders funds, shareholders equity, stockholders equity,
            owners equity, retained earnings, financed by, represented by, funds, funds of the charity]
    accounts: [equity, capital, share capital, shares, share premium, common stock, preferred stock, treasury stock,
               capital stock, retained earnings, retained profit, accumulated deficit, accumulated profit, reserves,
               profit and loss, p l account, current year earnings, income summary, net income, profit for the year,
               dividends, drawings, draws, distributions to owners, funds introduced, owner contributions,
               owners investment, unrestricted funds, restricted funds, designated funds, general funds, endowment funds,
               accumulated fund, funds brought forward, surplus for the year, p l reserve]

books:
  # Words in an account's name or type that say what it is, whichever line it is on.
  tags:
    depreciation: [depreciation, depn, amortisation, amortization]
    interest: [interest, finance costs, finance charges]
    income_tax: [income tax, corporation tax, corporate tax, tax on profit, taxation]
    payroll: [salaries, wages, payroll, staff costs, personnel, national insurance, employers ni, employer ni, n i, nic,
              pensions, remuneration, employee benefits, bonuses, overtime]
    wages: [wages]
    salaries: [salaries]
    debt: [loan, overdraft, line of credit, mortgage, debentures, notes payable, bonds payable, borrowings, debt,
           hire purchase, finance lease, lease liability]
    retained_earnings: [retained earnings, retained profit, accumulated deficit, accumulated profit, profit and loss,
                        p l account, p l reserve, unrestricted funds, general funds, accumulated fund, general reserve,
                        revenue reserve, reserves brought forward, reserves b f]
    current_earnings: [net income, net profit, current year earnings, current earnings, profit for the year,
                       profit for the period, current year profit, profit loss for the year, surplus for the year,
                       surplus deficit for the year, profit year to date, profit ytd, current year surplus]
    dividends: [dividends paid, dividends declared, interim dividends, final dividends, ordinary dividends]
    sales_tax: [vat, sales tax, purchase tax, gst]
    contra: [discounts, returns, refunds, rebates, allowance, accumulated, accum, provision, closing stock, movement,
             adjustments, gain, loss, recharged]
    intercompany: [intercompany, inter company, interco, intra group, intragroup, group undertakings, group companies,
                   from subsidiary, to subsidiary, by subsidiary, from parent, to parent, i c]

  # Whole headers, the likeliest first.
  columns:
    account_code: [account code, account number, account no, account id, acct no, acct number, acct code, acct id,
                   account num, nominal code, nominal ref, n c, n l code, nominal no, nominal number,
                   gl code, g l code, gl account no, g l account no, gl account number, gl account code, gl no,
                   ledger code, a c code, a c no, nominal account code, nominal account number, main account,
                   nominal, nominal account, nominal a c, nominal ac, kontonummer]
    account: [account, account name, acct name, account description, account title, account full name, gl account,
              g l account, gl account name, g l account name, nominal name, nominal account name, nominal description,
              ledger account, ledger name, distribution account, n c name, a c name, gl name, gl description,
              nominal, nominal account, nominal a c, acct, konto, kontobezeichnung]
    debit_account: [debit account, dr account, account debited, debit code, dr code, debit nominal, dr nominal]
    credit_account: [credit account, cr account, account credited, credit code, cr code, credit nominal, cr nominal]
    lowest_code: [low, from, from code, code from, range from, start, first code]
    highest_code: [high, to, to code, code to, range to, end, last code]
    bare_code: [code, "no", number, account ref]
    bare_name: [name, full name, description, title]
    line: [line, line item, financial row, item, particulars, category, description, name, column 1]
    account_type: [account type, acct type, account class, account category, account group, account classification,
                   nominal type, nominal category, root type, account subcategory, account subtype, detail type]
    bare_type: [type, class, category, group, classification, subcategory, statement line, report line, fs line]
    heading: [section, subsection, heading, parent, parent account, subaccount of]
    date: [posting date, gl date, accounting date, date, transaction date, journal date, entry date, effective date,
           txn date, trans date, tran date, posted, posted at, posted on, period end, period ending, month end, as at,
           as of, as at date, as of date, balance date, period, month, accounting period, posting period, period start,
           document date, doc date, year, datum, buchungsdatum]
    accounting_period: [period, fiscal period, financial period, period no, period number, accounting period,
                        posting period, yr per, year period, per, month, month no]
    financial_year: [financial year, fiscal year, fy, year, fin year, yr]
    period_number: [period, month, year, fiscal year, financial year, fy, fiscal period, period no, period number,
                    accounting period, posting period, per, month no, quarter, week]
    running_balance: [running balance, balance, cumulative balance, saldo]
    side: [dr cr, debit credit, d c, dc, side, type, entry type, tp, posting type, sign]
    entity: [entity, company, subsidiary, legal entity, company name, entity name, company code, organisation,
             organization]
    department: [department, dept, department name, cost centre, cost center, department code, cost centre name,
                 cost center name, dept name, dept code, class, division, team]
    party: [name, contact, contact name, party, party name, payee, counterparty, customer supplier, customer vendor,
            supplier customer, vendor customer, customer or supplier, customer supplier name, trading partner,
            source name, customer, customer name, supplier, supplier name, vendor, vendor name, source no, account name,
            account]
    party_code: [customer no, vendor no, supplier no, customer code, supplier code, vendor code, a c, account ref,
                 "no", code]
    party_name: [customer name, vendor name, supplier name, name]
    department_code: [department code, dept code, cost centre code, code, reference, ref, number, "no"]
    department_name: [department name, cost centre name, name, description]
    customer: [customer, customer name, client, client name, debtor, customer id, customer no, customer code]
    supplier: [supplier, supplier name, vendor, vendor name, creditor, supplier id, vendor id, vendor no, supplier code]
    type: [transaction type, type, source, document type, voucher type, journal type, entry type, source code, tran type]
    document: [document number, document no, doc no, document, journal number, journal no, je no, journal id, journal, num,
               voucher no, voucher, invoice number, invoice no, invoice, invoice id, invoice reference, bill number,
               bill no, bill, journal ref, doc ref, document ref, tran no, reference, ref, transaction id, transaction no, trans no, entry id, entry no, "no", number]
    memo: [memo, memo description, description, details, narrative, narration, line description, line memo, particulars, remarks,
           comment, notes, text, section]
    counter_account: [split, related account, contra account, bal account no, against]
    currency: [currency, currency code, ccy, functional currency]
    scenario: [scenario, version, budget name, ledger type]
    due_date: [due date, due, date due, due on, payment due]
    amount_paid: [amount paid, paid, paid amount]
    paid_date: [paid date, date paid, paid on, payment date, date of payment, settled date, settlement date, cleared date]
    item_date: [invoice date, bill date, date, document date, transaction date, posting date, issue date]
    as_at: [as at, as of, as at date, as of date, report date, snapshot date, ageing date, aging date]
    outstanding: [open balance, outstanding, amount outstanding, outstanding amount, outstanding balance, balance due,
                  amount due, due amount, remaining amount, remaining amt, open amount, amount remaining, unpaid,
                  amount owed, amount owing, o s amount, balance]
    from_currency: [from currency, from, source currency, foreign currency]
    to_currency: [to currency, to, reporting currency, target currency]
    average_rate: [average rate, avg rate, average, period average, p l rate]
    closing_rate: [closing rate, closing, period end rate, month end rate, spot rate, current rate, balance sheet rate]

  # Words anywhere in the header of a column of amounts.
  amounts:
    debit: [debit, dr, soll]
    credit: [credit, cr, haben]
    year_to_date: [year to date, ytd, y t d, cumulative]
    opening: [opening, beginning, starting, brought forward, b f, bf, b fwd, bfwd]
    closing: [closing, ending, carried forward, c f, c fwd, cfwd, balance at date, balance, saldo]
    month: [this month, current month, month, mtd]
    period: [this period, current period, period, movement, net change, net movement, activity]
    prior_year: [prior year, previous year, last year, py, ly]
    prior_period: [prior month, previous month, last month, prior period, previous period, pp]
    derived: [variance, var, difference, diff, change, pct, percent, ratio, over budget, remaining, growth, average, vs]
    whole: [total, group, consolidated, combined, all]
    whole_year: [full year, annual]
    foreign: [foreign, fx, fcy, source currency, transaction currency, original, entered, additional currency]
    tax: [vat, tax, gst, gross]
    plain: [amount, amt, value, net, betrag, actual, this year, current year, base, base currency, lcy, home, in, "000", k]

  # Words in a report's titles, or else in the name of its file, sheet or table.
  reports:
    trial_balance: [trial balance, tb, nominal balances, account balances, saldenliste]
    ledger: [ledger, gl, g l, journal, account transactions, nominal activity, nominal, audit trail, postings,
             transaction detail, transactions by account]
    journals: [journal]
    profit_and_loss: [profit and loss, profit loss, p l, p and l, pnl, pl, income statement, statement of operations,
                      income and expenditure, statement of comprehensive income, statement of activities,
                      statement of financial activities, sofa]
    balance_sheet: [balance sheet, statement of financial position, bilanz]
    cash_flow: [cash flow, cashflow, cash summary, cash book, cashbook]
    receivables: [receivable, ar, a r, debtors, sales ledger, open invoices, unpaid invoices, outstanding invoices,
                  customer ledger, customer balance]
    payables: [payable, ap, a p, creditors, purchase ledger, open bills, unpaid bills, outstanding bills, vendor ledger,
               vendor balance, supplier balance]
    open_items: [aged, ageing, aging, open, unpaid, outstanding]
    accounts: [accounts, coa]
    by_entity: [by entity, by company, by subsidiary, consolidated, consolidating, consolidation, group]

  # Printed results, less a closing remark in brackets.
  results:
    gross_profit: [gross profit, gross margin, gross loss, gross profit loss]
    operating_profit: [operating profit, operating loss, operating income, net operating income, operating result, ebit,
                       net ordinary income, operating profit loss, income from operations, pbit, operating surplus,
                       operating surplus deficit, profit before interest and tax, net operating profit]
    profit_before_tax: [profit before tax, profit before taxation, loss before tax, loss before taxation,
                        income before tax, income before income taxes, earnings before tax, net profit before tax,
                        profit loss before tax, profit loss before taxation,
                        profit on ordinary activities before taxation, pbt, ebt, pre tax profit, profit pre tax,
                        net profit before taxation, net profit loss before tax, surplus before tax]
    profit: [net income, net profit, net loss, profit, net earnings, net result, net profit loss, profit after tax,
             profit after taxation, net profit after tax, profit for the year, profit for the period, loss for the year,
             profit for the financial year, profit loss for the year, profit loss after tax, surplus, net surplus, pat,
             npat, profit loss, profit loss after taxation, profit loss for the period, net profit loss after tax,
             net profit for the year, net profit for the period, profit for the month, surplus deficit, net surplus deficit,
             surplus for the year, surplus deficit for the year, surplus deficit for the period, net income expenditure,
             net incoming resources, profit on ordinary activities after taxation]
    retained_profit: [retained profit, retained profit this period, retained profit for the year,
                      retained profit for the period, retained profit loss, net movement in funds]

  words:
    # Values of a column that gives each amount's side. The two-letter ones are types in an audit trail.
    debit_side: [debit, dr, d, soll, jd, pi, bp, cp, vp, sc, sr, sa]
    credit_side: [credit, cr, c, haben, jc, si, br, vr, pc, pp, pa]
    # Words in the name of a table that says what codes stand for.
    party_list: [customer, supplier, vendor, debtors, creditors]
    department_list: [department, cost centre, cost center]
    opening_entry: [opening balance, beginning balance, brought forward, b f, b fwd, o bal, conversion balance,
                    opening entry, opening journal]
    closing_entry: [closing, year end, close income statement, clsincome, close year, year close]
    company: [ltd, limited, inc, llc, llp, plc, gmbh, corp, corporation, co, company, bv, sa, sarl, ag, pty, holdings]
    # Last words of an account's name whose meaning depends on the words before them.
    any_cost: [expenses, charges, costs, wages]
    direct_or_not: [costs, wages]
    receivable: [receivable]
    payable: [payable]
    debtor: [debtor, receivable]
    creditor: [creditor]
    # Lines above a retained profit that are no costs.
    distribution: [dividends, dividends paid, less dividends, dividends declared, drawings]
    # Words in the header of a column that may give each account's type, and types that only name a statement.
    kind_header: [type, class, category, group, grouping, classification, subcategory, statement, report line, fs line,
                  reporting line, mapping, bs, pl, p l, income balance]
    of_the_entry: [posting, document, source, transaction, journal, entry, tax, vat, bal]
    of_profit: [pl, p l, pnl, profit and loss, income statement, i e, income and expenditure]
    of_balances: [bs, b s, balance sheet]
    # Words in the header of a rate between two currencies that it names.
    average_rate: [average, avg]
    closing_rate: [closing, period end, month end, spot]
    # Marks that add nothing to a name that is already that of an asset or a liability.
    weak_mark: [control, provision, due, owed]
    # Headings that only gather other headings.
    wrapper: [liabilities and equity, equity and liabilities, liabilities equity, liabilities and shareholders equity,
              liabilities and stockholders equity, ordinary income expense, income statement, balance sheet,
              profit and loss, posting]
    # The account types of rows in a chart that nothing is posted to.
    not_posted: [heading, total, begin total, end total]
    # Lines of a report that are not money.
    standard_result: [ebitda, net other income, net assets, net current assets]
    not_money: [headcount, fte, employees, number of, subscribers, customers, users, units, orders, visits, churn, nps]
    team: [sales, marketing, sales and marketing]
    not_due: [current, not due, not yet due, future, due later]
    overdue: [older, over, and over, overdue, past due, days, month, period, plus]
    unspecified: [not specified, unassigned, unclassified, none]

  # What the rows of the books' own tables are called, and other names for them and for their columns.
  tables:
    ledger: [ledger rows, ledger, general ledger, postings, journal entries]
    balances: [balance sheet rows]
    cashbook: [cashbook rows]
    open_invoices: [open invoices, unpaid invoices, outstanding invoices]
    open_bills: [open bills, unpaid bills, outstanding bills]
  fields:
    account: [account name, nominal, nominal account, gl account, category]
    account_code: [account number, nominal code]
    party: [contact, payee, counterparty, customer, supplier, vendor]
    entity: [company, subsidiary]
    department: [cost centre, cost center]
    memo: [description, narrative]
    ageing: [aging, age, age bucket, ageing bucket, aging bucket]
