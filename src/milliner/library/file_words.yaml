# Words that show how a saved file is laid out. Each entry is a regular expression, matched in any letter case,
# and valid in both Python and RE2.

months:
  - January|Jan|Januar|Jänner|janvier|janv|enero|ene|gennaio|gen|januari|janeiro
  - February|Feb|Februar|février|févr|fév|febrero|febbraio|februari|fevereiro|fev
  - March|Mar|März|Mär|Mrz|mars|marzo|maart|mrt|março
  - April|Apr|avril|avr|abril|abr|aprile
  - May|Mai|mayo|maggio|mag|mei|maio|maj
  - June|Jun|Juni|juin|junio|giugno|giu|junho
  - July|Jul|Juli|juillet|juil|julio|luglio|lug|julho
  - August|Aug|août|agosto|ago|augustus|augusti
  - September|Sept|Sep|septembre|septiembre|settembre|setembro
  - October|Oct|Oktober|Okt|octobre|octubre|ottobre|ott|outubro
  - November|Nov|novembre|noviembre|novembro
  - December|Dec|Dezember|Dez|décembre|déc|diciembre|dic|dicembre|dezembro
weekdays: ["(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day)?"]

# Cells that mean "nothing here", and cells that stand for a value that is not known.
blank: ["[$€£¥]? *[-–—]+ *[$€£¥]?", "null", '\\N', '\.']
unknown: ['n\.?/?a\.?', "nan", "nat", "none", "nil", 'n\.?/?m\.?', "tb[dc]", "unknown", '\?+', '\.\.+', "…", "[-+]?inf(?:inity)?", 'k\.a\.',
  not available, not applicable]
pending: [pending, processing, offen, vorgemerkt, ausstehend, en attente, en cours, pendiente, in behandeling, reserverat,
  reservert, reserveret, hold]

currencies: [
  "Â£", "â‚¬", '(?:US|AU|CA|NZ|HK|MX|NT|[ACRS])?\$', "[€£¥￥₹₩₽₺₪₫₱₦฿元円Ł]", 'kr\.?', "zł", "Kč", "Ft", 'Fr\.', 'Rs\.?', "Rp", "RMB",
  USD, EUR, GBP, JPY, CNY, CHF, CAD, AUD, NZD, SEK, NOK, DKK, PLN, CZK, HUF, RON, TRY, RUB, UAH, INR, SGD, HKD, TWD, KRW,
  THB, IDR, MYR, PHP, VND, PKR, AED, SAR, ILS, EGP, ZAR, NGN, KES, BRL, MXN, ARS, CLP, COP, PEN, BDT, LKR, NPR, QAR, KWD, BHD,
  OMR, JOD, BGN, HRK, RSD, ISK, RUR, KZT, GHS, UGX, TZS, XOF, XAF, UYU, BTC,
]
# Windows-1250 has Ł where Windows-1252 has £, and a file with no other accents reads as either. The others are
# UTF-8 that was once read as Windows-1252.
same_signs: {"Ł": "£", "Â£": "£", "â‚¬": "€"}
currency_codes: {"€": EUR, "£": GBP, "US$": USD, "₹": INR, "R$": BRL}
# What may follow a number to multiply it, as a power of ten.
powers: {K: 3, TSD: 3, TSD.: 3, M: 6, MM: 6, MN: 6, MIO: 6, MIO.: 6, MLN: 6, B: 9, BN: 9, MRD: 9, MRD.: 9}
# What may stand after an amount, in a column of its own, to say which way it went.
side_marks: [CR, DR, C, D, S, H]
# Amounts that carry these signs are written with a decimal point.
point_currencies: ['(?:US)?\$', "£", "¥", "₹"]

# The last word of a header.
identifier_headers: [
  id, key, code, "no", nr, num, number, "#", ref, reference, sku, zip, zipcode, postcode, phone, fax, account, acct, gl,
  konto, cent(?:er|re), version, wbs, outline,
]
date_headers: [date, dt, '\w*datum', fecha, buchungstag, wertstellung, data, '\w*dato', dátum, дата, '\w*日期', '\w+日', '\w*日付']
year_headers: [year, yr, fy, jahr, année, año, anno, ano, jaar]
# Any word of a header.
moment_headers: [created, updated, modified, time, timestamp, ts, datetime, epoch, unix, at, "on", arrival, start, end]
duration_headers: [hours, hrs, duration, elapsed, spent, worked, logged, tracked, overtime, billable, '\w*stunden', dauer,
  arbeitszeit, heures, durée, horas, duración, uren, duur]
rate_headers: [rate, price, wage, hourly, per, unit, each, preis, satz, prix, taux, precio, tarifa, prijs, tarief]
minute_headers: [minutes, mins, minuten, minutos]
money_headers: [amount, amt, revenue, sales, costs?, price, value, total, spend, budget, profit, income, expenses?, salary,
  fees?, balance, arr, mrr, funding, betrag, umsatz, kosten, montant, importe, ventas, bedrag, omzet]
# A whole header.
pivot_headers: [row labels, column labels, "(?:sum|count|average) of .+", "sum - .+", zeilenbeschriftungen, summe von .+,
  étiquettes de lignes, somme de .+, etiquetas de fila, suma de .+, rijlabels, som van .+]
default_sheets: ['(?:sheet|tabelle|feuil|hoja|blad|foglio|planilha|лист) ?\d*']
period_headers: [day, month, period, posted]
# Beside these, a bare year is that in which a car, a book or a film was made.
vintage_headers: [vin, plate, odometer, isbn, author, director]
# Before "year" and "month", these do not date the row in calendar years.
undating_words: [fiscal, financial, fin, fy, tax, accounting, academic, school, birth, dob, exp, expiry, expiration, card]
calendar_year_headers: [year, yr, calendar year, jahr, année, año, anno, ano, jaar]
month_headers: ["month(?:[ _]?(?:name|number|num|no))?", monat, mois, mes, mese, maand]
balance_headers: ['(?:running[ _]?|account |ledger )?bal(?:ance)?\W*(?:\(?[a-z]{3}\)?)?', saldo, solde, kontostand]
quarter_headers: [quarter, qtr, quartal, trimestre]
# Any word of a header that stands beside period columns and is worked out from them.
derived_headers: [ytd, year to date, qtd, ltm, ttm, fy, "h[12]", full year, var, variance, change, diff, difference, delta, growth, vs, yoy, avg, average, share]
scenario_letters: {A: Actual, B: Budget, E: Estimate, F: Forecast, P: Plan}

totals: [
  "(?:grand |sub[- ]?|overall |report |page )?totals?", sum, "(?:gesamt|zwischen|end)?summe", "(?:ins)?gesamt",
  gesamtergebnis, total général, sous-total, total general, totale, "(?:sub)?totaal", summa, razem, итого, всего,
  合计, 总计, 小计, 合計, 総計, 小計, 합계,
]
# Of those, the words that can also be somebody's name.
total_names: [total, sum, summa, totale]
# Labels that are totals only where they add up.
wholes: ['all(?: \w+)?', overall, combined, consolidated]
statistics: [average, avg, mean, median, min, minimum, max, maximum, count, durchschnitt]
# The start of a line below a table.
footers: ['(?:sources?|notes?|quelle|records?|rows|record count|row count) *:', '(?:generated|exported|printed|prepared)\b', 'page \d', end of, confidential, '\*', "```", '\(?\d+ rows']

# Lines that a report always works out from other lines.
results: [
  "(?:profit|loss).* (?:before|after) tax(?:ation)?",
  "gross (?:profit|margin|loss)", "net (?:operating |other |ordinary )?(?:income|profit|loss|earnings|result|margin)",
  "operating (?:profit|loss|result|margin)", "(?:adjusted )?ebit(?:da)?", "contribution margin",
  "(?:net )?(?:profit|income|earnings|loss) (?:before|after|for the) .+", "net cash (?:flows?|provided|used|from|generated)(?: .+)?",
  "net (?:increase|decrease|change|movement).* in cash.*", net assets, rohertrag, "(?:betriebs|jahres)ergebnis", jahresüberschuss,
  résultat net,
]
# Lines that are results in some reports and plain lines in others: they count as results where they add up.
possible_results: ["net .+", ".*(?:income|result|margin|ergebnis|funds|equity|capital employed|contribution)",
  '.*\b(?:profit|loss|surplus|deficit)\b.*']
opening_balances: ["(?:opening|beginning|starting) (?:cash|(?:cash |bank )?balance)", "(?:cash|balance).* (?:beginning|start) of .+", "balance (?:brought forward|b/f)", anfangsbestand]
opening_headers: ['(?:(?:opening|beginning|starting)(?: bal(?:ance)?)?|(?:bal(?:ance)? )?(?:brought forward|b/?f(?:wd)?))']
closing_headers: ['(?:(?:closing|ending)(?: bal(?:ance)?)?|balance|(?:bal(?:ance)? )?(?:carried forward|c/?f(?:wd)?))']
closing_balances: ["(?:closing|ending|available) (?:cash|(?:cash |bank )?balance)", "(?:cash|balance).* end of .+", "balance (?:carried forward|c/f)", endbestand]
memo_lines: ["(?:of which|thereof|davon|dont) .+"]
