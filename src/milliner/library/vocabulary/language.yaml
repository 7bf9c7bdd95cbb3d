# The English that the built-in planner knows. A word that is in neither this file nor the catalog stops the reading,
# so never list a word here as filler or as a link if it could restrict the rows ("active", "paid", "overdue").
language:
  # Each key is a tag that the grammar's rules match. A phrase may have several.
  words:
    filler: [a, an, the, all, any, our, my, their, its, his, her, we, us, i, me, you, they, them, it, there, this, these,
      those, be, been, being, do, does, did, s, please, can, could, would, like to, want, want to,
      need, need to, know, see, tell, give, get, got, find, find out, show, showing, show only, showing only, display,
      return, select, compute, calculate, report, provide, pull, pull up, fetch, let, look like, look at, looking,
      just, also, then, together, altogether, overall, ever, all time, of all time, on record, recorded, listed,
      respectively, corresponding, ones, one of, so, thanks, hi, hey, quick, exactly, value, values, figure, figures,
      numbers, money, worth, table, data, database, dataset, file, spreadsheet, in the store, whole, entire, how,
      doing, tracking, perform, performed, performing, performance, go, went, come to, came to, add up to, breakdown, break down,
      broken down, split, grouped, summary, summarise, summarize, chart, plot, graph, inclusive, involved, exist, some,
      word, letter, substring, string, company wide, as, up to now, d, ve, re, single, individual,
      respective, specific, currently available, combination, combinations, in the system, help me, id like, so far]
    # Filler too, except that in a share it parts the whole from the part: "what share of West sales is furniture".
    pivot: [is, are, was, were]
    # Names a column only when no other figure is named: "the amount", but "the sales amount".
    vague: [amount, amounts, size]
    # Filler too, except beside orders or invoices, where it asks for their amount rather than their number.
    worth: [value, worth]
    list: [list, list out, enumerate]
    everything: [information, info, details, all details, all the data, all data, everything]
    which: [which, what, whats]
    who: [who, whom]
    when: [when]
    why: [why, how come, what drove, what drives, what is driving, what's driving, what caused, what is causing,
      what's causing, what explains, explain,
      what is behind, what's behind, what was behind, reason for, reasons for, drivers of, driver of, what happened to]
    of: [of, about, regarding, for, from, among, amongst]
    in: [in, at, "on", during, within, into, across, throughout, via, through, over, under]
    to: [to]
    with: [with, whose, where, that, have, has, had, having, along with, including, containing, contain, contains, include,
      includes, included]
    and: [and, "&", as well as, but, along with]
    or: [or, nor]
    comma: [",", ";", ":", ".", "?", "!"]
    both: [both]
    either: [either]
    only: [only]
    not: [not, "no", never, without, excluding, exclude, except, except for, other than, outside, outside of, apart from,
      besides, but not, ex, excl, non, dont, doesnt, didnt, havent, hasnt, isnt, arent, wasnt, werent, "!=", "<>",
      ignoring, leaving out, zero, neither]
    # Of those, the words that say that something is absent, rather than that it is to be left out.
    none: ["no", never, without, zero, dont, doesnt, didnt, havent, hasnt]
    # And those that only ever set rows aside.
    aside: [excluding, exclude, except, except for, other than, outside, outside of, apart from, besides, ex, excl, non,
      ignoring, leaving out, "!=", "<>"]
    have: [have, has, had, having]
    blank: [blank, empty, missing, "null"]
    # Verbs that only say that two things are connected.
    link: [belong, belongs, belonging, live, lives, living, lived, located, based, situated, reside, resides, make,
      makes, made, produce, produces, produced, create, created, generate, generates, generated, earn, earns, earned,
      bring in, brought in, brings in, come, comes, came, coming, place, placed, open an, opened an, opened a, work,
      works, working, help, helps, serve, serves, served, handle, handles, handled, supply, supplies, supplied, offer,
      offers, offered, own, owns, hold, holds, associated, related, linked, assigned, take, took, taken, receive, serving, posted, given, gave,
      incur, incurred, use, uses, used, using, appear, appears, named, called, titled, contribute, contributes,
      contributed, account for, accounts for, accounted for, make up, makes up, made up, represent, represents,
      achieved, saw, booked, occur, occurs, occurred, happen, happened, take place, took place, held, holding, host,
      hosts, hosted, shared, shares the same, release, released, publish, published, submit, submitted, issue, issued,
      chose, chosen,
      raise, raised, logged, charge, charged, worked, employ, employs, employed, attend, attends, attended, teach,
      teaches, taught, write, wrote, written, play, plays, played, visit, visits, visited, run, runs, operate, operates,
      operated, manage, manages, managed, owned, stay, stays, stayed, study, studies, studying, participate,
      participated, built, manufacture, manufactures, manufactured, provides, provided, carry,
      carries, possess, contained, stored, belonged, correspond, corresponds, originate,
      available at, available in]
    # Of those, the verbs after which a year is the thing's own: "cars made after 2020".
    making: [made, built, produced, manufactured, released, published]
    # Verbs that say that a transaction took place.
    trade: [buy, buys, bought, buying, purchase, purchased, ordered, ordered by, sell, sells, sold, spend, spends, spent, pay,
      paid to, pays]
    # Of those, the verbs that say that money went out.
    outlay: [spend, spends, spent, pay, pays, paid to]
    sell: [sell, sells, sold]
    by: [by]
    each: [each, every, for each, for every, in each, by each, of each, from each]
    per: [per]
    count: [how many, number of, numbers of, count, counts, count of, counts of, no of, "# of", "#", the number]
    much: [how much]
    distinct: [distinct, different, unique, various, without duplicates, without repetition]
    sum: [total, totals, sum, sum of, combined, aggregate, summed, in total, grand total]
    avg: [average, avg, mean, on average]
    cumulative: [cumulative, running total, running total of]
    median: [median]
    high: [furthest, most, highest, largest, biggest, greatest, maximum, max, peak, top, best, leading, strongest]
    low: [least, fewest, lowest, smallest, minimum, min, bottom, worst, weakest]
    numerous: [most, least, fewest]
    countable: [fewest]
    extreme: [maximum, max, minimum, min]
    ranked: [top, bottom, best, worst, leading, strongest, weakest]
    common: [common, frequent, popular, often, frequently, commonly]
    latest: [most recently, latest, last, most recent, newest]
    earliest: [earliest, first]
    sort: [sort, sorted, order by, ordered by, in order of, in the order of, rank, ranked, ranking, arranged]
    ascending: [ascending, ascending order, asc, increasing order, alphabetical, alphabetically, alphabetical order,
      alphabetic order, lexicographical order, low to high, lowest to highest, smallest to largest, lowest first,
      from low to high, from lowest to highest, from least to most, from smallest to largest]
    descending: [descending, descending order, desc, decreasing order, reverse alphabetical order, high to low,
      highest to lowest, largest to smallest, highest first, largest first, biggest first, from high to low,
      from highest to lowest, from most to least, from largest to smallest]
    league: [rank, ranked, ranking]
    alphabetical: [alphabetical, alphabetically, alphabetical order, alphabetic order, lexicographical order,
      reverse alphabetical order]
    first: [first]
    gt: [over, above, more than, greater than, higher than, larger than, bigger than, exceeding, exceeds, exceed,
      exceeded, in excess of, ">", later than, after, beat, beats, ahead of]
    gte: [at least, no less than, no fewer than, ">=", "≥", greater than or equal to, larger than or equal to,
      more than or equal to, higher than or equal to]
    lt: [under, below, less than, fewer than, lower than, smaller than, "<", earlier than, before, miss, misses, missed,
      behind, short of]
    lte: [at most, no more than, up to, "<=", "≤", less than or equal to, smaller than or equal to,
      lower than or equal to]
    equal: [equal to, equals, equal, "="]
    or_more: [or more, or above, or higher, or greater, and above, and over]
    or_less: [or less, or fewer, or below, or lower, and below, and under]
    between: [between, in the range of, in the range, within the range of, ranging from]
    contains: [contain, contains, containing, include, includes, including, like, matching, mentions, mentioning]
    starts_with: [starts with, start with, starting with, begins with, begin with, beginning with]
    ends_with: [ends with, end with, ending with, ends in, ending in]
    plus: [plus, "+"]
    minus: [minus, less, net of, "-"]
    net_of: [net of]
    # Beside a tax, whether the figure is to be with it or without.
    exclusive: [excluding, ex, excl, exclusive of, without]
    inclusive: [including, incl, inclusive of, gross of]
    overdue: [past its due date, past their due date]
    owing: [still to be settled]
    by_us: [payable by us]
    to_us: [receivable by us]
    times: [times, multiplied by, "*", "×"]
    divided: [divided by, "/"]
    difference: [difference, difference in, gap]
    share: [share, percentage, percent, proportion, fraction, portion, "%", mix, pct]
    ratio: [ratio]
    versus: [vs, versus, against, compared with, compared to, compare, compares, comparison, relative to, than,
      variance, variances, how much higher, how much lower, how much more, how much less, how many more, how many fewer,
      far off, far from]
    # Of those, the words that need no second side: "compare sales by region".
    survey: [compare, compares, comparison]
    # And those whose second side, if it goes unsaid, is the plan.
    variance: [variance, variances]
    # Of the directions below, those that say nothing definite outside a why-question.
    degree: [high, low, higher, lower]
    where: [where]
    actual: [actual, actuals]
    rose: [rise, rose, risen, increase, increased, increases, grow, grew, grown, growing, growth, up, jump, jumped, spike,
      spiked, improve, improved, improvement, higher, gain, gained, high]
    fell: [fall, fell, fallen, falling, drop, dropped, drops, decline, declined, declines, declining, decrease, decreased,
      down, dip, dipped, shrink, shrank, shrunk, lower, low]
    relative: [growth, growth rate, percent change, percentage change, "% change", percentage growth, percent growth,
      "% growth", percentage increase, percent increase]
    change: [up or down, change, changed, changes, move, moved, movement, movers, swing, differ, growth, growth rate, percent change,
      percentage change, "% change", percentage growth, percent growth, "% growth", percentage increase, percent increase]
    prior_year: [yoy, year over year, year on year, the year before, year before, a year earlier, a year ago, py, ly,
      same period last year, same month last year, same quarter last year, same time last year, prior year,
      previous year, same period a year ago, same quarter a year earlier, same month a year earlier,
      same period a year earlier, same quarter a year ago, same month a year ago, same period of last year]
    prior_period: [prior period, previous period, the period before, the one before]
    before: [before, before that, earlier]
    # Only a balance has a value at a moment.
    moment: [at the end of, at end of, end of, as of, as at, closing, current, currently, now, right now]
    trend: [trend, trends, trended, trending, over time]
    future: [will, predict, prediction, forecast, project, projected, projection, going to, expect, expected]
    advice: [should, recommend, recommendation, advise, advice, suggest, ought, what if, how can, how do we, how to]
    edit: [delete, update, insert, remove, drop table, truncate, alter, overwrite, rename, modify, erase, set, send]

  units:
    day: [day, days]
    week: [week, weeks]
    month: [month, months]
    quarter: [quarter, quarters]
    year: [year, years, fiscal year, financial year]
  periodic:
    day: [daily, day by day]
    week: [weekly, week by week]
    month: [monthly, month by month]
    quarter: [quarterly, quarter by quarter]
    year: [yearly, annual, annually, year by year]
  stepwise:
    week: [wow, week over week, week on week]
    month: [mom, month over month, month on month]
    quarter: [qoq, quarter over quarter, quarter on quarter]

  numbers: {one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, twelve: 12,
    fifteen: 15, twenty: 20, fifty: 50}
  scales: {k: 1000, thousand: 1000, m: 1000000, million: 1000000, bn: 1000000000, billion: 1000000000,
    dollars: 1, "%": 0.01, percent: 0.01}

  # Words defined by other words. The first definition whose names the catalog has is used.
  definitions:
    - {say: [lost the most money, lost the most, loses the most money, losing the most money, biggest loss,
        biggest losses, largest loss, least profitable, most unprofitable],
       mean: [with lowest profit, with lowest net income, with lowest gross profit]}
    - {say: [most profitable, made the most money, makes the most money],
       mean: [with highest profit, with highest net income, with highest gross profit]}
    - {say: [a loss, losses, lost money, lose money, losing money, loses money, unprofitable, loss making, in the red],
       mean: [with profit below 0, with net income below 0, with gross profit below 0]}
    - {say: [profitable, made a profit, made money],
       mean: [with profit above 0, with net income above 0, with gross profit above 0]}
    - {say: [negative], mean: [below 0]}
    - {say: [positive], mean: [above 0]}
    - {say: [best selling, top selling, highest selling, bestselling], mean: [top revenue, top quantity]}
    - {say: [worst selling, lowest selling], mean: [bottom revenue, bottom quantity]}
    - {say: [cheapest, least expensive], mean: [lowest price, lowest cost], describes: true}
    - {say: [most expensive, priciest, dearest], mean: [highest price, highest cost], describes: true}
    - {say: [cheaper than], mean: [with price below, with cost below], describes: true}
    - {say: [more expensive than], mean: [with price above, with cost above], describes: true}
    - {say: [priced, costing], mean: [with price, with cost]}
    - {say: [cost more than, costs more than], mean: [with cost above, with price above], describes: true}
    - {say: [cost less than, costs less than], mean: [with cost below, with price below], describes: true}
    - {say: [longest], mean: [highest duration, highest length, highest distance], describes: true}
    - {say: [shortest], mean: [lowest duration, lowest length, lowest distance, lowest height], describes: true}
    - {say: [longer than], mean: [with duration above, with length above, with distance above], describes: true}
    - {say: [shorter than], mean: [with duration below, with length below, with distance below, with height below],
       describes: true}
    - {say: [tallest], mean: [highest height], describes: true}
    - {say: [taller than], mean: [with height above], describes: true}
    - {say: [heaviest], mean: [highest weight], describes: true}
    - {say: [lightest], mean: [lowest weight], describes: true}
    - {say: [heavier than], mean: [with weight above], describes: true}
    - {say: [lighter than], mean: [with weight below], describes: true}
    - {say: [weigh, weighs, weighing], mean: [with weight]}
    - {say: [oldest, eldest], mean: [highest age, lowest birth date, earliest], describes: true}
    - {say: [youngest], mean: [lowest age, highest birth date], describes: true}
    - {say: [older than], mean: [with age above], describes: true}
    - {say: [younger than], mean: [with age below], describes: true}
    - {say: [aged], mean: [with age]}
    - {say: [years old, years of age, how old], mean: [age]}
    - {say: [from the oldest to the youngest, from oldest to youngest, from old to young], mean: [descending]}
    - {say: [from the youngest to the oldest, from youngest to oldest, from young to old], mean: [ascending]}
    - {say: [highest paid, best paid], mean: [highest salary, highest gross pay]}
    - {say: [lowest paid, worst paid], mean: [lowest salary, lowest gross pay]}
    - {say: [best rated, top rated], mean: [highest rating, highest stars]}
    - {say: [worst rated], mean: [lowest rating, lowest stars]}
    - {say: [female, females, women], mean: ['sex "F"']}
    - {say: [male, males, men], mean: ['sex "M"']}
    - {say: [most times, most number of times], mean: [most often]}
    - {say: [full name, full names], mean: [name]}
    - {say: [kind, kinds], mean: [type, category]}
    - {say: [out of stock], mean: [with units in stock equal to 0, with stock equal to 0]}
    - {say: [budget left, budget is left, budget remaining, remaining budget, budget remains, left in the budget],
       mean: [actual vs budget]}
    - {say: [overspent, overspend], mean: [over budget]}
    - {say: [underspent, underspend], mean: [under budget]}
    - {say: [owe, owes, owed], mean: [amount owed, receivables, still to be settled], assumed: true}
    - {say: [we owe, we still owe], mean: [payables, amount owed payable by us, still to be settled payable by us]}
    - {say: [owe us, owes us, are we owed, we are owed, owed to us],
       mean: [amount owed receivable by us, receivables, still to be settled receivable by us]}
    - {say: [collected, how much did we receive, how much have we received], mean: [receipts]}
    - {say: [pay us, paid us, pays us], mean: [receipts, payments, revenue], assumed: true}
    - {say: [payment, payments], mean: [spending], assumed: true}
    - {say: [discounted], mean: [with discount above 0]}
    - {say: [how much discount, total discount, discount given], mean: [discount amount]}
    - {say: [more than once], mean: [more than 1 times]}
    - {say: [overdue, past due, in arrears], mean: [past its due date]}
    - {say: [have once, has once], mean: [have]}
    - {say: [inc], mean: [including]}
    - {say: [unpaid], mean: ['not "Paid"'], assumed: true}
    - {say: [not received, never received], mean: ["no"]}
    - {say: [unapproved], mean: [not approved]}
    - {say: [cash balance, bank balance, cash position], mean: [balance], assumed: true}
    - {say: [net cash flow, cash flow], mean: [receipts minus spending], assumed: true}
    - {say: [invoiced, billed, bill], mean: [revenue], assumed: true}
    - {say: [income], mean: [revenue, receipts], assumed: true}
    - {say: [payroll], mean: [gross pay], assumed: true}
    - {say: [costs, cost, expenses],
       mean: [spending, cogs plus operating expenses, operating expenses], assumed: true}
    - {say: [profit, profits], mean: [income minus expenses, revenue minus expenses, gross profit], assumed: true}
    - {say: [uk, britain], mean: ['"United Kingdom"', '"Great Britain"', '"GB"']}
    - {say: [us, usa], mean: ['"United States"', '"United States of America"', '"USA"', '"US"']}
    - {say: [born], mean: [with birth date]}
    - {say: [fastest, fastest growing], mean: [highest growth]}

  # Endings that a column's name may have or lack: "Customer Name" answers to "customer". The earlier is preferred.
  endings: [name, description, title, id, number, code, address]
  # What stands for a table's key, its name for a row, its date and its rows.
  keys: [id, identifier]
  names: [name]
  dates: [date]
  rows: [row, record, entry, transaction, line, line item, item]
  # Broader words for a table.
  kinds:
    company: [manufacturer, supplier, vendor, shipper, carrier, publisher, employer, business, firm, organisation]
    person: [employee, staff, contact, user, member, salesperson, rep, owner]
  # Those whose spending is our revenue, and the concepts that our own spending may be, the likeliest first.
  buyers: [customer, client, buyer, shopper, guest, member, user]
  outlays: [spend, operating_expenses, cost, payments, payroll]
  # What opens a guess at the answer, after a why-question.
  guesses: [was it, is it, was that, is that, was this, is this, could it be, might it be]
  # Words in the header of a sales tax, of an amount without it, and of one with it. "Gross sales" may only be before
  # discounts, so the last two count beside a tax, alone, or beside one of `amounts`.
  amounts: [amount, amt, total, value, invoice]
  taxes: [vat, gst, hst, tax, mwst]
  net: [net, ex, excl, excluding, subtotal, netto]
  gross: [gross, inc, incl, including, brutto]
  # A status, or a word in the header of a date, that says that an invoice is no longer owed.
  settled: [paid, settled, closed, cleared, written off]
  # A word in a status, or in the header of an amount, that says that some invoices are settled in part.
  partly: [part, partly, partial, partially, paid, received, balance, outstanding, due, remaining]
  # The last words of a column's name that only say what it is measured in.
  units_of_measure: [kg, g, lb, cm, mm, km, m, mile, meter, metre, feet, ft, hour, minute, second, pct, percent, usd, eur,
    gbp, dollar, euro, thousand, million, billion, yn, flag]
  participles: {bought: buy, sold: sell, purchased: purchase, paid: pay, sent: send, won: win, lost: lose}
  plurals: {people: person, children: child, men: man, women: woman}
