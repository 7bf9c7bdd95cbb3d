# The words with which a model's sentence in another language is checked, each under the English word that it is read as.
# Case and accents do not matter. A figure in a language that is not here keeps the platform's own label.
# `separators` are those of thousands and of decimals. What is under `it` says nothing, but looks like an English word.
de:
  separators: ".,"
  the: der, die, das, den, dem, des, ein, eine, einem, einen, einer, unser, unsere, unserem, unseren, unserer
  it: es, sie, wir, er, sich, hat, haben, hatte, hatten, also, fall, was, will, damit, davon, dabei, am, an, ja, nur, noch, auch, so
  and: und, sowie
  but: aber, jedoch, während, sondern
  with: mit
  in: im, in, bei, beim, für, pro, je, aus
  of: von, vom
  to: auf, bis
  by: um
  between: zwischen
  than: als
  against: gegenüber, im vergleich zu, im vergleich zum, verglichen mit
  followed by: gefolgt von
  was: ist, sind, war, waren, betrug, betrugen, beträgt, betragen, lag bei, lagen bei, liegt bei, lag, lagen, liegt, erreichte
  not: nicht, kein, keine, keinen, nie
  without: ohne, außer
  would: würde, würden, wäre, wären, hätte, hätten, läge, betrüge, wenn
  rose: stieg, stiegen, gestiegen, steigt, wuchs, wuchsen, gewachsen, wächst, anstieg, zuwachs, zunahme, zugelegt, erhöht, erhöhte
  fell: sank, sanken, gesunken, sinkt, fiel, fielen, gefallen, rückgang, zurückgegangen, zurück, geschrumpft, schrumpfte
  change: veränderung, differenz, abweichung, wachstum
  highest: höchste, höchsten, höchster, größte, größten, größter, meisten, stärksten, stärkste, umsatzstärkste, führt
  lowest: niedrigste, niedrigsten, kleinste, kleinsten, geringste, geringsten, wenigsten, schwächste, schwächsten
  best: beste, besten, bester
  worst: schlechteste, schlechtesten
  above: über
  below: unter
  second: zweite, zweiten, zweiter
  first: erste, ersten
  third: dritte, dritten
  fourth: vierte, vierten
  two: zwei, beiden
  three: drei
  four: vier
  five: fünf
  ten: zehn
  total: insgesamt, gesamt, gesamten, zusammen
  average: durchschnitt, durchschnittlich, durchschnittliche, durchschnittlichen, schnitt
  share: anteil
  revenue: umsatz, umsatzes, umsätze, gesamtumsatz, gesamtumsatzes, erlös, erlöse, einnahmen
  cost: kosten, gesamtkosten
  expenses: ausgaben, aufwand
  profit: gewinn, gewinns
  loss: verlust
  margin: marge
  quantity: menge, stück, stückzahl
  customers: kunde, kunden
  orders: bestellung, bestellungen, auftrag, aufträge
  budget: budget, plan
  the year before: vorjahr, vorjahres
  the month before: vormonat
  the quarter before: vorquartal
  year: jahr, jahres
  half: halbjahr
  quarter: quartal
  month: monat
  months: januar, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember
es:
  separators: ".,"
  the: el, la, los, las, un, una, nuestro, nuestra, nuestros, nuestras, su, sus
  it: se, le, lo, ha, han, has, tiene, tienen, tuvo, tuvieron, hay, hubo, sí, solo, cuenta con
  and: y, e
  but: pero, mientras, aunque
  with: con
  in: en, para, por, durante
  of: de, del
  from: desde
  to: a, al, hasta
  between: entre
  than: que
  against: frente a, frente al, respecto a, respecto al, con respecto a, comparado con
  followed by: seguido de, seguida de, seguido por, seguida por
  was: es, son, fue, fueron, era, fue de, fueron de, es de, son de, ascendió a, ascendieron a, alcanzó, alcanzaron, sumaron
  not: no, nunca, ningún, ninguna
  without: sin, excepto, excluyendo
  would: sería, serían, habría, habrían, tendríamos, hubiera, hubiéramos
  rose: subió, subieron, creció, crecieron, aumentó, aumentaron, incremento, subida
  fell: bajó, bajaron, cayó, cayeron, disminuyó, disminuyeron, caída, descenso, bajada
  change: cambio, variación, diferencia, crecimiento
  highest: mayor, mayores, más alto, más alta, más altos, más altas, máximo, lidera
  lowest: menor, menores, más bajo, más baja, más bajos, más bajas, mínimo
  best: mejor
  worst: peor
  above: por encima de, por encima del, más de, más que
  below: por debajo de, por debajo del, menos de, menos que
  first: primer, primero, primera
  second: segundo, segunda
  third: tercer, tercero, tercera
  fourth: cuarto, cuarta
  two: dos
  three: tres
  four: cuatro
  five: cinco
  ten: diez
  total: total, totales, conjunto
  average: promedio, medio, media
  median: mediana
  share: cuota, proporción, porcentaje
  revenue: ventas, ingresos, facturación, vendió, vendimos, facturó, facturamos
  cost: coste, costes, costo, costos
  expenses: gasto, gastos
  profit: beneficio, beneficios, ganancia, ganancias, utilidad
  loss: pérdida, pérdidas
  margin: margen
  quantity: cantidad, unidades
  customers: cliente, clientes
  orders: pedido, pedidos
  budget: presupuesto
  the year before: año anterior
  the month before: mes anterior
  the quarter before: trimestre anterior
  half: semestre
  year: año
  quarter: trimestre
  month: mes
  months: enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre
fr:
  separators: "\u202f,"
  the: le, la, les, l, un, une, notre, nos, son, sa, ses
  it: il, elle, ils, nous, on, ont, avons, qui, ce, c, se, s, oui, main, as, or
  and: et
  but: mais, tandis, alors
  with: avec, soit
  in: en, dans, pour, sur, au, aux, par
  of: de, du, des, d
  from: depuis
  to: à
  between: entre
  than: que, qu
  against: contre, par rapport à, par rapport au
  followed by: suivi de, suivie de, suivi par, suivie par
  was: est, sont, était, étaient, été, est de, était de, été de, atteint, élève à, élevé à
  not: pas, non, jamais, aucun, aucune
  without: sans, hors, sauf
  would: serait, seraient, aurait, auraient, aurions
  rose: augmenté, augmente, progressé, progresse, hausse, augmentation, progression, bondi
  fell: baissé, baisse, diminué, diminue, reculé, recul, chuté, chute, diminution
  change: variation, écart, évolution, croissance
  highest: plus élevé, plus élevée, plus élevés, plus gros, plus grand, plus grande, plus fort, plus forte, en tête
  lowest: plus faible, plus faibles, plus bas, plus basse, plus petit, plus petite
  best: meilleur, meilleure
  worst: pire
  above: au dessus de, au dessus du, plus de
  below: en dessous de, en dessous du, moins de
  first: premier, première
  second: deuxième
  third: troisième
  fourth: quatrième
  two: deux
  three: trois
  four: quatre
  five: cinq
  ten: dix
  total: total, totale, ensemble
  average: moyen, moyenne
  median: médian, médiane
  share: part
  revenue: chiffre d affaires, ventes, recettes, revenus
  cost: coût, coûts
  expenses: dépenses, charges
  profit: bénéfice, bénéfices
  loss: perte, pertes
  margin: marge
  quantity: quantité, unités
  customers: client, clients
  orders: commande, commandes
  the year before: année précédente, sur un an
  the month before: mois précédent
  the quarter before: trimestre précédent
  half: semestre
  year: année
  quarter: trimestre
  month: mois
  months: janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre
it:
  separators: ".,"
  the: il, lo, la, i, gli, le, l, un, una, nostro, nostra, nostri
  it: ha, hanno, abbiamo, si, stato, stata, stati, state, sì
  and: e, ed
  but: ma, mentre
  with: con
  in: in, nel, nella, nei, per, su
  of: di, del, della, dei, delle, dell
  from: da, dal
  to: a, al, ad
  between: tra, fra
  than: che
  against: contro, rispetto a, rispetto al
  followed by: seguito da, seguita da
  was: è, sono, era, erano, pari a, stato di, state di
  not: non, no, mai
  without: senza, escluso, tranne
  would: sarebbe, sarebbero, avrebbe, avremmo
  rose: aumentato, aumentata, aumentati, aumentate, cresciuto, cresciuta, cresciuti, cresciute, salito, salite, aumento
  fell: diminuito, diminuita, diminuiti, diminuite, sceso, scesa, scesi, scese, calato, calate, calo
  change: variazione, differenza, crescita
  highest: più alto, più alta, più alti, più alte, maggiore, più grande
  lowest: più basso, più bassa, più bassi, più basse, minore, più piccolo
  first: primo
  second: secondo
  third: terzo
  fourth: quarto
  three: tre
  five: cinque
  total: totale, complessivo
  average: medio, media
  share: quota
  revenue: fatturato, ricavi, vendite
  cost: costo, costi
  expenses: spesa, spese
  profit: utile, profitto
  loss: perdita
  margin: margine
  quantity: quantità
  customers: cliente, clienti
  orders: ordine, ordini
  the year before: anno precedente
  year: anno
  quarter: trimestre
  month: mese
  months: gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre
nl:
  separators: ".,"
  the: de, het, een, onze, ons
  it: we, wij, er, heeft, hebben, had, die, dat, ja, of
  and: en
  but: maar, terwijl
  with: met
  in: in, voor, bij, op, over
  of: van
  to: naar, tot
  between: tussen
  than: dan
  against: tegen, tegenover, ten opzichte van, vergeleken met
  followed by: gevolgd door
  was: is, zijn, was, waren, bedroeg, bedroegen, bedraagt
  not: niet, geen, nooit
  without: zonder, behalve, exclusief
  would: zou, zouden
  rose: steeg, stegen, gestegen, groeide, gegroeid, stijging, toegenomen
  fell: daalde, daalden, gedaald, daling, afgenomen, kromp
  change: verschil, verandering, groei
  highest: hoogste, grootste, meeste
  lowest: laagste, kleinste, minste
  above: boven
  below: onder
  first: eerste
  second: tweede
  third: derde
  fourth: vierde
  two: twee
  three: drie
  five: vijf
  total: totaal, totale
  average: gemiddeld, gemiddelde
  share: aandeel
  revenue: omzet, opbrengst, verkopen
  cost: kosten
  expenses: uitgaven
  profit: winst
  loss: verlies
  margin: marge
  customers: klant, klanten
  orders: bestelling, bestellingen
  budget: begroting
  the year before: jaar eerder
  year: jaar
  quarter: kwartaal
  month: maand
  months: januari, februari, maart, april, mei, juni, juli, augustus, september, oktober, november, december
pt:
  separators: ".,"
  the: o, a, os, as, um, uma, nosso, nossa, nossos, nossas
  it: se, tem, teve, tiveram, há, sim
  and: e
  but: mas, enquanto
  with: com
  in: em, no, na, nos, nas, por
  of: de, do, da, dos, das
  to: para, até
  between: entre
  than: que
  against: contra, face a, em relação a, em relação ao
  followed by: seguido de, seguida de, seguido por, seguida por
  was: é, são, foi, foram, foi de, foram de, é de, atingiu, somaram
  not: não, nunca
  without: sem, exceto, excluindo
  would: seria, seriam, teria, teríamos
  rose: subiu, subiram, cresceu, cresceram, aumentou, aumentaram, aumento
  fell: caiu, caíram, diminuiu, diminuíram, desceu, queda
  change: variação, diferença, crescimento
  highest: maior, maiores, mais alto, mais alta
  lowest: menor, menores, mais baixo, mais baixa
  first: primeiro
  second: segundo
  third: terceiro
  fourth: quarto
  two: dois, duas
  three: três
  five: cinco
  total: total, totais
  average: média, médio
  share: participação
  revenue: receita, receitas, vendas, faturamento, faturação
  cost: custo, custos
  expenses: despesa, despesas
  profit: lucro, lucros
  loss: prejuízo
  margin: margem
  quantity: quantidade, unidades
  customers: cliente, clientes
  orders: pedido, pedidos, encomendas
  budget: orçamento
  the year before: ano anterior
  year: ano
  quarter: trimestre
  month: mês
  months: janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro
