# How everyday words reach the names in a catalog.
language:
  words:
    # These only say that a thing is in the data.
    idle: [on the menu, on our menu, on the list, on our list, in the catalogue, in our catalogue, in the catalog,
      in our catalog, in the fleet, in our fleet, in the portfolio, in our portfolio]
  # Words in the names and values of the data that say what kind of thing they are.
  names:
    # What a name may have or lack: "Customer Name" answers to "customer".
    endings: [name, description, title, code, address, date, score, amount, value, total, count, text, label, details]
    # Columns that any table may have, so that alone they say nothing of whose they are.
    generic: [name, first name, last name, full name, id, title, description, code, detail]
    identifiers: [id, identifier, number, key, ref, reference]
    # A name may lack one of these as its last word, and no other: "overtime" is the overtime pay.
    light: [pay, cost, charge, fee, expense, spend, price, location, service, source, survey, rating, duration, time,
      consumption, usage, used, premium]
    numbered: [phone, telephone, mobile, fax]
    # A figure with one of these in its name is not the plain figure, so a question that leaves it out is asked about.
    restrictive: [expected, remaining, previous, prior, defective, rejected, returned, max, maximum, min, minimum, target,
      targeted, cumulative, lifetime, estimated, projected, variance, overdue, reserved, limit, threshold, overtime, lost]
    # A header with only these, and the name of its table, is of each row's own amount.
    amounts: [amount, value, valuation, total, sum, size, line, item]
    worth: [amount, value]
    # Rows that are sums of money, so that their plural may mean their total.
    sums: [donation, gift, contribution, grant, pledge, fine, fee, tip, commission, premium, expense, refund, payout, payment,
      repayment, claim, deposit, withdrawal, bonus, disbursement, reimbursement]
    # Sums of money of which a share may as well be by number.
    countable: [payment, repayment, invoice, bill, order, po, claim, transaction, loan]
    # What a business would rather have less of.
    ills: [cancel, churn, attrition, late, delay, overdue, default, fraud, return, refund, defect, fail, dispute, breach, reject,
      lost, complaint, error, absence, wait, idle, downtime, abandon, abandonment, escalation, time, minutes, hours, days, duration,
      damage, scrap, waste, loss, incident, accident, violate, missed, cost, overrun, rework, stoppage]
    statuses: [status, stage, state, outcome, result, disposition]
    # Columns whose values may be codes, however few of them there are.
    coded: [state, province, country, nationality, sex, gender, size, currency]
    lengths: [duration, length, time, resolution, rental, stay, tenure, term]
    spans: [day, hour, minute, second, time]
    pieces: [items, units, quantity, count]
    weights: [weight, kg, ton, tonne, km, mile, distance, hectare, ha, acre, sqm, sqft, liter]
    types: [type, kind, category, class]
    kinds: [type, kind, category, group, class, level, status, length, term, plan, option, method, mode, band, bracket]
    units: [kg, g, lb, cm, mm, km, mile, meter, metre, feet, ft, day, month, year, hour, minute, second, millisecond, pct, percent, usd, eur,
      gbp, dollar, euro, thousand, million, billion, aed, aud, cad, chf, inr, sqm, sqft, kilogram, kwh, liter, sec, ton, tonne,
      hectare, acre, ha, rm, rs, ksh, rp, myr, zar, ngn, kes]
    padding: [is, has, "y", "n", "/", "yes", dataset, at, "on", in, data, row, table, tbl, dim, fact, export, list, average, sb, ref, yn, flag,
      fct, dm, stg]
    ayes: ["yes", "y", "true", t]
    noes: ["no", "n", "false", f, none]
    plurals: [people, ppl, staff, children, men, women, salespeople, personnel]
    # Nouns that only look like participles.
    gerunds: [booking, building, listing, meeting, parking, rating, training, ranking, saving, checking, marketing]
    participles: [lent, bought, sold, paid, sent, won, lost, spent, made, held, built, written, taken, left, born, begun, due, quit]
    # A count of days or the like with one of these in its name says, when above zero, that the row is so.
    states: [late, overdue, delayed]
    events: [order, invoice, transaction, payment, sale, purchase, bill, deal, opportunity, ticket, claim, shipment, booking,
      visit, session, receipt, expense, refund, call, trip, job, review, subscription, lead, incident, reservation, donation, appointment, ride,
      delivery, admission, complaint, application, po]
    # Numbers that describe a thing, and do not add up.
    traits: [age, tenure, rating, score, height, weight, length, duration, year, rank, level, price, rate, probability,
      time, days, speed, size, grade, gpa, percent, percentage, stars, velocity, altitude, temperature, humidity, index]
    # Figures that the data's usual one may be, under another name.
    turnover: [revenue, sales, turnover, takings, spend, spending, expenditure, payments, receipts, orders, customers, units,
      earnings, income, collections, cash, price, headcount, cost, expenses, volume, quantity, outgoings,
      products, clients, suppliers]
    usual: [revenue]
    outlays: [spend, operating_expenses, cost, payments, payroll]
    payments: [payments, spend, operating_expenses, cost, payroll]
    purchases: [purchase, bill, expense]
    wares: [product, item]
    goods: [product, item, category, sku, model, material, book, article, drink, dish]
    buyers: [customer, client, buyer, shopper, guest, member, user, subscriber, patient, tenant, passenger, student]
    sellers: [supplier, vendor, payee]
    people: [customer, user, member, patient, donor, student, tenant, guest, driver, agent, client, supplier, vendor, payee, employee, salesperson, sales_rep, rep, responsible, owner,
      manager, engineer, technician, assignee, doctor, teacher, physician, nurse, buyer, subscriber, passenger, name]
    staff: [salesperson, sales_person, sales_rep, rep, seller, agent, employee, staff, consultant,
      engineer, technician, tech, assignee, assigned_to, cashier, driver, doctor, teacher, trainer, manager, owner, responsible,
      lecturer, instructor, professor, tutor]
    persons: [person, staff, worker]
    payers: [donor, donation, gift, pledge]
    origins: [origin, source, departure, pickup, sender]
    destinations: [destination, dest, arrival, dropoff, recipient]
    surnames: [surname, last, family]
    managers: [manager, owner, responsible]
    # What staff do, and what customers do.
    works: [sell, close, handle, resolve, claim, earn, work, log, drive, teach, serve]
    gains: [bring, brought, earn]
    # What a business would rather have more of.
    merits: [rating, score, satisfaction, efficiency, productivity, margin, conversion, convert, win, won, success, complete, resolve,
      renew, retention, approve, paid, compliance, compliant, yield, performance, quality, star, attendance, utilization, occupancy, rank, answered]
    receives: [receive, collect, came, come]
    manages: [manage, run, lead]
    buys: [buy, spend, order, pay, owe, purchase, return, donate, give, place, book]
    places: [city, location, address, country, state, region, headquarter, hometown]
    ourselves: [we, weve, wed, i, ive, company]
    # Words that ask for money, whatever else is counted.
    moneys: [value, worth, money, dollars, dollar value, dollar amount, how much money, "$", "£", "€"]
    # Words by which a question asks for money.
    monetary: [amount, value, worth, money, dollars, price, cost, fee, fare, tax, salary, wage, pay, revenue, sales, sell, profit,
      income, earn, earnings, takings, turnover, expense, spend, bill, charge, collect, cash, commission, premium, rent, bonus,
      balance, owe]
    rates: [rate]
    # Rows whose plural, alone, more often means their value than their number.
    valued: [sale, payable, receivable, billing]
    stocks: [stock, inventory]
    # The whole values that say which way stock moved, and the words by which a question says it.
    inward: [in, inbound, incoming, inward, stock in, receipt, received, restock, purchase, replenishment]
    outward: [out, outbound, outgoing, outward, stock out, issue, issued, sale, sales, sold, dispatch, shipment]
    inward_words: [receive, received, restocked, inbound, incoming]
    outward_words: [sell, sold, issue, issued, dispatched, ship, shipped, outbound, outgoing]
    flows: [movement, transaction, transfer, adjustment, receipt, issue]
    money: [dollars, usd, pounds, gbp, euros, eur]
    # Of dates: those that say when something should happen, when it did, and when a thing ceased.
    prospective: [due, expected, required, promised, scheduled, planned, deadline, target, estimated]
    fulfilment: [fulfilled, delivery, delivered, shipped, paid, settled, completed, received, resolved, arrival, actual]
    cessation: [end, termination, cancelled, canceled, churn, left, exit, closed, settled, paid, resolved]
    joining: [hire, join, signup, registration, birth, born, dob]
    expiry: [expiry]
    # The two ends of a term.
    beginnings: [start, begin, commencement, effective, inception]
    expirations: [end, expiry, termination]
    ends: [dropoff, checkout, discharge, return, finish]
    clerical: [created, updated, modified, loaded, inserted, exported, birth, born, dob, last, expiry, period]
    debts: [loan, mortgage]
    # Words of a table's name that say nothing of what its rows are.
    tabular: [profile, acct, master, info, information, detail, record, analytics, register, directory, sheet, sample, raw, clean,
      cleaned, anonymized, summary, report, history, log]
    trailing: [line, item, detail, row, record, history, header, entry, log, "no", nr, num]
    lasting: [subscription, loan, booking, project, contract, ticket, policy, lease, membership]
    leaving: [termination, terminated, left, leaving, exit, churn, cancelled, canceled, end, attrition, termdate,
      resigned]
    # A column that is called so says which was done on each row.
    undertakings: [repair, treatment, procedure, inspection, violation, incident, complaint, defect, fault, failure]
    # Counts of which a rate may be taken.
    bases: [total, produced, production, offered, sent, sold, ordered, received, inspected, shipped, working, scheduled]
    # Numbers whose total means nothing.
    scores: [age, rating, score, rank, level, rate, probability, percent, percentage, pct, index, speed, grade, share]
    # What a lease, a policy or a course asks to be paid.
    dues: [rent, premium, tuition]
    holdings: [account]
    # What was done to every row when it was made, and may also be the status of the newest.
    originated: [placed, created, raised, submitted, logged, booked, issued, received, filed, made, entered, opened]
    absences: [leave, leaves]
    # Things of which the top one is the commonest.
    causes: [reason, cause, issue, complaint, problem, symptom, diagnosis]
    reversals: [return, refund]
    outcomes: [won, lost]
    payment: [paid, payment, settled]
    due: [due]
    unpaid: [pending, outstanding, due, owed, unpaid, arrears]
    settled: [paid, settled, closed, cleared, written off]
    partly: [part, partly, partial, partially, received, balance, remaining]
    discounts: [discount, coupon, promotion, promo, markdown, rabatt, descuento, remise, korting]
    taxes: [vat, gst, hst, tax, mwst]
    net: [net, ex, excl, excluding, subtotal, netto]
    gross: [gross, inc, incl, including, brutto]
    takings: [sales, revenue, profit, income, pay, margin]
    # What a slip may be corrected to, beside the grammar's words of five letters or more.
    correctable: [january, february, march, april, august, september, october, november, december, what, many, much, show, year,
      last, than, list, each]

  # Phrases defined by other words. The first meaning that the data can make sense of is used.
  definitions:
    - {say: [lost the most money, lost the most, loses the most money, losing the most money, lose the most money],
       mean: [had lowest profit, had lowest gross profit]}
    - {say: [biggest loss, biggest losses, largest loss, least profitable, most unprofitable, biggest loss making],
       mean: [lowest profit, lowest gross profit]}
    - {say: [most profitable], mean: [highest profit, highest gross profit]}
    - {say: [a loss, losses], mean: [profit below 0, gross profit below 0]}
    - {say: [lost money, lose money, losing money, losing us money, lose us money, lost us money, loses money, in the red, at a loss, made a loss, make a loss,
        making a loss], mean: [with profit below 0, with gross profit below 0]}
    - {say: [unprofitable, loss making], mean: [( profit below 0 ), ( gross profit below 0 )]}
    - {say: [profitable], mean: [( profit above 0 ), ( gross profit above 0 )]}
    - {say: [made a profit, made money, make money], mean: [with profit above 0, with gross profit above 0]}
    - {say: [negative], mean: [below 0]}
    - {say: [positive, nonzero, non zero], mean: [above 0]}
    - {say: [best selling, top selling, highest selling, bestselling, biggest selling], mean: [top]}
    - {say: [worst selling, lowest selling, slowest selling, slowest moving], mean: [bottom]}
    - {say: [best seller, bestseller, top seller], mean: [top product]}
    - {say: [who is the top seller, who is the best seller, who is our top seller, who was the top seller], mean: [top salesperson]}
    - {say: [oldest age], mean: [highest age]}
    - {say: [youngest age], mean: [lowest age]}
    - {say: [ad spend, advertising spend, ad cost, marketing spend, spent on ads], mean: [spend, cost], assumed: true}
    - {say: [came back, sent back], mean: [returned]}
    - {say: [best sellers, bestsellers, top sellers], mean: [top products]}
    - {say: [top spending, highest spending, most valuable, highest value, highest grossing], mean: [top]}
    - {say: [busiest], mean: [most common]}
    - {say: [quietest], mean: [least common]}
    - {say: [cheapest, least expensive, lowest priced], mean: [lowest price, lowest cost, bottom], describes: true}
    - {say: [most expensive, priciest, dearest, costliest, highest priced], mean: [highest price, highest cost], describes: true}
    - {say: [cheaper than, less expensive than], mean: [with price below, with cost below], describes: true}
    - {say: [more expensive than], mean: [with price above, with cost above], describes: true}
    - {say: [cost more than, costs more than, costing more than, cost over, costing over],
       mean: [with cost above, with price above], describes: true}
    - {say: [cost less than, costs less than, costing less than, cost under, costing under],
       mean: [with cost below, with price below], describes: true}
    - {say: [longest], mean: [highest duration, highest tenure, highest distance, highest minutes, highest milliseconds,
        highest], describes: true}
    - {say: [shortest], mean: [lowest duration, lowest tenure, lowest distance, lowest height, lowest minutes,
        lowest milliseconds, lowest], describes: true}
    - {say: [longer than], mean: [with duration above, with distance above], describes: true}
    - {say: [shorter than], mean: [with duration below, with distance below, with height below, below], describes: true}
    - {say: [tallest], mean: [highest height], describes: true}
    - {say: [taller than], mean: [with height above], describes: true}
    - {say: [heaviest], mean: [highest weight], describes: true}
    - {say: [lightest], mean: [lowest weight], describes: true}
    - {say: [heavier than], mean: [with weight above], describes: true}
    - {say: [lighter than], mean: [with weight below], describes: true}
    - {say: [weigh, weighs, weighing], mean: [with weight]}
    - {say: [most populous], mean: [highest population], describes: true}
    - {say: [oldest, eldest], mean: [highest age, earliest birth date, earliest], describes: true}
    - {say: [youngest], mean: [lowest age, latest birth date], describes: true}
    - {say: [older than, over the age of, above the age of], mean: [with age above], describes: true}
    - {say: [younger than, under the age of, below the age of], mean: [with age below], describes: true}
    - {say: [aged], mean: [with age]}
    - {say: [years old, years of age, how old], mean: [age]}
    - {say: [highest paid, best paid, top paid, highest earning], mean: [highest salary, highest gross pay]}
    - {say: [lowest paid, worst paid, lowest earning], mean: [lowest salary, lowest gross pay]}
    - {say: [earn, earns, earning, make, makes, paid], mean: [with salary], describes: true}
    - {say: [best rated, top rated, highest rated], mean: [highest rating]}
    - {say: [worst rated, lowest rated], mean: [lowest rating]}
    - {say: [longest serving], mean: [earliest hire date, highest tenure]}
    - {say: [full name, full names], mean: [first name and last name, name]}
    - {say: [first and last name, first and last names], mean: [first name and last name]}
    - {say: [retained, stayed, staying, remaining, retention], mean: [not churned]}
    - {say: [active, current], mean: [not churned, not terminated, not cancelled, not discontinued], assumed: true}
    - {say: [inactive, former], mean: [not active, terminated, churned], assumed: true}
    - {say: [open, in the pipeline], mean: [not closed, not won or lost, not resolved, not settled], assumed: true}
    - {say: [pipeline, open pipeline], mean: [not closed opportunity value], assumed: true}
    - {say: [headcount, head count, workforce], mean: [number of employees, number of people]}
    - {say: [transactions, entries, journals, nominal activity, account activity, activity], mean: [postings]}
    - {say: [how many journals, number of journals], mean: [number of ledger documents]}
    - {say: [full year, whole year, the year as a whole], mean: [this year]}
    - {say: [gross sales, gross revenue], mean: [gross, revenue before discounts, revenue]}
    - {say: [net sales, net revenue], mean: [net]}
    - {say: [at the year end, at year end, at the last year end], mean: [at the end of last year], assumed: true}
    - {say: [nominal, nominal code, nominal account], mean: [account]}
    - {say: [signed up, sign up, signing up, signups, onboarded], mean: [created, joined]}
    - {say: [sign ups], mean: [signups]}
    - {say: [a million], mean: ["1000000"]}
    - {say: [half a million], mean: ["500000"]}
    - {say: [below reorder point, below their reorder point, below the reorder point, below reorder level,
        below their reorder level, under their reorder level, under its reorder level, below its reorder level, need reordering],
       mean: [with quantity on hand below reorder point, with stock quantity below reorder level,
         with units in stock below reorder level, with quantity in stock below reorder point], assumed: true}
    - {say: [po], mean: [purchase order]}
    - {say: [pos], mean: [purchase orders]}
    - {say: [line items, lines, order lines], mean: [order items, order details]}
    - {say: [stock on hand, in stock, stock, units do we have in stock, units do we have on hand, units are on hand, units are in stock, units left, units on hand, inventory,
        stock level, stock levels, units in stock, inventory on hand, on hand],
       mean: [quantity on hand, units in stock, stock quantity, quantity available, current stock]}
    - {say: [units, quantity, units in stock, units left], mean: ['"on hand"']}
    - {say: [out of stock], mean: [with units in stock = 0, with quantity on hand = 0, with stock quantity = 0, with stock = 0]}
    - {say: [budget left, budget is left, budget remaining, remaining budget, budget remains, left in the budget,
        budget variance, bva], mean: [actual vs budget]}
    - {say: [overspent, overspend, overspending, overbudget], mean: [over budget]}
    - {say: [underspent, underspend, underspending], mean: [under budget]}
    - {say: [top earners, highest earners], mean: [highest salary employees]}
    - {say: [top earner, highest earner, biggest earner], mean: [highest salary employee]}
    - {say: [purchase order], mean: [po]}
    - {say: [purchase orders], mean: [pos]}
    - {say: [missed, miss, abandoned], mean: [not answered], assumed: true}
    - {say: [picked up, pick up], mean: [answered, pickup]}
    - {say: [turnover, staff turnover, employee turnover, turnover rate], mean: [attrition rate]}
    - {say: [earns the most, earn the most, is paid the most, gets paid the most], mean: [has the highest salary]}
    - {say: [earns the least, earn the least, is paid the least, gets paid the least], mean: [has the lowest salary]}
    - {say: [number of sales, how many sales], mean: [number of orders], assumed: true}
    - {say: [people do we employ, staff do we employ], mean: [employees]}
    - {say: [left the company, leave the company, left the business, left the firm, left the bank, left us], mean: [left]}
    - {say: [earners], mean: [employees by salary]}
    - {say: [collected, did we collect, did we receive, have we received], mean: [receipts]}
    - {say: [came in, come in, comes in, money came in, money come in, money has come in, money comes in, has come in,
        cash came in, went in, money went in, was paid in, paid in, money was paid in, money coming in, incoming, incomings,
        inflow, inflows, money was received, was received, was deposited, deposits, did we get, did we take in],
       mean: [lodgements, receipts]}
    - {say: [went out, go out, goes out, gone out, money went out, money go out, money has gone out, money goes out,
        has gone out, cash went out, came out, money came out, was paid out, paid out, money was paid out, did we pay out,
        money going out, outgoing, outflow, outflows, was withdrawn, withdrawals, left the account, money left the account],
       mean: [money out, payments, spending], unless: [to us]}
    - {say: [net movement, net change, net change in balance,
        net change in cash, net cash movement, net flow, net inflow], mean: [lodgements minus money out, receipts minus spending]}
    - {say: [did we pay, have we paid, do we pay], mean: ['"spending"']}
    - {say: [payment, payments], mean: [spending], assumed: true}
    - {say: [discounted], mean: [( discount above 0 )]}
    - {say: [how much discount, total discount, discount given], mean: [discount amount]}
    - {say: [more than once], mean: [more than 1 times]}
    - {say: [at least twice, twice or more], mean: [at least 2 times]}
    - {say: [only once, just once, exactly once], mean: [exactly 1 times]}
    - {say: [multiple, several], mean: [more than 1]}
    - {say: [repeat, returning], mean: [( more than 1 orders )], assumed: true}
    - {say: [cash balance, bank balance, cash position], mean: [balance], assumed: true}
    - {say: [net cash flow, cash flow], mean: [lodgements minus money out, receipts minus spending], assumed: true}
    - {say: [income, billings], mean: [revenue, receipts], assumed: true}
    - {say: [payroll], mean: [total gross pay, total salary], assumed: true}
    - {say: [costs, cost, expenses, expense, expenditure], mean: [spending, cogs plus operating expenses, operating expenses],
       assumed: true}
    - {say: [profit, profits], mean: [income minus expenses, revenue minus expenses, gross profit], assumed: true}
    - {say: [same period last year, same month last year, same quarter last year, same time last year, the year before,
        same period a year ago, same quarter a year earlier, same month a year earlier, same period a year earlier,
        same quarter a year ago, same month a year ago, same period of last year, a year ago, a year earlier, py, ly],
       mean: [prior year]}
    - {say: [billings, billing], mean: [amount billed, invoice amount], assumed: true}
    - {say: [giving, fundraising, money raised], mean: [donation amount]}
    - {say: [monthly payment, monthly payments, monthly repayment, monthly repayments], mean: [installment]}
    - {say: [paid off, paid in full, paid off in full, repaid], mean: ['"Fully Paid"']}
    - {say: [staff numbers, staff count, staffing], mean: [number of employees]}
    - {say: [job], mean: [work order, job role]}
    - {say: [jobs], mean: [work orders, job roles]}
    - {say: [tenure, length of service, years of service, time with the company], mean: [years at company, years of service]}
    - {say: [pay rise, pay rises, pay raise, pay raises, salary increase], mean: [salary hike, salary increase]}
    - {say: [lost the most people, lost the most staff, lost the most employees], mean: [has the most leavers]}
    - {say: [sales tax, tax collected, sales tax collected, vat collected, tax charged, vat charged], mean: [tax, vat]}
    - {say: [receipt], mean: [invoice, transaction]}
    - {say: [how many receipts, number of receipts], mean: [number of invoices, number of transactions]}
    - {say: [till receipts, sales receipts], mean: [invoices, transactions]}
    - {say: [insurer, insurers], mean: [insurance provider, insurance company]}
    - {say: [length of stay], mean: [days between admission date and discharge date]}
    - {say: [most prescribed], mean: [most common]}
    - {say: [money into the bank, money into the account], mean: [lodgements]}
    - {say: [pay off the card, paid off the card, did we pay off the card], mean: [repayments]}
    - {say: [lending], mean: [loan amount]}
    - {say: [customer satisfaction, customer satisfaction score], mean: [satisfaction]}
    - {say: [product line, product lines], mean: [product, category]}
    - {say: [job title, job titles], mean: [position]}
    - {say: [fastest growing], mean: [highest growth]}
    - {say: [menu item, catalogue item, catalog item, stock item], mean: [item]}
    - {say: [menu items, catalogue items, catalog items, stock items], mean: [items]}
    - {say: [time of day], mean: [daypart, time of sale, shift]}
    - {say: [how they were paid, how they paid, how they pay, how it was paid, how people paid, how customers paid, how customers pay,
        way of paying, form of payment, tender type], mean: [payment method, payment type]}
    - {say: [take home, take home pay, took home, takes home], mean: [net pay, net salary]}
    - {say: [sum insured, sums insured, insured value], mean: [coverage amount, policy value, coverage]}
    - {say: [line of business, lines of business], mean: [policy type, product line, segment]}
    - {say: [what do we charge for, how much do we charge for], mean: [price of]}
    - {say: [overspend its budget, overspend their budget, overspent its budget, overspent their budget, overspend the budget,
        overspent the budget, blew their budget, blew its budget], mean: [over budget]}
    - {say: [makes up the majority of, make up the majority of, has the majority of], mean: [has the most]}
    - {say: [most pricy, most pricey], mean: [highest price], describes: true}
    - {say: [turn down, turned down], mean: [rejected, declined, denied]}
    - {say: [waiting for approval, awaiting approval, pending approval], mean: [pending]}
    - {say: [staff member], mean: [staff]}
    - {say: [staff members, members of staff], mean: [staff]}
    - {say: [net sales, net revenue], mean: [revenue after discounts], assumed: true}
    - {say: [spenders], mean: [customers by revenue]}
    - {say: [spender], mean: [customer by revenue]}
    - {say: [hourly rate, hourly pay, hourly wage, hourly rates], mean: [pay rate]}
    - {say: [days overdue, days in arrears, days behind], mean: [days past due]}
    - {say: [labor cost, labour cost, labor costs, labour costs, wage bill], mean: [total pay, gross pay, payroll]}
    - {say: [salespeople, salespersons, sales reps], mean: [sales persons]}
    - {say: [shift length, length of shift], mean: [hours worked]}
    - {say: [zip code, post code], mean: [zip postcode, postcode]}
    - {say: [zip codes, post codes], mean: [zip postcodes, postcodes]}
    - {say: [type of product, kind of product, product type, sort of product], mean: [category]}
    - {say: [types of product, types of products, kinds of product, product types], mean: [categories]}
    - {say: [check in, checked in, checking in], mean: [checkin]}
    - {say: [check out, checked out, checking out], mean: [checkout]}
    - {say: [check in date], mean: [checkin date]}
    - {say: [check out date], mean: [checkout date]}
    - {say: [nights, length of stay, length of stay in nights, stay in nights, number of nights],
       mean: [days between checkin date and checkout date, days between arrival date and departure date]}
    - {say: [reports to, report to, reporting to], mean: [with manager]}
    - {say: [direct reports], mean: [employees]}
    - {say: [fired, dismissed], mean: [terminated]}
    - {say: [overshot, overran, overshoot], mean: [was over]}
    - {say: [still employed, still with us, still here], mean: [not terminated, not left]}
    - {say: [dropped off, drop off], mean: [dropoff]}
    - {say: [paid in full, fully paid], mean: ['"Paid"']}
    - {say: [part paid, partly paid, partially paid, only part paid, only partly paid, only partially paid],
       mean: ['"Partial"', '"Partially Paid"', '"Partly Paid"']}
    - {say: [stock value, inventory value, value of stock, value of the stock, value of inventory],
       mean: [stock times unit cost, quantity on hand times unit cost, stock quantity times unit price], assumed: true}
    - {say: [po number, po numbers], mean: [po ids, purchase order ids, order ids]}
    - {say: [dc, dcs], mean: [distribution center, warehouse]}
    - {say: [cash did we receive, cash did we collect, cash received, cash collected], mean: [collected]}
    - {say: [weighed], mean: [with weight]}
    - {say: [unpaid balance, outstanding balance], mean: [owed, outstanding], assumed: true}
    - {say: [signed off, sign off], mean: [approved]}
    - {say: [how many nights, room nights, total nights, nights sold],
       mean: [total days between checkin date and checkout date, total days between arrival date and departure date]}
    - {say: [net spend, net spending], mean: [spend], assumed: true}
    - {say: [mrr], mean: [monthly recurring revenue, monthly revenue, monthly fee, monthly charges], assumed: true}
    - {say: [average ticket, average ticket size, average check], mean: [average order value, average revenue], assumed: true}
    - {say: [top earning, best earning, number one], mean: [top]}
    - {say: [breached, breaching], mean: [not met]}
    - {say: [traffic source, traffic sources], mean: [referral source, channel]}
    - {say: [arrival], mean: [checkin]}
    - {say: [arrival date], mean: [checkin date]}
    - {say: [list price, shelf price], mean: [price], assumed: true}
    - {say: [have we lost, did we lose], mean: [have left, have churned], assumed: true}
    - {say: [more than an hour, over an hour, longer than an hour], mean: [more than 1 hours]}
    - {say: [less than an hour, under an hour], mean: [less than 1 hours]}
    - {say: [new starters, starters, new joiners], mean: [hires]}
    - {say: [salary bill, pay bill], mean: [total salary]}
    - {say: [seller, sellers], mean: [sales person]}
    - {say: [product category, item category, menu category], mean: [category]}
    - {say: [product categories, item categories, menu categories], mean: [categories]}
    - {say: [gross payroll, gross wages, gross wage bill], mean: [gross pay, gross salary]}
    - {say: [added the most, gained the most], mean: [had the highest increase in]}
    - {say: [per head, a head], mean: [per employee, per customer]}
    - {say: [ran out, run out, runs out], mean: [ended, expired]}
    - {say: [ranks first for, ranked first for, ranks first in, ranks highest for, comes top for], mean: [has the highest]}
    - {say: [gross pay], mean: [gross salary]}
    - {say: [only a single, just a single, just one], mean: [exactly 1]}
    - {say: [sent out], mean: [sent]}
    - {say: [send out], mean: [send]}
    - {say: [from the start of, from the beginning of, since the start of, since the beginning of], mean: [since]}
    - {say: [reorder point], mean: [reorder level]}
    - {say: [reorder level], mean: [reorder point]}
    - {say: [no show, no shows], mean: [number of shows, not show up, not attended, not showed up]}
    - {say: [sales channel, sales channels], mean: [channel]}
    - {say: [lifetime giving], mean: [giving]}
    - {say: [floor area, floor space, square footage], mean: [sqft, area, size]}
    - {say: [square foot, square feet, sq ft], mean: [sqft]}
    - {say: [square metre, square metres, square meter, square meters], mean: [sqm]}
    - {say: [blew, blown], mean: [was over, breached]}
    - {say: [collections], mean: [amount paid, receipts], assumed: true}
