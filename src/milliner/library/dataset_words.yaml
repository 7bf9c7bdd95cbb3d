# Words that show what a table's columns and rows are, in English, German, French, Spanish and Dutch.
# Entries are separated by a comma and a space. Each is a regular expression, and is matched against whole words, in lower case and without accents or
# punctuation, so "N° de pièce" is "n de piece" and "P&L" is "p l".

# ---- In headers ----

vague_amounts: amount, value, total, sum, wert, valeur, valor, waarde
identifiers: wbs, \w+konto, \w{3,}code, cent(er|re), id, key, code, no, nr, num, number, ref, reference, sku, zip, zipcode, postcode, phone, account, acct, gl, iban, konto,
  \w+nummer, \w+nr, numero, year, yr, fy, month, quarter, week, day, period, level, version, rank, lat(itude)?, lon(gitude)?
documents: invoices?, inv, orders?, transactions?, txn?, trans, journals?, vouchers?, receipts?, bills?, documents?, doc, entry,
  payments?, tickets?, bookings?, sales?, claims?, charges?, po, rechnungs?\w*, belegs?\w*, auftrags?\w*, bestell\w*, factures?, commandes?,
  piece, facturas?, pedidos?, orden, ordine, factuur\w*, volgnr
document_suffixes: id, no, nr, n, num, number, numero, de, ref, reference, key, code, sales, purchase, unique
bare_ids: id, uuid, guid, ref, reference, number, no, nr, num, fitid
# Columns that differ between two exports of the same row, though nothing about the row has changed.
bookkeeping: index, row, row (id|no|num|number), s no, sr no, unnamed \d+, (export|extract|download|load|print|run)(ed)?( date| at| on| time)?
states: status, state, stage, statut, estado
# When a row was last changed.
revision_dates: updated, modified, changed, geandert, modifie, actualizado, gewijzigd
# Dates that are not the date of the row.
life_dates: hired?, hiring, join(ed|ing)?, birth\w*, dob, started, (employment|contract) start, eintritt\w*, embauche, issued?, originat\w*, disburse\w*, sign ?up, acquisition
starts: start date
bare_dates: (transaction |posting |post |booking )?date, datum, buchungstag, fecha, data, tanggal, дата
side_dates: birth\w*, dob, born, hired?, joined, start(ed)?, leave, expiry, expires?, expiration, due, renewal, updated, modified, last,
  exported, fallig\w*, echeance, vencimiento, verval\w*
later_dates: ship\w*, deliver\w*, paid, closed?, cancel+ed, settle\w*, value, valuta\w*, wertstellung, rentedatum, available
leaving_dates: terminat\w*, term date, leaving, left, exit, separation, resign\w*, churn\w*, cancel\w*
active: active, current, employed, currently employed, still employed
as_at_dates: as (of|at)( date)?, snapshot( date| month)?, report(ing)? date, stichtag, date d arrete, fecha de corte,
  peildatum
times_of_day: ((order|sale|transaction|txn|purchase|payment) )?time( of (day|sale))?, uhrzeit, heure, hora, tijd
hour_headers: hours?
reporting: report(ing)?
calendar: year, yr, fy, month, quarter, period, jahr, monat
rates: price, rate, ratio, pct, percent\w*, margin, average, avg, mean, per, unit cost, each, score, rating, age, preis, kurs, prix, taux,
  precio, prijs, koers
flows: revenue, sales, amount, spend, hours, sold, paid, pay, gross, net, profit, cost, total, orders, umsatz, betrag, montant, importe,
  bedrag, omzet
levels: balance, on hand, in stock, stock, inventory, outstanding, headcount, fte, closing, mrr, arr, market value, saldo, solde, bestand,
  voorraad, existencias
quantities: quantity, qty, units, menge, quantite, cantidad, aantal
counts: count, number, orders, invoices, transactions, anzahl, nombre, aantal
items: items?, products?, sku, lineitem, artikel, produit, producto
parents: parent\w*, rolls? ?up\w*, ubergeordnet\w*, padre
depths: level, depth, indent, tier, ebene, niveau, nivel
thousands: in thousands, thousands, 000s?, [kt](eur|usd|gbp), tsd, en milliers, en miles, x 1 000
cents: cents, pence, pennies, centavos, centimes, centimos, minor units?
in_cents: (in|en) (us |euro )?(cents|pence|pennies|centavos|centimes|centimos|minor units)(?! per)
undivided_currencies: jpy, krw, vnd, clp, pyg, xaf, xof, xpf
prices: price, cost
millions: in millions, millions, m(eur|usd|gbp), mio, en millions, en millones
currency_headers: currency, ccy, curr, currency code, wa?e?hrung, devise, monnaie, moneda, divisa, munt(soort)?, mena, waluta,
  moeda, valuta(code)?, devizanem, валюта, \w*币种, 币别, \w*货币

# ---- Rows that are not money ----

status_headers: status, state, result, outcome, type, flag, \w+status, statut, etat, estado, stand, zustand, stato, статус, \w*状态
void: void(ed)?, cancel+ed, cancel, cancel+ation, deleted, draft, fail(ed|ure)?, declined, denied, rejected, reverted, unsuccessful,
  payment (failed|declined), cancel+ed by \w+, wc (cancelled|failed), storniert, storno, abgebrochen, abgelehnt,
  fehlgeschlagen, geloscht, entwurf, annulee?s?, echouee?, echec, refusee?, rejetee?, brouillon, cancelad[oa], anulad[oa], fallid[oa],
  rechazad[oa], denegad[oa], borrador, geannuleerd, mislukt, geweigerd, afgewezen, vervallen, concept, annullat[oa], rifiutat[oa], recusad[oa],
  negad[oa], anulowan[aey], odrzucon[aey], отменен[ао]?, 交易关闭, 交易失败
# Rows that were never real, whatever the table holds. Other void rows are left out only of sales, spend and ledgers.
unreal: void(ed)?, deleted, storniert, storno, geloscht, anulad[oa]
# What becomes of a payment, and of little else that has a plain amount.
unpaid: fail(ed|ure)?, declined, reverted, unsuccessful, payment (failed|declined), fehlgeschlagen, echouee?, fallid[oa], mislukt
# Headers that show sales or spend, the numbers of their documents, and the numbers of payments.
trade_headers: revenue, sales, turnover, takings, spend, umsatz, ventas, omzet, lineitem, (order|invoice|line) (total|value|amount)
sales_parties: customers?, clients?, products?, items?, sku, suppliers?, vendors?
trade_documents: invoices?, inv, orders?, sales?, bills?, receipts?, po, vouchers?, journals?, rechnungs?\w*, belegs?\w*, auftrags?\w*,
  bestell\w*, factures?, commandes?, facturas?, pedidos?, orden, ordine, factuur\w*
payment_documents: transactions?, txn?, trans, payments?, charges?, payouts?, transfers?, donations?, gifts?, bookings?, reservations?,
  checks?, cheques?, zahlung\w*, paiements?, pagos?, betaling\w*, операции, 交易\w*
# What else may stand in the header of a row's own status, as "delivery" and "claim" may not.
own_status: current, final, latest, financial, fulfil+ment, approval, processing, settlement, posting, auth\w*, document, doc, record, row, line,
  item, entry, expense, purchase, balance, name, code, cd, desc\w*, of, the, de, del, du, la, da, do, der, van
# In a list of charges, those that never took any money; and the headers that show such a list.
not_taken: expired, incomplete, uncaptured, blocked, abandoned, requires( \w+)+, timed out
errors: error(ed)?
charge_headers: captured, payment intent, amount refunded, refunded amount, settlement amount, seller message
# A whole header of a flag, or of a date that only void rows have.
void_headers: (is )?(void(ed)?|cancel+ed|deleted|failed)( flag| at| on| date)?, storn(o|iert), annulee?, anulad[oa], geannuleerd
# A subscription or a contract that has been cancelled earned its money until then.
ongoing: subscriptions?, plans?, mrr, arr, contracts?, polic(y|ies), memberships?, renewal, abonnements?
yes: true, 1, yes, y, x, ja, j, oui, si, wahr, vrai
# as a type, a draft is a way to pay
cheques: draft
fees: fees?, gebuhr\w*, frais, comision\w*, tarifas?, taxas?, tariffa, commissione, avgift, gebyr, oplata, poplatek
memo: memo, non posting, informational, 不计收支
# What a statement calls its balances and its own totals, and the words that may follow those besides a date.
opening_balances: (opening|beginning|starting|start|previous|initial|prior)( ledger| account| cash)? balance, (balance )?brought forward,
  balance (b.?f|forward), balance at (the )?(start|beginning)( of( the)? \w+)?, solde (en |de )?debut( de periode)?,
  likutis pradziai, algsaldo, alkusaldo, sakuma atlikums, anfangs(saldo|bestand), (alter|vorheriger) (kontostand|saldo), saldovortrag, ancien solde,
  solde (initial|precedent|d ouverture), saldo (inicial|anterior|iniziale|poczatkowe), (begin|oud |vorig )saldo,
  (ingaende|inngaende|primo) ?saldo, pocatecni zustatek, nyito egyenleg, входящии остаток, 期初余额
closing_balances: (closing|ending|end|final|new|end of day|daily)( ledger| account| cash)? balance, (balance )?carried forward, balance c.?f,
  balance at (the )?end( of( the)? \w+)?, solde (en |de )?fin( de periode)?, likutis pabaigai, lop(p|pu)saldo, beigu atlikums,
  (end|schluss|tages(end)?)(saldo|bestand), neuer (kontostand|saldo), nouveau solde, solde (final|de cloture),
  saldo (final|finale|actual|atual|koncowe|do dia), s a l d o, (eind|nieuw )saldo, (utgaende|ultimo) ?saldo, konecny zustatek,
  zaro egyenleg, исходящии остаток, 期末余额
statement_totals: total (debits|credits|withdrawals|deposits|paid (in|out)|money (in|out)), (debit|credit) turnover, apyvarta, kaive,
  apgrozijums, total des (operations|mouvements)
bare_balances: saldo, solde, kontostand
after_balances: as, at, of, on, per, vom, am, zum, au, al, em, jan\w*, feb\w*, mar(ch)?, apr\w*, may, june?, july?, aug\w*, sep\w*, oct\w*,
  nov\w*, dec\w*
# In a line above or below the table.
balance_words: balance, saldo, solde, kontostand, zustatek, egyenleg, остаток
other_balances: available, average, minimum, verfugbar\w*, disponible, disponibile, dostepne, limit, points, rewards?
# Rows that a bank has not booked yet.
pending: pending( transactions?)?, authori[sz]ed, processing, reserved, on hold, (umsatz )?vorgemerkt, ausstehend, offen, en attente,
  pendiente, pendente, autorizzato, in behandeling, reserverat, reservert, blokada, в обработке
pending_headers: (is )?pending
booking_headers: info, section, статус
opening: opening, beginning, starting, previous, before
unnamed: column \d+
memo_headers: impact, effect, auswirkung, posting
# A whole header of a flag that memo rows lack.
effect_headers: (affects?|impacts?|hits?) (the )?balance, (is )?posting
"no": false, 0, no, n, nein, non, nee
type_headers: type, kind, category, \w*art, typ, \w+typ, tipo, soort, document, nature
credit_notes: credit (note|memo)s?, (sales|customer|purchase|supplier|vendor) (credit( note)?|return|refund), refunds?, returns?,
  refund receipt, cn, sc, pc, crn, accreccredit, (out|in) refund, gutschrift, erstattung, retoure, avoir, remboursement, retour,
  nota de credito, abono, factura rectificativa, devolucion, reembolso, creditnota, creditfactuur, terugbetaling
# The letters in a document's number.
credit_ids: cn, crn, cm, scn, gs, av, nc
invoice_ids: inv, si, sin, re, rg, fa, fac
charges: invoices?, (sales|customer|purchase|supplier|vendor|tax) (invoice|receipt), sales?, orders?, bills?, charges?, purchases?,
  payments?, inv, si, pi, accrec, (out|in) invoice, rechnung, verkauf, facture, vente, factura, venta, factuur, verkoop

# ---- Money out and money in ----

# A whole header, less any currency and any word for "amount"; or a whole cell of a column that marks direction.
money_out: debits?, dr, db, dbit, d, withdrawals?, withdrawn, (money|paid|cash|payments?) out, out, outflows?, outgoings?, outgoing, spent,
  charges?, expenses?, soll, s, belastung(en)?, ausgang, ausgaben?, lastschrift, abgang, sorties?, depenses?, retraits?, cargos?, debe,
  debito, retiros?, gastos?, af, debet, uit, uitgaven?, obciazenia, vydaje?, (out|debit)flow, debited, addebiti?, uscit[ae], dare, saidas?,
  uttag, ut( fra konto)?, haevet, wydatki, kiadas, terheles, borc, расход, разход, списани[ея], дебет, 支出, 借, 借方, 取出(金额)?, 出金額?, お?引出し?金?額?
money_in: credits?, cr, crdt, c, k, deposits?, (money|paid|cash|payments?) in, in, inflows?, incoming, received, receipts?, income, lodgements?,
  haben, h, gutschrift(en)?, eingang, einnahmen?, zugang, entrees?, recettes?, depots?, abonos?, haber, credito, depositos?, ingresos?, bij,
  kredit, inkomsten, uznania, prijem, credited, accrediti?, entrat[ae], avere, entradas?, insattning, inn( pa konto)?, indsat,
  wplywy, bevetel, jovairas, alacak, приход, поступлени[ея], кредит, 收入, 贷, 贷方, 存入(金额)?, 入金額?, お?預入れ?金?額?
# Types of transaction that are money out, in a column whose other values say which way they went.
outflow_types: (card |pos |debit card )?purchase, (bank |service )?(fee|charge), atm( withdrawal)?, check, cheque, direct debit, standing order
amount_words: amt, betrag, montant, importe, bedrag, importo, belopp, euros?, dollars?, \w*金额, (transaction|txn)
currency_names: euros?, dollars?, pounds, sterling, 元
# Of two amounts or currencies, the account's own and the one in which something was bought.
billed: bill(ed|ing), book(ed|ing), account, balance, settle\w*, buchungs\w*, счета, платежа, (记账|入账|结算)\w*
foreign: orig, original\w*, foreign, local, fremd\w*, origine, oorspr\w*
debits: debits?, dr, soll, debe, debet
# Headers of a bookkeeper's list, where a debit is not money out.
voucher_headers: (vch|voucher) type
voucher_numbers: vch (no|num|number)
sides: direction, indicator, sign, side, impact, dc, d c, d k, s h, kennzeichen, richtung, sens, signo
means_of_payment: card, funding, payment, method, tender
# out beside "Receipts", and in beside "Charges"
payments: payments?
direction_headers: type, direction, indicator, sign, side, impact, flow, debit, credit, dr, cr, d c, dc, d k, af, bij, soll, haben, s h,
  kennzeichen, richtung, art, sens, tipo, signo, details, column \d+
# The amount of a transaction, the likeliest first.
amounts: (billing|billed|booking|posted|settled) amount, amount, (transaction|txn|trans|payment) (amount|amt|value), amount total,
  source amount( after fees)?,  total amount, amt, betrag, buchungsbetrag, bedrag, transactiebedrag, montant( de l operation)?, importe, monto, importo, valor,
  kwota\w*( operacji| transakcji)?, (zauctovana )?castka, belopp, bel[oø]b, belop, summa, suma, maara, (tranzakcio )?osszege?, tutar,
  сумма( пересчитанная)? в валют[еу] счета, сумма платежа, сумма( операции)?, (记账|入账|结算|实付|人民币)金额, (交易)?金额, 金額,
  (original )?gross( transaction)?( amount| amt)?, brutto, brut, (valor |importe )?bruto, lordo, net, net amount, value, sum, total, money
# Headers of figures that run as a balance does, but are not cash.
not_cash_headers: hours, days, points, miles, units, quantity, qty, stock, on hand, revenue, sales, profit, margin, loss, p l, pnl, cost,
  budget, variance, change, growth, return, score, mrr, arr, headcount, temp\w*, weight
# elsewhere it is revenue
bank_amounts: umsatz
balances: (running ?|progressive )?(account |ledger |cash |available |closing |current |new |stock )?bal(ance)?( amount| after( \w+)?)?,
  running total, (bokfort )?\w*saldo( \w+){0,3}, solde( \w+){0,2}, kontostand, zustatek, guthaben, egyenleg, bakiye, остаток, \w*余额, \w*残高
account_headers: (gl |ledger |nominal |bank )?(account|acct|acc)( name| code| no| number| id)?, nominal( code)?, gl( code)?,
  (sach|auftrags)?konto(nummer)?, compte, cuenta, rekening(nummer)?, iban( bban)?, wallet, product
account_classes: assets?, liabilit(y|ies), equity, capital, receivables?, payables?, revenue, overheads?, cost of (sales|goods)
ledger_accounts: n c, account, acct, nominal, gl, sachkonto, konto, compte, cuenta, grootboek\w*
account_types: type, class, group, category
surely_bank_headers: buchungsbetrag, buchungstext, kontonummer, valuta ?dat(um|e), end to end id, counteraccount, iban, bic, sort code, counterparty, buchungstag, verwendungszweck, wertstellung, tegenrekening
bank_accounts: current, checking, chequing, savings?, card, visa, mastercard, amex, wallet, paypal, business, joint, giro\w*, tagesgeld,
  spar\w*, courant, livret, corriente, ahorros?, betaal\w*, spaar\w*, \w*\d{7}\w*
bank_headers: iban, bic, sort code, counterparty, payee, merchant, check, cheque, post(ing|ed)? date, value date, verwendungszweck,
  buchungstag, buchungstext, wertstellung, libelle, date de valeur, concepto, fecha valor, tegenrekening, mededelingen
descriptions: (transaction )?(description|details|narrative), memo, particulars, narration, verwendungszweck, buchungstext, libelle,
  concepto, descripcion, omschrijving, descrizione, descricao, historico, beskrivning, opis( operacji)?, описание( операции)?, \w*摘要
# What people call the account that a list of transactions is of.
card_names: card, credit card
processor_names: paypal, stripe, venmo
party_names: payee, supplier, merchant, counterparty
payees: (payee|merchant|counterparty|partner|beneficiary)( name)?, name, paid to, \w* ?empfanger( \w+)?, beguenstigter( \w+)?,
  beneficiaire, beneficiario, naam( \w+)?, tegenrekeninghouder, tegenpartij
gross: gross( transaction)?( amount)?, brutto, brut, (valor |importe )?bruto, lordo
card_headers: card ?member, card ?holder, card no, card number, card used, merchant( name)?, 卡\w*四位
row_types: type, category, description, typ, tipo, beschreibung
sales_headers: customers?, clients?, products?, items?, sku, quantity, qty, invoice, order, kunde, cliente, klant
payment_numbers: transactions?, trans, txn, payments?, ref(erence)?
# In the header of a payment's amount, and in that of some other amount beside a supplier.
sums: amount, amt, value, total, (in|ex)c(l|luding|ludes)? vat, betrag, montant, importe, bedrag, valor
other_sums: refunds?, rebates?, discounts?, credits?, (vat|tax) (amount|value), due, outstanding, budget\w*, forecast, contract,
  saving\w*, sales?, revenue, commission
customer_headers: customers?, clients?, buyers?, lineitem, kunde, cliente, klant
supplier_headers: suppliers?, vendors?, beneficiary name, lieferant, fournisseur, proveedor, leverancier
# In a description or a category.
card_repayments: thank you, autopay, auto pay, (online|mobile|internet|automatic|direct debit|ach) payment, directpay, 还款
# What a card's own statement calls its repayment, which is money in.
repayments_received: payment\W+(received\W+)?thank( you)?, paiement\W+merci, zahlung\W+danke, su pago\W+gracias,
  payment received, zahlung erhalten, paiement recu, pago recibido, pagamento recebido, betaling ontvangen
collected: (total|amount) (collected|charged)
refunds: refund(s|ed)?, (ruck)?erstattung, ruckzahlung, remboursement, reembolso, devolucion, estorno, rimborso, terugbetaling, zwrot,
  возврат, 退款, 退货
repayments: repayments?
discounts: discounts?, promotions?, promotional, rebates?, rabatte?, remises?, descuentos?, korting
# An amount after such deductions.
results: net, after, before, pre, post, less, excl\w*, incl\w*
rewards: cash ?back, rewards?, bonus, interest, 奖励
payouts: payouts?, (general|user initiated) withdrawal, withdraw funds, allgemeine abbuchung, auszahlung, virement standard, retirada( geral)?
own_transfers: transfer (to|from) (my |own )?(\w+ )?(savings?|checking|current|reserve|pot|vault), (internal|own account|pot|inter ?account) (transfer|xfer),
  transfer between (own )?accounts, umbuchung, eigenubertrag, ubertrag (auf|vom?n?) (tagesgeld|spar)\w*, virement interne, virement vers (epargne|livret), traspaso,
  (naar|van) (\w+ )?spaarrekening, eigen rekening
# What a payment processor moves between its own accounts and its user's, besides payouts.
processor_transfers: (bank|card|credit card) deposit, add funds, currency conversion, (account|payment|reserve) (hold|release),
  bankgutschrift, wahrungsumrechnung, einbehaltung, conversion de (devise|divisas?), conversao de moeda
transfers: to, from, transfers?, xfer, tfr, trf, credit card payment, card payment, uberweisung, virement, transferencia, overboeking
transfer_categories: (internal |account )?transfers?, credit card payments?, umbuchung(en)?, virements? internes?, traspasos?
category_headers: category, kategorie, categorie, categoria
