# Words that say what kind of column, or table, a name stands for. Plurals match too.
headers:
  # The last word of a header.
  key: [id, identifier, key, code, "no", num, number, nr, ref, reference, sku, uuid, guid, pk, fk, cd, ean, upc, isbn]
  identifier: [id, "no", number]
  code: [code, cd]
  code_ending: [code, nummer, konto, stelle]
  id_ending: [nid, tid, eid, kid, gid, sid, hid, yid]  # no ordinary word's, as those of "paid" and "valid" are
  article: [sku, ean, upc, isbn]
  reference: [via, by, to]
  name: [name, title, label, username]
  description: [description, desc]
  ordinal: [year, yr, fy, month, quarter, qtr, week, weekday, day, hour, period, bin, bucket, band, tier, grade, rank,
            version, flag, indicator, status, type, class, category, group, segment, account, acct, centre, center,
            department, dept, store, branch, region, customer, product, vendor, supplier, employee, entity, company,
            fund, zone, floor, name, mcc, gender, priority, team, shift, route, district, ward, cluster, plant, site,
            warehouse, channel, campaign, machine, station, season, stage, section, division, semester]
  flag: [is, has, opt, active, enabled, applied, allowed, required]
  # Whole numbers that are codes: a first or a last word, and a whole header.
  coding: [gender, sex, yn]
  coded: [major, advisor, adviser, level]
  serial: [index, row, row id, row number, row num, line, line number, line no, seq, sequence, unnamed 0, order line,
    order line number, invoice line, invoice line number, line item number, sales document, billing document,
    purchasing document, accounting document]
  # Anywhere in a header.
  year: [year, yr, fy, jahr]
  span: [year, month, week, day, hour, minute, time]
  year_of: [founded, established, built, opened, released, creation, born, joined, season, elected, graduated, published,
            manufactured, since, start from]
  postal: [zip, zipcode, postcode, postal]
  contact: [phone, telephone, tel, mobile number, fax, email, e mail, address, addr, street, url, website, homepage,
            home page, link, path, extension, iban, ssn, epoch, epoch ms, timestamp, contact number, contact no]
  coordinate: [latitude, longitude, lat, lon, lng]
  prose: [note, comment, memo, remark, message, text, narrative, detail]
  secret: [password, passwd, pwd, passcode, passphrase, secret, token, api key, apikey, access key, private key,
           credential, salt, cvv, cvc, pin, card number, ssn, social security number]
  given_name: [first name, firstname, given name, personal name, forename, fname, f name]
  family_name: [last name, lastname, family name, surname, lname, l name]
  currency: [currency, ccy, currency code, curr, cur code]
  foreign: [original, foreign, fremdwährung, originalwährung]
  settled: [converted, settlement]
  fiscal_year: [fiscal year, financial year, fy, fiscal yr, fin year, fiscalyear, geschäftsjahr, wirtschaftsjahr, exercice,
                ejercicio, año fiscal, boekjaar]
  document_type: [type, voucher type, doc type]
  # Together, these mark a payment processor's list of charges.
  processor_fee: [fee, settlement amount]
  processor: [captured, amount refunded, statement descriptor, payment intent, card last4, card brand]
  # How a measure adds up, and what it is measured in.
  amount: [amount, amt, value, total, sum, net, betrag, bedrag, montant, importe]
  # What may follow such a word and leave it the row's amount: one of the first, and then any of the second.
  before_qualifier: [in, including, incl, inc, includes, excluding, excl, ex, exc, excludes, paid, spent]
  amount_qualifier: [vat, tax, gst, irrecoverable, recoverable, sterling, pounds, euros, dollars]
  shop: [lineitem, fulfillment status]
  average: [price, rate, rating, score, ratio, average, avg, mean, median, per, age, temperature, height, index,
            probability, yield, nps, unit cost, hourly, satisfaction, csat, productivity, efficiency, utilisation,
            utilization, occupancy, gpa, bmi, mpg, ranking, star, humidity, pressure, speed, psf, to income]
  # The last words of a ratio, if its values are all from 0 to 1.
  fraction: [ratio, proportion, fraction, probability, utilisation, utilization, occupancy, margin, share, completion,
             progress, interest rate, tax rate, vat rate, commission rate, growth rate, cap rate]
  mean: [average, avg, mean, median]
  percent: [percent, percentage, pct]
  closing: [balance, closing, ending, on hand, in stock, stock level, inventory, headcount, outstanding, mrr, arr, backlog,
            annual salary, ytd, year to date, cumulative, running total]
  # A whole header, less any qualifiers, that is a balance where the rows are of whole months, quarters or years.
  level: [asset, liability, equity, debt, loan, borrowing, deferred revenue, working capital, retained earnings, employee,
          staff, subscriber, member, customer, user, seat, stock, aum]
  movement: [new, net new, churned, lost, added, expansion, contraction, change, growth]
  qualifier: [active, current, fixed, paying, of]
  balance_sheet: [balance sheet, statement of financial position, bilanz]
  balance: [balance, closing balance, outstanding, open, due, unpaid]
  unitless: [rate, ratio, score, rating, day, index]
  # Words that a question may put before the name of a balance, and of a signed amount.
  at_close: [closing, ending, latest, current, final, last, most recent]
  # What one row of money out, or of money in, is called.
  spend_rows: [payment, withdrawal, charge, card spend, went]
  receipts_rows: [deposit, payment received, payments did we receive, payments have we received]
  # Other names for the columns that are added to a statement.
  money_in_names: [lodgements]
  balance_names: [saldo, endsaldo, kontostand, solde, eindsaldo]
  opening_balance_names: [beginning balance, starting balance, initial balance, previous balance, balance brought forward,
                          anfangssaldo, beginsaldo, saldo anterior, saldo inicial, solde initial]
  repayments_names: [payments, card payments, pay off, paid off, pay off the card, repaid, repay]
  payouts_names: [payouts to the bank, withdrawn to the bank, withdraw to the bank, paid out to the bank,
                  transferred to the bank, transfer to the bank]
  # Other names for a payment processor's fee, and for a length of time.
  fee_names: [fees, processing fees, transaction fees, payment fees, processor fees, paypal fees, stripe fees, square fees]
  hours_names: [hours, hours tracked, hours logged, hours worked, time, time tracked, time spent]
  refunds_rows: [refund, refunded, come back as refunds, came back as refunds, get back in refunds, get in refunds]
  netted: [net, net total, total net]
  opening: [opening, beginning]
  money: [amount, amt, price, cost, fee, tax, vat, salary, wage, pay, payment, revenue, sales, profit, income, expense,
          expenditure, spend, balance, charge, commission, premium, debit, credit, appropriation, mrr, arr, rent, bonus,
          valuation, installment, instalment, incentive, noi, capex, principal, deductible, fare, compensation, bal,
          money, tip, toll]
  # The last words of an amount of money.
  worth: [close value, deal value, contract value, item value, line value, market value, book value, opportunity value,
          invoice value, purchase value, lifetime value, conversion value, order value, deal size, benefit, allowance, deduction]
  outlay: [spend, spent]
  taxed: [net, gross]  # money as a whole header, unlike "net weight"
  count: [count, cnt, ct, number of, num, qty, quantity, units, headcount, no of]
  up: [revenue, sales, profit, income, margin, rating]
  down: [cost, expense, expenditure, spend, churn, defect, complaint, overdue]
  # In a table with a row for each line of a document: the documents, and whose an amount is.
  itemised: [order, invoice, receipt, bill]
  per_document: [shipping, freight, delivery, postage]
  line_of: [line item, order item, invoice item, sale item, order line, invoice line]
  per_line: [line, item, lineitem, unit]
  breakdown: [detail, product, position, split, posting]
  # Dates.
  main_date: [order, invoice, transaction, tx, txn, posting, posted, sale, payment, entry, booking, snapshot, purchase,
              issue, issued]
  plain_date: [date, dt, day, ds, time, datetime, timestamp, ts, period, month, week, quarter, year, at, "on", end,
               start, ending, of, as, datum]
  later_date: [ship, shipped, shipping, delivery, delivered, due, required, updated, modified, expiry, expiration, closed,
               close, completed, cancelled, termination, settlement, last, read, reopen, loaded, paid]
  settled_on: [settled, settlement, cleared]
  paid_off: [paid, settled]  # a whole status
  birth_date: [birth, birthdate, birthday, dob, born]
  # Table names.
  decoration: [dim, fact, fct, tbl, stg, raw, seed, master, lookup, list, data, table, export, dataset, sample, clean,
               cleaned, ref, sheet, tab, vw, all, mock, synthetic, dummy, anonymized, anonymised, analytics,
               header, hdr, linked, merged, enriched, processed]
  preposition: [of, with, in, to, for, by, "on", at, from]
  broken_down: [by, per]
  rhythm: [daily, weekly, monthly]
  countable: [order, invoice, transaction, payment, receipt, bill, sale, line, item, entry, snapshot, price, rate]
  # Headers that show a table to be of people, and then of which.
  personal: [age, gender, sex, marital, marital status, dob, date of birth, birth date]
  sign_of_patient: [diagnosis, medical condition, blood type, medication, admission, discharge, symptom]
  sign_of_employee: [salary, job title, hire, attrition, job role]
  sign_of_trip: [dropoff, drop off]
  sign_of_student: [gpa, course, exam, school, attendance]
  sign_of_customer: [balance, churn, purchase, premium, subscription, credit score]
  # What rows may be, wherever in a table's name the word stands: events, and things.
  occurrence: [accident, admission, application, appointment, booking, call, claim, complaint, deal, delivery, donation,
               flight, incident, loan, opportunity, reservation, ride, shipment, ticket, trip, visit, subscription,
               rental, membership]
  individual: [applicant, candidate, car, client, customer, donor, driver, employee, house, lead, listing, member,
               patient, policy, project, property, student, supplier, tenant, user, vehicle, vendor, worker]
  entry: [rating, review, vote, comment, checkin, evaluation, enrolment, enrollment]
  agent: [agent, rep, salesperson, representative, manager, professor, teacher, instructor, doctor, technician, engineer]
  document: [order, invoice, journal, entry, transaction, receipt, bill, sale, header, date, calendar]
  snapshot: [balance, snapshot, statement, daily, monthly, history, transaction, cash, bank, ledger, inventory, stock]
  cashbook: [transaction, bank, cashbook, cash book, checking]
  open_items: [open, unpaid, outstanding, aging, ageing]
  granted: [allocated, approved, assigned, allotted]  # said of a budget
  uncleaned: [raw, dirty, messy, original, uncleaned]
  cleaned: [clean, cleaned, cleansed]
  summary: [pivot, pvt, dashboard, analysis, kpi, overview, chart, rollup]
  either_way: [invoice, payment, order]  # could be ours or a supplier's
  price_list: [product, item, part, sku, article, catalog, catalogue, price]
  quotes: [price, rate]
  buying: [purchase order, purchasing, procurement, po]
  # A broker's list of trades has a column that names a security, or one that may do so beside values such as Buy.
  security: [symbol, ticker, isin, cusip, sedol, wkn]
  maybe_security: [security, instrument, fund, asset, share, stock]
  trade: [buy, bought, sell, kauf, achat, compra]
  not_sales: [purchase, purchasing, inventory, stock, holding, position, return, refund, quote, bom]
  rates: [rate, fx, exchange]
  rate_target: [to, target, quote, reporting]
  # Reports: the whole header of a column that names their lines or sections.
  report_line: [line, line item, item, section, account, account name, account type, type, category, class, description,
                particulars, metric, name, column 1]
  measure_name: [metric, kpi, measure, indicator]
  team: [sales, marketing, sales and marketing]
  total: [total, for]
  # Ledgers.
  ledger: [ledger, gl, journal, trial balance, tb]
  balances: [trial balance, tb]
  account: [account, acct, gl account, nominal, konto]
  account_type: [type, class, category, group, classification]
  signed: [amount, amt, value, net, balance, closing balance, movement, betrag, saldo]
  side: [d, c]
  debit: [debit, dr, soll]
  credit: [credit, cr, haben]
