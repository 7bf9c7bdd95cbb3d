# Words that show how files relate, in English, German, French, Spanish and Dutch. They are written as those of
# dataset_words.yaml are.

# ---- In the names of files, folders and sheets ----

# What a table is about. Tables that differ in a `distinct` topic are never combined, even with the same headers.
distinct_topics:
  budget: budgets?, budgeted, plan, planung, presupuestos?, begroting, aop
  forecast: (re)?forecasts?, fcst, projections?, outlook, prognose, previsions?, previsiones, pronostico
  target: targets?, quotas?, goals?, ziele?, objectifs?, objetivos?, doelen
  returns: returns?, refunds?, credit notes?, credit memos?, credits, rebates?, gutschriften, retouren, avoirs?, devoluciones
  purchases: purchases?, purchasing, expenses?, expenditures?, spend, spending, costs?, bills, opex, cogs, outgoings?,
    withdrawals, payments made, einkauf, ausgaben, kosten, eingangsrechnungen, achats?, depenses?, compras?, gastos?,
    inkoop, uitgaven
  receivable: ar, a r, receivables?, debtors?, debitoren, forderungen, creances, cobrar, debiteuren
  payable: ap, a p, payables?, creditors?, kreditoren, verbindlichkeiten, dettes, pagar, crediteuren
  profit and loss: p l, pl, pnl, profit (and )?loss, income statement, guv, bwa, compte de resultat, perdidas y ganancias,
    winst en verlies
  balance sheet: balance sheet, bs, financial position, bilanz, bilan, balance general, balans
  cash flow: cash ?flows?, kapitalfluss\w*, flux de tresorerie, flujo de caja, kasstroom
  trial balance: trial balance, tb, susa, saldenliste, balance de comprobacion, (proef|saldi)balans
  quotes: quotes?, quotations?, estimates?, pipeline, opportunities, leads, angebote, devis, offertes
  payroll: payroll, wages, salaries, lohn\w*, gehalt\w*, paie, nominas?, salarissen
  gross: gross, brutto, brut, bruto
  net: net, netto, neto
  units: units, volumes?, quantit(y|ies), qty, mengen?
  joiners: hires, joiners, starters
  leavers: leavers, terminations, exits, churn(ed)?, cancellations
  opening: opening
topics:
  sales: sales?, revenues?, turnover, income, takings, umsatz, erlose, einnahmen, verkaufe?, ventes?, recettes, ventas?,
    ingresos, omzet, verkopen?
  orders: orders?, auftrage, bestellungen, commandes?, pedidos?, bestellingen
  invoices: invoices?, billings?, rechnungen, factures?, facturas?, facturen
  payments: payments?, receipts?, collections?, deposits, zahlungen, paiements?, pagos?, betalingen
  payouts: payouts?
  shipments: shipments?, deliveries, lieferungen, livraisons?
  bank: bank\w*, statements?, checking\d*, chequing, savings, current account, kontoauszug, umsa?e?tze, girokonto, releves?, banque,
    extractos?, banco, movimientos, afschrift(en)?, mutaties
  card: cards?, creditcard, visa, mastercard, amex, kreditkarte, carte, tarjeta
  ledger: ledgers?, gl, journals?, postings, cash ?book, hauptbuch, grand livre, libro mayor, grootboek
  hours: hours, timesheets?, stunden, heures, horas, uren
  stock: stock, inventory, on hand, holdings?, positions?, portfolio, bestand, lager\w*, inventur, inventaire, inventario,
    existencias, voorraad
  balances: balances?, snapshots?, backlog, pipeline, wip, mrr, arr, asset register, salden, soldes, saldos
  open items: open (items?|invoices?|bills?|orders?), outstanding, unpaid, overdue, (invoices?|bills?) (due|owed|owing), ag(e?ing|ed), offene posten, opos, balance agee,
    encours, pendientes, openstaand\w*
  staff: staff, employees?, headcount, roster, personnel, workforce, members, subscribers, mitarbeiter, effectifs?, salaries,
    empleados, plantilla, medewerkers
  customers: customers?, clients?, contacts, kunden, clientes, klanten
  suppliers: suppliers?, vendors?, lieferanten, fournisseurs, proveedores, leveranciers
  products: products?, items, catalog(ue)?, price ?list, prices, artikel, produits, productos, producten
  accounts: accounts, account list, chart of accounts, coa, kontenplan
actuals: actuals?, ist, reel, realise, real, werkelijk
movements: movements?, moves, transactions?, changes, usage, sold, received, issued, bewegungen, mouvements
year_to_date: ytd, fytd, (year )?to date, so far, cumulative, cumulated, kumuliert, cumule?, acumulados?, cumulatief
# Figures that may run on from before the period that is named.
running: thru, through, qtd, rolling, trailing, ltm, ttm, l12m
# The word after one of these is not what the table is about.
asides: vs, versus, against, incl, including, excl, excluding
year_ends: year end(ing|ed)?, ye, fye
summaries: summary, pivot\w*, overview, dashboard, totals, recap, zusammenfassung, ubersicht, resume, synthese, resumen, overzicht
levels_of_detail: lines?, items?, headers?, by, per, daily, weekly, monthly, quarterly, annual, yearly
# A file or a member that may hold all the others.
wholes: all, total, grand total, totals, consolidated, combined, group, overall, master, world, gesamt, alle, konzern, tous,
  groupe, consolide, todos, grupo, consolidado, totaal, geconsolideerd
# Versions, from the earliest. A name with none of these stands between `early` and `late`.
superseded: old, older, backup, bak, archived?, superseded, obsolete, previous, prev, wrong, do not use, alt, sicherung, ancien,
  antiguo, oud
early: unadjusted, unaudited, (first|1st) (pass|cut), (before|pre) (audit|close|review|adjustments?),
  draft, prelim(inary)?, provisional, original, orig, raw, dirty, messy, unclean(ed)?, initial, entwurf, vorlaufig, brouillon, provisoire, borrador,
  concept, voorlopig
late: adjusted, (second|2nd) (pass|cut), (after|post) (audit|close|review|adjustments?),
  revised, rev, revision, corrected, amended, updated?, restated, fixed, new, latest, reissued, resubmitted, re ?export(ed)?, resent, clean(ed)?,
  de ?dup(ed|licated), re ?run, redone,
  korrigiert, neu, aktualisiert, uberarbeitet, corrigee?, revisee?, nouveau, corregid[oa]s?, revisad[oa]s?, nuevo,
  gecorrigeerd, herzien, nieuw
final: final, finale, approved, audited, signed off, endgultig, definiti[fv][aeo]?, definitief, def
numbered_stages: revised, corrected, amended, updated, final
# It holds only the rows that changed.
patches: corrections?, amendments?, updates, fixes, delta, korrekturen, correcciones, correcties
# One of several of which only one can count, with no telling which.
alternatives: copy( of)?, conflicted copy, kopie( von| van)?, copie( de)?, copia( de)?, base( case)?, best( case)?,
  worst( case)?, upside, downside, stretch, optimistic, pessimistic, conservative, scenario, option, high, low, test
filler: export(ed)?, extract, download, report, data, file, table, list, dump, detail(s|ed)?, of, the, for, by, and, to, from, as,
  at, on, in, sheet\d*, tabelle\d*, feuil\d*, hoja\d*, blad\d*, part, page, batch, monthly, month, end, bericht, daten, teil, seite,
  rapport, informe, de, csv, xlsx?
# What a number in a name may count, rather than the pieces of one export.
outlets: stores?, shops?, kiosks?, vans?, trucks?, machines?, terminals?, stalls?, depots?, warehouses?, plants?, offices?,
  hotels?, restaurants?, cafes?, clinics?, teams?, dept, departments?, divisions?, branch(es)?, tills?, registers?, pos, sites?, outlets?, locations?, regions?, entity, company, unit,
  account, filiale, kasse, magasin, caisse, tienda, caja, winkel, kassa
# Files that are kept beside the data, and hold none of it.
placeholders: templates?, samples?, examples?, dummy, test data, vorlage, beispiel, muster, modele, plantilla, sjabloon
pieces: parts?\d*, pages?, batch, chunks?, exports?, downloads?, extracts?, teil, seite, partie, parte, deel
exports: export(ed)?, extract, download, dump, report, as (of|at), to
# Words that show a place, a company or a department by themselves.
entity_words: north\w*, south\w*, east\w*, west\w*, central, nord, sud, ost, emea, apac, amer\w*, latam, usa?, uk, eu, de, fr, nl, es, it, hr, europe, asia, online, retail,
  wholesale, ltd, limited, inc, llc, plc, gmbh, sarl, bv, sales, marketing, finance, operations, ops, engineering, admin\w*, support,
  legal, product(ion)?, logistics, web, amazon, ebay, etsy, shopify, cash, card, corp, ag, pty, llp
# Countries, states and large cities, and words that most often end the name of a place.
places: street, road, avenue, lane, square, park, mall, plaza, quay, harbou?r, airport, station, downtown, uptown, midtown, city, town,
  \w{3,}(ton|ville|burgh?|bury|field|ford|mouth|chester|caster|side|wich|dorf|stadt|heim|hausen|land|shire), midlands, nordics?, benelux, dach,
  iberia, africa, pacific, argentina, australia, austria, belgium, brazil, britain, canada, chile, china, colombia, czechia, denmark,
  egypt, france, germany, greece, hungary, india, indonesia, israel, italy, japan, kenya, korea, malaysia, mexico, netherlands, nigeria,
  norway, peru, philippines, portugal, romania, singapore, spain, sweden, turkey, uae, vietnam, wales, espana, osterreich, schweiz,
  arizona, california, colorado, florida, georgia, illinois, michigan, nevada, ohio, ontario, oregon, quebec, texas, utah, virginia,
  aberdeen, bath, belfast, birmingham, bristol, cambridge, cardiff, cork, coventry, derby, dublin, exeter, galway, glasgow, hull, leeds,
  leicester, liverpool, london, newcastle, nottingham, york, atlanta, austin, baltimore, boise, calgary, charlotte, chicago, dallas,
  denver, detroit, los angeles, miami, minneapolis, montreal, orlando, ottawa, philadelphia, phoenix, reno, san \w+, seattle, tampa, toronto,
  tucson, vancouver, berlin, bern, basel, bonn, bremen, cologne, dresden, frankfurt, geneva, graz, hannover, koln, leipzig, linz,
  munchen, munich, stuttgart, vienna, wien, zurich, bordeaux, lille, lyon, marseille, nantes, paris, strasbourg, toulouse, amsterdam,
  antwerp(en)?, bruges, brussels?, eindhoven, gh?ent, rotterdam, utrecht, barcelona, bilbao, lisboa, lisbon, madrid, malaga, porto,
  sevilla, valencia, milano?, naples, roma, rome, turin, athens, bergen, budapest, copenhagen, helsinki, krakow, oslo, prague, stockholm,
  warsaw, adelaide, brisbane, melbourne, perth, sydney, bangalore, bangkok, beijing, chennai, delhi, dubai, hong kong, mumbai, osaka,
  pune, seoul, shanghai, tokyo, cairo, johannesburg, lagos, nairobi, bogota, buenos aires, lima, santiago, sao paulo
# Marks of a version that also start the name of a place, unless one of `after_marks` follows.
place_prefixes: new, old, high, low, base, best, neu, alt, nuevo, nieuw, oud
after_marks: do, dont, case, version, format, system, layout, one, numbers, figures, prices, rates, growth
# Other names for the column that a file's name becomes.
entity_names: entity, company, region, branch, store, site, location, country, source, file

# ---- In headers ----

# Headers that are the same column under another name. The first is what they stand for.
same_headers:
  - date, datum, fecha, dt, day, transaction date, txn date, trans date
  - amount, amt, betrag, montant, importe, bedrag
  - revenue, sales, turnover, umsatz, ventes, chiffre d affaires, ventas, ingresos, omzet
  - customer, client, cust, kunde, cliente, klant
  - supplier, vendor, lieferant, fournisseur, proveedor, leverancier
  - product, item, artikel, produkt, produit, producto
  - quantity, qty, units, menge, quantite, cantidad, aantal
  - description, desc, details, narrative, beschreibung, libelle, descripcion, omschrijving
  - invoice, inv, rechnung, facture, factura, factuur
  - department, dept, abteilung
  - employee, staff, mitarbeiter
header_filler: name, no, nr, num, number, of, the, total
# Columns that change as a row is worked on.
progress: status, state, stage, paid, due, outstanding, open, balance, cleared, reconciled, updated, modified, notes?, comments?,
  statut, estado, bezahlt, saldo
# What a status moves from, and what it moves to.
early_states: open, unpaid, pending, new, due, overdue, outstanding, sent, issued, invoiced, submitted, processing, in progress,
  awaiting( \w+)?, unshipped, unfulfilled, offen, ouverte?, impayee?, pendiente, openstaand
late_states: paid, closed, settled, cleared, completed?, done, shipped, delivered, fulfilled, bezahlt, payee?, reglee?, pagad[oa], betaald
# Columns that no total depends on.
descriptive_headers: customers?, clients?, suppliers?, vendors?, products?, regions?, city, country, address, email, phone, owner, rep,
  salesperson, kunde, cliente, klant
remarks: notes?, comments?, remarks?
# Figures that belong to a period, beside the `flows` of dataset_words.yaml; and figures that never do.
period_figures: rent, fees?, charges?, salary, wages?, bonus, commission, expenses?, income, tax, vat, interest, depreciation, usage,
  premiums?, visits, calls, tickets, units, quantity, qty, actuals?
book_values: book value, nbv, accumulated, carrying (amount|value)
# Columns that differ from one export to the next, whatever its rows are of.
export_headers: source, file, version, batch, run, export
# With "id", "no" or "code" after it, such a word numbers documents. Alone, it may be a category.
numbered_documents: reservations?, confirmations?, shipments?, consignments?, deliver(y|ies), quotes?, expenses?, donations?, gifts?,
  transfers?, payouts?, refunds?, trips?, rides?, appointments?, visits?, cheques?, (sales|work|purchase) orders?, so, deals?, vch
unpaid_amounts: (still|left|yet) to (pay|collect), due, owed, owing, unpaid, remaining, outstanding, open (balance|amount)
open_amounts: open (balance|amount), (amount|balance) (owed|owing|remaining), outstanding, days overdue, ag(e?ing), offen\w*, restant du, openstaand
