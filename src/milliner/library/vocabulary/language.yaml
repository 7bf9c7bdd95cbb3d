# The grammar's own words. A word that is in neither the vocabulary nor the catalog stops the reading, so never list one
# as idle or as a link if it could restrict the rows ("active", "paid", "overdue").
language:
  # Each key is a symbol of the rules in milliner/language/grammar. A phrase may be several.
  words:
    # Articles, pronouns and politeness: the only words that a reading may pass over.
    idle: [a, an, the, all, all of, any, our, my, their, its, his, her, your, we, us, i, me, you, they, them, it, he,
      she, here, past or present, past and present, there, in this data, in this dataset, in this file, in this table,
      in this list, from this data, these, those, please, pls, plz, kindly, thanks, thank you, hi, hello, hey, ok, okay,
      so, just, also, quick, quickly, quick question, exactly, roughly, approximately, actually, really, overall,
      altogether, as a whole, at all, even, too, anyway, anyone, someone, whole company, entire company,
      for the whole company, across the company, across the business, on our list, on the list, on the books,
      if possible, if you can, thanks in advance, cheers, ever, all time, of all time, in all, so far, yet, up to now,
      to date, already, on record, on file, recorded, listed, respectively, respective, corresponding, whole, entire,
      some, company wide, across the board, in the data, in our data, in the database, in the dataset, in the file,
      in the spreadsheet, in the system, in the table, in the store, in the list, in the records, from the data, for me,
      then, ones, and when, specific, his or her, his / her, he or she, he / she, him or her, finally, once, exact,
      typically, usually, generally, in general, basically, simply, in record, on our books, in our records,
      in our system, in our database, in the sheet, in the export, in the report, out there, again, btw, fyi, asap, ta,
      combination, combinations, combo, name please, names please, with the figures, with figures, with the numbers,
      in the company, in the business, we carry, we stock, we offer, do we carry, do we stock, do we offer, in practice, whatever is, can you check, from us, with us, filled in, across the portfolio,
      across the whole portfolio, across the book, over the whole period, for the whole period, across the whole period,
      across all periods, across the group, across the whole group, if any, to this point, ever before, anywhere, everywhere,
      with the company, at the company, separately, across the whole account, over everything,
      against them, behind it, whatsoever, completely, normally, in here, at some point, specifically]
    ask: [what, whats, to know, to see, which is, which are, which was, which were, how, hows, showing, look like,
      broken down, broken out, grouped, stand at, stood at, end up with, exist,
      exists, table of, chart of, graph of, summary of, data on, numbers on, id like, id like to, d like to, would like,
      would like to, d like, d love, find out, work out, figure out, pull up, look up, look at, bring up, need to,
      want to, like to, list both, show both, give both, return both, find both, tell me about, would you mind,
      do you mind, do you know, do you happen to know, i was wondering, any idea, i am looking for, im looking for,
      looking for]
    # These ask only where a request can begin. Elsewhere they are nouns: "sales by group".
    request: [show, display, give, get, tell, find, return, select, compute, calculate, report, provide, pull, fetch,
      check, see, know, need, want, let, lets, help, wondering, curious, identify, determine, retrieve, output, print,
      chart, plot, graph, group, summarise, summarize, include, idea, remind, run, name, grab, share, present, checking,
      totalling, showing, giving, telling, finding, pulling, describe, confirm, take]
    breakdown: [breakdown, breakdown of, break down, break out, split, split of, distribution, distribution of, spread of]
    which: [which, what, which of, which one, which ones, which of them, which of those]
    listing: [list, list out, list of, listing of, enumerate, distinct list of, unique list of]
    everything: [information, info, details, detail, all details, full details, everything, all the data, all data,
      all columns, all fields, everyone, everybody, anything]
    who: [who, whom, whos, whose]
    when: [when, what date, which date]
    location: [where]
    why: [why, how come, what drove, what drives, what is driving, what's driving, what caused, what is causing,
      what's causing, what explains, explain, what is behind, what's behind, what was behind, reason for, reasons for,
      drivers of, driver of, what happened to, what happened with, what went wrong with, what led to, what made]
    trend: [trend, trends, trend of, trend in, trended, trending, over time, evolution of, evolved, history of]
    compare: [compare, compares, comparing, comparison, comparison of, compared, does that compare, did that compare, stack up, side by side]
    be: [is, are, was, were, be, been, being, am, s, re, m, get, got, gets, become, became, end up, ends up, ended up,
      turned out, getting]
    aux: [have since, has since, do, does, did, can, could, would, d, ve, has, have, had]
    have: [have, has, had, having, ve, have got, has got, got, get, gets, own, owns, hold, holds, carry, carries, contain,
      contains, contained, include, includes, included, use, uses, used, feature, features, received, receive, saw, see]
    perform: [doing, do, done, tracking, perform, performs, performed, performing, performance, go, went, going, look,
      looking, fare, fared]
    now: [currently, now, right now, at the moment, at present, presently, still, as things stand, as of today,
      as at today, as of now]
    still: [still, currently, now]
    rel: [that, which, who, whom, thats]
    where: [where, whose, when, if, for which, in which, such that, given that, with, w]
    s: [s]
    # In "which country's clients".
    whose: [s]
    date: [date, dates, day, time]
    of: [of]
    in: [in]
    to: [to]
    at: [at]
    as: [as]
    "on": ["on"]
    for: [for]
    from: [from]
    since: [since]
    across: [across, split across, between]
    prep: [of, for, from, in, at, "on", to, during, within, into, across, throughout, via, through, thru, among, amongst, about,
      regarding, under, over, inside, out of, using, due to, attributable to, towards, down to, because of]
    with: [with, having, containing, using, featuring, w]
    along: [with, plus]
    along_with: [with their, with its, along with, together with, alongside, next to, beside, side by side with,
      with the corresponding, and their corresponding, followed by]
    what: [what]
    without: [without, with no, with zero, lacking, missing, having no]
    none: ["no", zero, "0", none, not any, not a single, nothing, nobody, no one]
    nothing: [nothing]
    non: [non]
    neither: [neither]
    aside: [excluding, exclude, except, except for, other than, outside, outside of, apart from, aside from, besides,
      but not, ex, excl, bar, barring, omitting, ignoring, ignore, leaving out, leave out, not counting, not including, without, minus, less,
      all but, everything but, anything but, everyone but, other than for, "!=", "<>", excl., drop, dropping, skip,
      skipping, omit, disregard, disregarding, taking out, take out, dont count, do not count, dont include,
      do not include, if we leave out, if you leave out, if we exclude, if you exclude, if we ignore, if you ignore,
      if we take out, if you take out, stripping out, strip out]
    including: [including, incl, inc, counting, inclusive of, include, count, keep, keeping, incl., including any,
      including those]
    nothing_but: [nothing but, exclusively, solely]
    regardless: [whatever, regardless of, irrespective of, no matter, of any, counting every, counting all, including all,
      including every, across all, over all, include all, include every, count all, count every, keep all, across every]
    # No row is to be left out for its status.
    any_status: [whatever their status, whatever the status, whatever its status, regardless of status, regardless of their status,
      irrespective of status, any status, of any status, in any status, all statuses, across all statuses, every status,
      any status counts, all statuses count, all rows count, every row counts, whatever happened to them]
    # What is to be shown, where that is shown in any case.
    names_only: [just the names, just names, just the name, names only, name only, only the names, only names, just list them,
      list them, name them, ( by name ), ids are fine, names are enough, names are fine]
    among: [among, amongst, of, out of, looking only at, looking at, considering only, only counting, counting only, for]
    # With a value after it, and then "out".
    putting: [leave, leaving, take, taking, keep, keeping, strip, stripping, if we take, if we leave, if you take,
      if you leave]
    out: [out, out of it, out of the picture, aside]
    the_others: [those who dont, those who do not, those that dont, those that do not, those who didnt, those who did not,
      those who arent, those who are not, those that arent, those that are not, those without, those who havent, the rest,
      everyone else]
    sheet: [sheet, tab, list, table, file, log, report, export, data]
    adds_up_to: [add up to, adds up to, added up to, sum to, come to, came to, comes to]
    counts_too: [count, counts, included]
    usual: [average, mean, typical, median]
    one: [one, ones, those, any]
    in_money: [in dollars, in pounds, in euros, in rupees, in usd, in gbp, in eur, dollars, pounds, euros]
    together: [together, combined, lumped together, put together, added together, between them, in aggregate,
      all months together, all years together, all months combined, all years combined, all periods together]
    included: [included, counted too, as well, too]
    left_out: [excluded, left out, aside, taken out, removed, stripped out, are stripped out, are excluded,
      are taken out, are removed, are left out, is excluded, is taken out, is left out]
    deducting: [once you take off, once we take off, once you take out, once you take away, once you subtract,
      once you deduct, after taking off, after taking out, after taking away, after deducting, after subtracting]
    other: [other, others, rest, else, rest of]
    anything: [anything, something, from us, with us]
    every: [every, all, all of, every single]
    band: [band, bands, bucket, buckets, bracket, brackets, range, ranges, group, groups]
    older: [older than]
    old: [old]
    # In "break sales down by region".
    splitting: [break, split]
    untaxed: [pre tax, pretax, ex tax, ex vat, ex gst]
    "off": ["off"]
    particle: [down, out, up]
    # Before returns that have a table of their own, these say that they are not to be taken off.
    gross_of: [before, ignoring, ignore, gross of, without deducting, dont deduct, do not deduct, not deducting]
    # After the name of a cost, these add nothing: "freight spend".
    outlay: [spend, spending, cost, costs, bill, charge, charges, expense, expenses]
    names_and: [names and, name and]
    remaining: [left, remaining, any more, anymore]
    until: [until, till]
    current: [current]
    rather: [rather than, instead of, as opposed to]
    past: [past]
    using: [consumed]
    used: [used, chosen, picked]
    in_force: [running, in force, in effect, in place, ongoing, live, valid]
    endure: [last, run, stay, lasted, ran, stayed, stay with us, go on]
    over_or_under: [over or under, under or over, above or below, below or above, ahead of or behind, ahead or behind]
    # The figure that a ranking is by, asked for again.
    that_one: [is that share, s that share, was that share, is that rate, is that number, is that amount, is that figure,
      was that figure, is that total, was that amount, was it, is it, was that, is that]
    than: [than]
    nothing_else: [and nothing else]
    only: [only, alone, just]
    # After a verb: "gave only to Shelter" says that they gave to nothing else.
    solely: [only, exclusively, solely]
    by_value: [by value, in value, by dollar value, in money, by amount]
    and: [and, "&", as well as, but, and also]
    but: [but, yet]
    or: [or]
    comma: [",", ";", ":", ".", "?", "!", "-", "—", "–"]
    stop: []
    open: ["("]
    close: [")"]
    both: [both]
    either: [either]
    all: [all]
    inclusive: [inclusive, ( inclusive )]
    named: [named, called, titled, entitled, known as, labelled, labeled, marked, marked as, flagged as, classed as,
      classified as, categorised as, categorized as, set to, described as, defined as, identified as, listed as,
      recorded as, tagged, tagged as, tagged with, coded as, by the name of, by the name, with the name of, flagged]
    equal: [equal to, equals, equal, "=", ":"]
    number: [number, numbers, "no", "#"]
    blank: [blank, left blank, left empty, not filled in, empty, missing, "null", unknown, not set]
    kind: [kind, kinds, type, types, sort, sorts]
    rows: [row, rows, record, records, entry, entries, transaction, transactions, line, lines, line item, line items, items, everyone, everybody]
    single: [single, individual, one]
    new: [new, first time]
    first: [first]
    first_time: [for the first time]
    top: [top]
    # Forms of the `link` verbs below that their endings do not give.
    link: [came, took, took place, gave, given, chose, chosen, wrote, taught, ran, went, gone, fell, sat, got, gotten, drove,
      brought, brought in, kept, found, seen, gave away, given away, done, located, based, situated, associated, related,
      linked, tied, tied up, connected, involved, dated, available at, available in, responsible for, in charge of, open an,
      opened an, opened a, came in, came through, went out, went through, went to, took up, taken up, threw, thrown,
      ran up, given out, gave out, handed out, included, bound, addressed, rang up, dealt, dealt with, kicked off,
      taken on, given up, drew, sitting, held, taken out, took out]
    relate: [spoken, spoke, sung, flew, flown, led, drawn, grown, stood, accessible, able to]
    # Those after which a year is the thing's own: "cars made after 2020".
    making: [made, built, produced, manufactured, released, published]
    take: [take, takes, took, taken, needed, required, need, pass, passes, passed, elapse, elapsed, go by]
    makeup: [make up, makes up, made up, account for, accounts for, accounted for, generate, generated, drive, bring in,
      represent, reach, cover, contribute]
    by: [by]
    # After a participle, it may name who did it.
    agent: [by]
    that_kind: [in that, of that, for that, with that, having that, from that, at that, in this, of this, for this, with this]
    absolute: [in absolute terms, in absolute numbers, in absolute value, in absolute dollars, in dollars, in value, in money,
      in rupees, in pounds, in euros, in money terms, in dollar terms, in value terms]
    same: [same]
    # Before a figure, these only say that it is in the data.
    recorded: [logged, recorded, booked, reported, posted, registered, generated, incurred, worked]
    # What leads to another way of saying a figure, and to the date that a question goes by.
    meaning: [i e, ie, ie ., meaning, that is, defined as, calculated as, which is, by which i mean]
    going_by: [going by, based on, judging by, measured by, using, counting from, according to, go by]
    becoming: [turned into, turn into, turns into, converted to, converted into, convert to, convert into, became, become,
      led to, lead to, resulted in, result in, ended in, ended up as, end up as, end up, ended up]
    priced: [sell for, sells for, go for, goes for, retail for, retail at, cost, costs]
    # After a value, these only say what kind of thing it is: "Italian food". The data's own names come first.
    classifier: [food, cuisine, problem, problems, issue, issues, customer, customers, client, clients, account, accounts,
      category, type, plan, plans, card, cards, office, offices, department, dept, product, products, item, items, goods,
      campaign, campaigns, bracket, band, group, licence, license, class, tier, segment, sector, industry, channel, region,
      area, market, store, stores, shop, branch, team, status, state, style, size, range, line, service, services, users,
      members, division, unit, site, location, business, work, stage, level, grade, method, model, brand, city, country]
    basis: [basis, based on, in terms of, according to, on the basis of, measured by, "on", for, in]
    each: [each, every, each of, each of the, each and every, each one, each of them, each of those, each of these,
      each of our, each single, every single]
    per: [per, "/", per unit of, for every]
    per_money: ["/", per dollar of, per pound of, per euro of, per dollar spent on]
    of_one: [of a, of an, in a, in an, on a, on an, for a, for an]
    count: [how many, number of, numbers of, count, count of, counts of, no of, no. of, num of, "# of", "#", count the,
      total number of, total count of, count the number of, tally of, how many times, how many of them,
      how many of those, how many of these, count the total number of, count how many, count up, head count of,
      the count of, amount of different, how many in total]
    # With no noun after it.
    how_many: [how many, how many of them, how many of those, how many of these, how many times, number of times, count, "#"]
    tally: [count, counts, frequency, tally, headcount]
    volume: [volume]
    times: [times, time]
    much: [how much, ", in dollars", ", in pounds", ", in euros", in dollar terms, in money terms, in value terms, how far, how big, how large, how much money,
      how many dollars, how many pounds, how many euros, come to, came to, comes to]
    distinct: [distinct, different, unique, various, separate, without duplicates, without repetition]
    # "In different regions" is a breakdown, and "in a different region" is not.
    several: [different, various, distinct, separate]
    total: [total, totals, grand total, overall total]
    # Nouns that stand for whatever figure is usual.
    vague: [amount, amounts, value, values, size, worth, figure, figures, numbers, money, dollars, dollar value, level,
      dollar amount, business, results, "$", "£", "€"]
    worth: [worth, valued, totalling, totaling, amounting to, came to, come to, comes to, totalled, totaled]
    actual: [actual, actuals]
    rate: [rate, rates, ratio, percentage, percent, "%", take up rate, uptake rate, adoption rate]
    share: [share, shares, percentage, percentages, percent, proportion, fraction, portion, slice, "%", mix, pct, contribution,
      percentage share, "% share", percentage split, percentage breakdown, how much, percentage terms, percent terms,
      "% terms"]
    ratio: [ratio]
    out_of: [out of, over]
    difference: [difference, gap]
    weighted: [weighted by, weighted with, weighted for, adjusted by]
    common: [common, frequent, popular, often, frequently, commonly, frequently used, commonly used, often used, times,
      number of times, used, widely used]
    popular: [popular]
    fastest: [fastest, quickest]
    sort: [sort, sort first, sorted first, sorted, sorting, order, ordered, in order, in the order, rank, ranked, ranking, arranged, arrange,
      order the results, order results, sort the results, sort results, order the result, sort the result, ordering]
    between: [between, in the range of, in the range, within the range of, ranging from, from]
    versus: [vs, vs., v, versus, against, compared with, compared to, compare with, compare to, compares with, compares to,
      relative to, in comparison to, in comparison with, as opposed to, variance to, variance against, variance from,
      variance vs, variance with]
    that_of: [that of, those of, that for, the one of]
    text: [word, words, letter, letters, substring, string, text, phrase, character]
    before: [before, earlier, prior, before that]
    previous: [previous, prior, preceding]
    # Only a balance has a value at a moment.
    moment: [at the end of, at end of, end of, the end of, as of, as at, as of the end of, as at the end of, by the end of,
      at the close of, at]
    ending: [month end, year end, quarter end, end]
    rest: [rest of the year, remaining months, everything else]
    # What an ageing is by in any case.
    age: [age, bucket, buckets, age bucket, ageing bucket, aging bucket, days past due, days overdue, days outstanding]
    suppose: [what if, if, suppose, supposing, assuming, what happens if, what would happen if]
    suppose_cut: [if we cut, what if we cut, if we reduce, what if we reduce, if we lower, what if we lower]
    suppose_raised: [if we raise, what if we raise, if we increase, what if we increase, if we grow, what if we grow]
    had_been: [is, are, was, were, had been]
    becomes_of: [what would happen to, what happens to, what is the effect on, what is the impact on]
    how_did: [how did, how has, how is]
    how_was: [how was]
    postings: [postings, entries, transactions, ledger, accounts]
    for_the_year: [for the year, for the full year, at year end, by year end, at the year end]
    what_will: [what will, what would]
    if_on_budget: [if we hit budget, if we meet budget, if we make budget, if we are on budget, assuming we hit budget]
    the_books: [numbers, books]
    # What no reading can do, each with its own refusal.
    future: [will, predict, prediction, forecast, project, projected, projection, are we going to, is going to be, expect]
    advice: [should, recommend, recommendation, advice, suggest, ought, how can, how do we, how to]
    edit: [delete, update, insert, remove, drop table, truncate, alter, overwrite, rename, modify, erase, email,
      mail it, mail this, send it, send this, forward it, forward this]
    # What opens a guess at the answer, after a why-question.
    guess: [was it, is it, was that, is that, was this, is this, could it be, might it be]
    # Asking what there is to ask.
    capabilities: [what can i ask, what can i ask you, what can you do, what can you answer, help, what should i ask,
      what questions can i ask, what can you tell me, examples, suggest some questions, what data do you have,
      what is in the data, what's in the data, what's in this data, what is in this data, what can i ask about]

  # Symbols whose verbs are read in every form.
  verbs:
    # They only say that two things are connected.
    link: [belong, live, write, reside, make, produce, create, generate, bring, bring in, come, come in, place, put, put in, work, help,
      serve, handle, supply, offer, own, hold, assign, take, receive, post, give, give away, incur, use, appear, contribute,
      account for, make up, represent, achieve, book, occur, happen, take place, host, release, publish, submit, issue, choose,
      pick, raise, log, file, employ, run, operate, manage, build, manufacture, provide, possess, store, keep, correspond,
      originate, go, fall, shift, sit, process, get, send, drive, cover, look after, perform, conduct, enter, add, stock,
      source, record, stay, carry out, ring up, rack up, clock, clock up, eat up, use up, pull in, sign, award, give out, hand out, run into, get hit with, got hit with, work on, tie up, take up, run up, come out, go into, go through, pass through,
      land on]
    # So do these, but only with the other thing named: "who visited Paris" is a link, and "who visited" a restriction.
    relate: [attend, teach, play, visit, study, participate, subscribe, train, affect, describe, head, fly, travel,
      reach, access, treat, coach, lead, direct, contact, speak, star,
      act, sing, compose, design, develop, confer, advise, climb, ascend, steer, command, interact, burn, consume, watch, view, read, listen, review, rate, tweet, vote, elect,
      nominate, exhibit, perform, present, show up, turn up, come up, go out, go into, come out, run up, take up,
      gather, attract, book, carry, transport, haul, move, feature, sponsor, fund, back, support, invest, affiliate, enrol, enroll, register, join,
      compete, qualify, certify, specialise, specialize, major, graduate, rent, lease, occupy, house, board, need, require,
      involve, concern, cause, result, stem, derive, ship, deliver, route, allocate, charge, credit, attribute, tag, class,
      classify, categorise, categorize, identify, define, mention, list, show, prefer, like, want, request, ask, apply,
      install, equip, fit, wear, deal, trade, engage, target, market, distribute, import, export, start, found, establish,
      organise, organize, award, grant, prescribe, diagnose, suffer, earn, spend time, wait, depend, rely, transfer,
      attach]

  # Each symbol's phrases, by what they mean.
  meanings:
    Negation:
      never: [never]
      not: [not, dont, doesnt, didnt, havent, hasnt, hadnt, isnt, arent, wasnt, werent, not yet, yet to, no longer,
        none, cant, cannot, can not, could not, couldnt]
    Joint:
      and: [and, "&", as well as]
      or: [or, nor, "/"]
      comma: [","]
      versus: [vs, vs., v, versus, against, compared with, compared to, compare with, compare to]
    Function:
      sum: [total, totals, sum, aggregate, summed, grand total, sum up, add up]
      avg: [average, simple average, plain average, company average, overall average, averages, averaged, averaging, avg, mean, typical]
      median: [median]
      max: [maximum, max, highest, largest, biggest, greatest, peak]
      min: [minimum, min, lowest, smallest, least]
    Extreme:
      high: [highest, largest, biggest, greatest, maximum, max, peak, furthest]
      low: [lowest, thinnest, smallest, minimum, min, bottom]
      top: [top, leading, main]
      best: [best, strongest, best performing, top performing, highest performing, most successful]
      worst: [worst, weakest, poorest, worst performing, lowest performing]
      most: [most]
      fewest: [fewest, least]
    Recent:
      latest: [latest, last, most recent, most recently, newest]
      earliest: [earliest, first]
    Op:
      gt: [longer than, top, tops, topped, topping, over, above, greater, more than, greater than, higher than, larger than, bigger than, exceeding, exceeds, exceed,
        exceeded, in excess of, ">", beyond, north of, past, went over, go over, goes over, gone over, rose above,
        went above, more then, passed, surpassed, crossed, cleared]
      gte: [at least, no less than, no fewer than, not less than, ">=", "≥", greater than or equal to,
        larger than or equal to, more than or equal to, higher than or equal to, a minimum of, at or above, reached,
        reach, reaches, reaching, meets or exceeds, met or exceeded, equal to or greater than, equal to or more than,
        equal to or above, bigger than or equal to, greater or equal to, not below, minimum of]
      lt: [under, below, less than, fewer than, lower than, smaller than, "<", dropped below, drop below, fell below,
        fall below, fallen below, fall under, fell under, gone below, went below, dipped below, less then]
      lte: [at most, no more than, not more than, up to, "<=", "≤", less than or equal to, smaller than or equal to,
        lower than or equal to, a maximum of, at or below, within, equal to or less than, equal to or below,
        less or equal to, not above, not over, no higher than, no greater than, not exceeding]
      is: [exactly, equal to, equals, "="]
    Comparative:
      gt: [more, higher, greater, larger, bigger, better, longer]
      lt: [less, fewer, lower, smaller, worse, shorter, cheaper]
    Answer:
      "yes": ["yes", "true"]
      "no": ["no", "false"]
    Largest:
      high: [largest, biggest]
      low: [smallest]
    Multiple:
      "2": [double, twice]
      "3": [triple, treble, thrice]
    Ordinal:
      "2": [second, 2nd]
      "3": [third, 3rd]
      "4": [fourth, 4th]
      "5": [fifth, 5th]
    Hour:
      "5": [5am, 5 am, "5:00"]
      "6": [6am, 6 am, "6:00"]
      "7": [7am, 7 am, "7:00"]
      "8": [8am, 8 am, "8:00"]
      "9": [9am, 9 am, "9:00"]
      "10": [10am, 10 am, "10:00"]
      "11": [11am, 11 am, "11:00"]
      "12": [12pm, 12 pm, "12:00", noon, midday]
      "13": [1pm, 1 pm, "13:00"]
      "14": [2pm, 2 pm, "14:00"]
      "15": [3pm, 3 pm, "15:00"]
      "16": [4pm, 4 pm, "16:00"]
      "17": [5pm, 5 pm, "17:00"]
      "18": [6pm, 6 pm, "18:00"]
      "19": [7pm, 7 pm, "19:00"]
      "20": [8pm, 8 pm, "20:00"]
      "21": [9pm, 9 pm, "21:00"]
      "22": [10pm, 10 pm, "22:00"]
      "23": [11pm, 11 pm, "23:00"]
    Onward:
      gte: [or newer, or later, or after, and later, onwards, onward, or more, or above, or higher, or greater, or over, or better, or longer, and above, and over, and up, "+", plus]
      lte: [or earlier, or before, and earlier, or less, or fewer, or below, or lower, or under, and below, and under]
    Aged:
      gte: [or older, and older]
      lte: [or younger, and younger]
    Later:
      gt: [after, later than, past]
      lt: [before, earlier than, ahead of]
      lte: [by, on or before, no later than]
    Timely:
      gt: [late, delayed, behind schedule]
      lt: [early]
      lte: [on time, on schedule]
    Excess:
      more: [how many more, how much more, how much higher, how much larger, how much bigger, how many dollars more]
      times: [how many times bigger, how many times larger, how many times higher, how many times more]
      percent more: [what percent higher, what percentage higher, how many percent higher, what percent more]
      percent less: [what percent lower, what percentage lower, how many percent lower, what percent less]
      less: [how many fewer, how much less, how much lower, how much smaller, how many less]
    Merit:
      better: [beat, beats, beating, ahead of, better than, outperformed, hit, met, meet, meeting, made, meet or beat,
        met or beat, hit or beat, reached, achieved]
      worse: [miss, misses, missed, missing, behind, short of, worse than, fell short of, fall short of, underperformed]
    Match:
      contains: [contain, contains, containing, include, includes, including, like, matching, mentions, mentioning,
        mention, have the substring, has the substring, with the substring, have the word, has the word, with the word,
        have the letter, has the letter, with the letter]
      starts_with: [starts with, start with, starting with, started with, begins with, begin with, beginning with,
        starts from, start from, has the prefix, have the prefix, with the prefix, with prefix, prefixed with,
        began with]
      ends_with: [ends with, end with, ending with, ends in, end in, ending in]
    Operator:
      "+": [plus, "+"]
      "-": [minus, "-"]
      "*": [times, multiplied by, "*", "×", x]
      "/": [divided by, "/"]
    # Whether a figure is to be with another, such as a tax, or without it.
    Reckoning:
      "+": [including, incl, inc, inclusive of, gross of]
      "-": [net of, less, after, after deducting, after taking off, after subtracting, once you take off, excluding, ex, excl, exclusive of, without]
    Move:
      rose: [rise, rises, rose, risen, rising, increase, increased, increases, increasing, grow, grows, grew, grown, growing,
        up, go up, goes up, went up, gone up, going up, jump, jumped, spike, spiked, climb, climbed, gain, gains, gained,
        higher, so high, surge, surged, improve, improved, improvement]
      fell: [fall, falls, fell, fallen, falling, drop, drops, dropped, dropping, decline, declined, declines, declining,
        decrease, decreased, decreases, decreasing, down, go down, goes down, went down, gone down, going down, dip, dipped,
        shrink, shrank, shrunk, shrinking, lower, so low, slump, slumped, slipped, reduction]
      changed: [up or down, higher or lower, better or worse, grow or shrink, grow or fall, rise or fall, increase or decrease, change, changed, changing, move, moved, differ, different,
        vary]
    Difference:
      absolute: [change, changes, movement, swing, difference, increase, decrease, delta, variance, variances]
      relative: [growth, growth rate, rate of growth, percent change, percentage change, "% change", percentage growth,
        percent growth, "% growth", "growth %", percentage increase, percent increase, "% increase", percentage decrease,
        by what percent, by what percentage, percentage difference, "variance %", pct change, "by what %",
        what percent did, what percentage did]
    Running:
      running: [cumulative, running total, running, running sum, accumulated, cumulative total, cumulative sum]
      moving_avg: [moving average, rolling average, trailing average, moving avg, rolling avg, rolling mean]
      moving_sum: [moving total, rolling total, rolling sum, moving sum, rolling]
    Direction:
      ascending: [ascending, ascending order, asc, increasing order, alphabetical, alphabetically, alphabetical order,
        alphabetic order, lexicographical order, lexicographic order, ascending alphabetical order, a to z, low to high,
        lowest to highest, smallest to largest, lowest first, smallest first, from low to high, from lowest to highest,
        from least to most, from smallest to largest, from small to large, chronologically, chronological order,
        from young to old, from youngest to oldest, from the youngest to the oldest, ascendingly, increasing,
        alphabetic, lexicographically, oldest first, earliest first, in alphabet order, from a to z]
      descending: [descending, descending order, desc, decreasing order, reverse alphabetical order, reverse order,
        descending alphabetical order, reversed lexicographical order, z to a, high to low, highest to lowest,
        largest to smallest, highest first, largest first, biggest first, from high to low, from highest to lowest,
        from most to least, from largest to smallest, from large to small, from best to worst, from old to young,
        from oldest to youngest, from the oldest to the youngest, descendingly, decreasing, reverse alphabetic order,
        reversed alphabetical order, newest first, latest first, most recent first, best first, from z to a]
    # Whose money moves decides which figure each of these is.
    Trade:
      buy: [buy, buys, bought, buying, purchase, purchases, purchased, purchasing, order, ordered]
      sell: [sell, sells, sold, selling, bill, billed, invoice, invoiced, charge, charged]
      pay: [pay, pays, paid, paying, pay out, paid out]
      spend: [spend, spends, spent, spending, cost us, been charged, were we charged]
      collect: [collect, collects, collected, collecting]
      earn: [earn, earns, earned, bring in, brings in, brought in, take in, took in, make, made, generate, generated]
    Owing:
      owed: [owe, owes, owed, owing, outstanding, unpaid, still to pay, left to pay, arrears, dues, left to collect,
        still to collect]
      overdue: [overdue, past due, in arrears, past their due date, past its due date]
    Unit:
      day: [day]
      days: [days]
      week: [week]
      weeks: [weeks]
      month: [month, calendar month]
      months: [months]
      quarter: [quarter, qtr, fiscal quarter]
      quarters: [quarters]
      year: [year, fiscal year, financial year, fy]
      years: [years, yrs]
      weekday: [weekday, day of week, day of the week, week day]
      weekdays: [weekdays, days of the week]
      hour: [hour, hour of day, hour of the day, time of day]
      month_of_year: [month of the year, month of year, time of year]
      day_of_month: [day of the month, day of month]
    Weekday:
      Saturday Sunday: [weekend, weekends]
      Monday Tuesday Wednesday Thursday Friday: [weekday, weekdays, working days, business days]
      Monday: [monday, mondays]
      Tuesday: [tuesday, tuesdays]
      Wednesday: [wednesday, wednesdays]
      Thursday: [thursday, thursdays]
      Friday: [friday, fridays]
      Saturday: [saturday, saturdays]
      Sunday: [sunday, sundays]
    Span:
      days: [days, day, time, how long, duration, length of time, lag, delay, time in days, lead time, gap]
      hours: [hours, time in hours, hrs]
      minutes: [minutes, time in minutes, mins]
      seconds: [seconds]
      weeks: [weeks]
      months: [months]
      years: [years, yrs]
    Pace:
      slowest: [slowest, longest]
      fastest: [fastest, quickest]
    Every:
      day: [a day]
      week: [a week]
      month: [a month]
      year: [a year]
    Periodic:
      day: [daily, day by day]
      week: [weekly, week by week]
      month: [monthly, month by month]
      quarter: [quarterly, quarter by quarter]
      year: [yearly, annual, annually, year by year]
    Step:
      day: [day over day, day on day]
      week: [wow, week over week, week on week]
      month: [mom, month over month, month on month, month to month]
      quarter: [qoq, quarter over quarter, quarter on quarter]
      year: [yoy, year over year, year on year, year to year]
      period: [prior period, previous period, period before, one before, last period]
    # Reports that tools of their own make.
    Report:
      profit_and_loss: [p&l, p & l, pnl, p and l, profit and loss, profit & loss, profit and loss statement,
        profit and loss account, p&l statement, income statement, statement of operations, income and expenditure]
      balance_sheet: [balance sheet, statement of financial position]
      cash_flow: [cash flow statement, cashflow statement, statement of cash flows, cash flow, cashflow, cash flows]
      aged_receivables: [ar aging, ar ageing, a/r aging, a/r ageing, aged receivables, aged debtors, aged debt, aged ar,
        receivables aging, receivables ageing, accounts receivable aging, accounts receivable ageing, debtor ageing,
        debtors ageing, ageing, aging, aging report, ageing report, aged debtors report, ar aging report]
      aged_payables: [ap aging, ap ageing, a/p aging, a/p ageing, aged payables, aged creditors, aged ap, payables aging,
        payables ageing, accounts payable aging, accounts payable ageing, creditor ageing, creditors ageing]
      checks: [books tie, books tie out, books balance, books reconcile, tie outs, reconciliation checks,
        trial balance balance, balance sheet balance, debits equal credits, does everything tie]
      overview: [how are we doing, how did we do, how have we done, how is business, how's business, how was business,
        how are things, how is it going, how's it going, how is the business doing, how is the company doing,
        how did the business do, are we on track, what went wrong, what went well, what happened, highlights, overview,
        what should i know, what do i need to know, what should i tell the board, key takeaways, summarise the month,
        how are we doing this month end, how are we doing at month end, month end summary, summarize the month, executive summary, headlines]
      unusual: [anything unusual, anything odd, anything strange, anything weird, anything to worry about, anomalies,
        anomaly, outliers, red flags, anything out of the ordinary, anything suspicious, unusual transactions,
        unusual items, what looks unusual, what stands out, anything stand out, anything look off, anything look unusual,
        that i should look at, i should look at, before i close, before we close, anything i should worry about, surprises]
      duplicate: [duplicates, duplicate payments, duplicate invoices, duplicate bills, duplicate transactions,
        duplicate entries, paid twice, pay anything twice, double payments, anything paid twice]
      missing: [missing costs, missing accruals, missing bills, missing expenses, costs missing, anything missing]
      quiet: [customers gone quiet, customers have gone quiet, customers went quiet, customers stopped buying,
        regular customers gone quiet, regular customers stopped buying, regular customers stopped ordering,
        customers have stopped buying, customers stopped ordering, customers have stopped ordering]
      one_off: [one offs, one off costs, one off items, one off expenses, one time costs, exceptional items]
      outlook: [outlook, full year outlook, full year forecast, year end forecast, projection, full year projection,
        forecast for the full year, outlook for the year, outlook for the full year, outlook for the rest of the year,
        outturn, outturn for, forecast outturn, forecast outturn for, outlook for, where will, land, end up, will we hit budget, will we make budget, will we meet budget, landing]
      outlook_budget: [actuals plus remaining budget, actuals plus budget, actual plus remaining budget,
        actuals to date plus budget, actuals plus the remaining budget, comes in on budget, come in on budget, is on budget]
      outlook_run_rate: [run rate, annual run rate, annualised, annualized]
      outlook_runway: [runway, cash runway, how long will cash last, how long will our cash last,
        how long will the cash last, when do we run out of cash, when will we run out of cash, when will we run out of money]

  names:
    # Words of a phrase for all of the data: "across both files".
    spanning: [across, over, during, throughout]
    # With one of these, such a phrase says what to average over or to set side by side.
    spreading: [average, avg, mean, median, typical, compare, compared, comparison, trend, change, changed, split, spread, vary, each,
      every, growth, grow, differ]
    sources: [files, statements, exports, reports, sheets, tabs, downloads, spreadsheets, workbooks, csvs]
    # Words of a remark that says why a question is asked, and those by which a question points back to one.
    occasions: [committee, asked, asks, asking, wants, wanted, needs, thinking, preparing, prepping, working, putting, writing,
      planning, trying, deciding, reviewing, checking, suspect, worried, sorry, morning, afternoon, board, boss, ceo, cfo, audit, auditor, auditors, meeting, deck, slides,
      presentation, newsletter, curiosity, sanity, doing, wondering]
    # A total "per" one of these is an average. For any other, it is a breakdown.
    heads: [customer, client, user, member, subscriber, guest, patient, donor, employee, head, person]
    requests: [wants, wanted, needs]
    wages: [salary, pay, wage]
    pointers: [they, them, their, those, these, it, its, he, she, his, her, him]

  definitions:
    - {say: [half], mean: [50%]}

  numbers: {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11,
    twelve: 12, fifteen: 15, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, ninety: 90, hundred: 100}
  scales: {k: 1000, thousand: 1000, grand: 1000, m: 1000000, million: 1000000, bn: 1000000000, billion: 1000000000,
    dollars: 1, usd: 1, pounds: 1, gbp: 1, euros: 1, eur: 1, rupees: 1, quid: 1, bucks: 1, naira: 1, yen: 1, rand: 1, pesos: 1,
    "%": 0.01, percent: 0.01, per cent: 0.01}
  irregular: {bought: buy, sold: sell, paid: pay, sent: send, won: win, lost: lose, spent: spend, made: make, held: hold,
    built: build, written: write, wrote: write, taken: take, left: leave, born: birth, began: begin, begun: begin,
    people: person, children: child, men: man, women: woman, staff: staff, successful: success, succeeded: success,
    failure: fail, failures: fail, loss: lose, losses: lose, cancellation: cancel, cancellations: cancel, completion: complete,
    approval: approve, denial: deny, notification: notify, arrival: arrive, renewal: renew, conversion: convert, resolution: resolve, expiry: expire,
    expiration: expire, termination: terminate, registration: register, payment: payment, payments: payment}
