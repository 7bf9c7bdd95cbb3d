#let view = json(bytes(sys.inputs.view))
#let (ink, muted, rule, wash, accent, quiet, third) = {
  ("ink", "muted", "rule", "wash", "accent", "quiet", "third").map(name => rgb(view.colours.at(name)))
}
#let margin = (x: 17mm, top: 18mm, bottom: 20mm)
#let (page-width, page-height) = (210mm - 2 * margin.x, 297mm - margin.top - margin.bottom)
#let least-shrink = 0.72
#let gap = 22pt

#set document(title: view.running_title, author: "Milliner", date: none)
#set text(font: view.fonts, size: 9.3pt, fill: ink, lang: "en", hyphenate: false, features: (calt: 0))
#set par(leading: 0.68em, spacing: 0.68em)
#set block(spacing: 0pt)
#set page(paper: "a4", margin: margin, footer: context {
  set text(7pt, muted)
  grid(
    columns: (1fr, auto),
    column-gutter: 2em,
    view.running_title,
    counter(page).display("1 of 1", both: true),
  )
})
#show heading: it => block(sticky: true, below: 13pt, width: 100%, stroke: (bottom: 0.8pt + accent), inset: (bottom: 6pt), {
  text(13pt, accent, weight: 600, it.body)
})

#let toned(tone, body) = if tone == "" { body } else { text(rgb(view.colours.at(tone)), body) }

// A long unbroken name may break anywhere, since it could not otherwise stay in its column.
#let breakable(words) = {
  show regex("\S{28,}"): long => long.text.clusters().map(box).join()
  words
}

#let prose(item) = {
  let parts = item.parts.map(part => if type(part) == str { breakable(part) } else {
    box(text(weight: 600, part.text.replace(" ", "\u{a0}")))
  })
  if item.is_commentary [#text(0.85em, muted, weight: 600)[Interpretation] #h(0.2em) #emph(parts.join())] else {
    parts.join()
  }
}

#let legend(chart) = {
  let thickness = if chart.form == "line" { 1.8pt } else { 6pt }
  for (series, colour) in chart.series.zip((accent, quiet, third)) {
    box(height: 5.5pt, align(horizon, rect(width: 7pt, height: thickness, fill: colour)))
    [ #series.name #h(1em)]
  }
}

#let head(piece) = {
  let has-legend = piece.kind == "chart" and piece.series.len() > 1
  let cited = text(6.5pt, muted, piece.cited.slice(0, calc.min(piece.cited.len(), 4)).join(" ") + if piece.cited.len() > 4 { " …" })
  if piece.title == "" and piece.note == "" and not has-legend { return }
  block(sticky: true, inset: (bottom: 10pt), {
    grid(columns: (1fr, auto), column-gutter: 1em, align: bottom, text(10pt, weight: 600, piece.title), cited)
    set text(7.5pt, muted)
    if piece.note != "" { block(above: 5.5pt, piece.note) }
    if has-legend { block(above: 6pt, legend(piece)) }
  })
}

#let tile(shown) = {
  text(8pt, muted, weight: 500, shown.label)
  block(above: 7pt, below: 2pt, text(16pt, weight: 600, tracking: -0.02em, shown.figure.text))
  for move in shown.movements {
    let size = move.change.text + if move.growth != none { " (" + move.growth.text + ")" }
    set text(7.2pt, muted)
    set par(leading: 0.45em)
    block(above: 8.5pt)[#box(toned(move.change.tone, text(weight: 600)[#text(0.8em, move.arrow) #size])) \ #move.verdict]
  }
}

#let strip(piece) = grid(
  columns: (1fr,) * calc.max(piece.across, 3),
  gutter: 6pt,
  ..piece.tiles.map(shown => grid.cell(fill: wash, inset: 9pt, breakable: false, tile(shown))),
)

#let points(piece) = if piece.items.len() == 1 or piece.author != "" {
  piece.items.map(item => block(below: 0.9em, prose(item))).join()
} else {
  set text(8pt) if piece.cited == () and piece.items.len() > 8
  let marker = text(if piece.are_warnings { third } else { quiet })[•]
  list(marker: marker, spacing: 1.05em, ..piece.items.map(item => block(breakable: false, prose(item))))
}

#let indent-of(entry) = (entry.level + if entry.emphasis == "memo" { 1 } else { 0 }) * 7pt

// A statement is ruled above its subtotals only, and heavily under its last line.
#let ruling(entry, piece) = if not piece.is_statement {
  (bottom: if entry.emphasis == "total" { 0.6pt + ink } else { 0.4pt + rule })
} else if entry.emphasis == "total" {
  (top: 0.6pt + ink) + if entry == piece.entries.last() { (bottom: 1.3pt + ink) }
} else if entry.emphasis == "subtotal" { (top: 0.4pt + quiet) } else { (:) }

#let entry-cells(entry, piece) = {
  let styled(body) = {
    set text(weight: 600) if entry.emphasis in ("subtotal", "total", "heading")
    set text(muted, style: "italic") if entry.emphasis == "memo"
    set text(accent) if entry.emphasis == "heading"
    body
  }
  let amount(figure) = if figure != none {
    let room = if piece.has_brackets and not figure.text.ends-with(")") { hide[)] }
    box(toned(figure.tone, text(number-width: "tabular", figure.text.replace(" ", "\u{a0}"))) + room)
  }
  let above = if entry.emphasis == "heading" { 9pt } else { 4.2pt }
  let cell = table.cell.with(
    breakable: false,
    fill: if entry.emphasis == "total" or (entry.emphasis == "subtotal" and not piece.is_statement) { wash },
    stroke: ruling(entry, piece),
    inset: if piece.is_statement { (x: 3pt, top: above, bottom: 4.2pt) } else { auto },
  )
  let labels = entry.labels.map(name => pad(left: indent-of(entry), breakable(name)))
  (..labels, ..entry.figures.map(amount)).map(styled).map(cell)
}

#let header(piece) = {
  let group((name, start, span)) = table.cell(colspan: span, align: center, inset: (left: 9pt, right: 0pt, y: 0pt), {
    if name != "" { block(width: 100%, inset: (bottom: 4pt), stroke: (bottom: 0.5pt + quiet), text(0.92em, weight: 600, name)) }
  })
  let groups = if piece.groups == () { () } else { (..piece.stubs.map(_ => none), ..piece.groups.map(group)) }
  let names = (..piece.stubs, ..piece.heads.map(each => each.text))
  let name(words) = table.cell(align: bottom, text(0.88em, muted, weight: 600, words))
  table.header(..groups, ..names.map(name), table.hline(stroke: 0.6pt + ink))
}

// A column of figures is as wide as its widest figure or heading word, and then takes a share of what is spare.
#let widths(piece, room) = {
  let width(words, ..style) = measure(text(weight: 600, number-width: "tabular", ..style, words)).width
  let least = piece.heads.enumerate().map(((n, head)) => {
    let figures = piece.entries.map(entry => entry.figures.at(n)).filter(each => each != none)
    let words = head.text.split(" ").map(word => width(word) * 0.88)
    calc.max(..words, ..figures.map(each => width(each.text + if piece.has_brackets { ")" }))) + 8pt
  })
  let stubs = piece.stubs.enumerate().map(((n, name)) => {
    calc.min(calc.max(width(name), ..piece.entries.map(entry => width(entry.labels.at(n)) + indent-of(entry))) + 16pt, room * 0.5)
  })
  let spare = room - least.sum(default: 0pt) - stubs.sum(default: 0pt)
  let share = calc.max(0pt, spare) / calc.max(least.len(), 1)
  let columns = least.map(each => if stubs == () { each + share } else { calc.max(each, calc.min(each + share, 84pt)) })
  (..stubs.map(each => calc.max(each, 30pt) / 1pt * 1fr), ..columns)
}

#let figures-table(piece) = {
  set text(if piece.heads.len() > 8 or piece.heads == () { 7.5pt } else { 8.2pt })
  set par(leading: 0.45em)
  layout(room => table(
    columns: widths(piece, room.width),
    align: (x, y) => if x < piece.stubs.len() { left } else { right },
    inset: (x: 3pt, y: 5.4pt),
    stroke: none,
    header(piece),
    ..piece.entries.map(entry => entry-cells(entry, piece)).flatten(),
  ))
}

#let chart(piece) = layout(room => {
  let drawing = image.with(bytes(piece.svg), format: "svg", alt: piece.title)
  let tallest = page-height * 0.85
  if measure(drawing(width: room.width)).height > tallest { drawing(height: tallest) } else { drawing(width: 100%) }
})

#let body(piece) = (strip: strip, points: points, chart: chart, table: figures-table).at(piece.kind)(piece)

#let height-of(content, width: page-width) = measure(block(width: width, content)).height

#let framed(piece, content) = if piece.kind == "points" and (piece.are_warnings or piece.author != "") {
  let (edge, fill) = if piece.are_warnings { (third, rgb(view.colours.caution)) } else { (accent, wash) }
  block(width: 100%, fill: fill, stroke: (left: 2pt + edge), inset: (x: 10pt, y: 9pt), content)
} else { content }

#let band(pieces) = {
  let whole(piece) = framed(piece, head(piece) + body(piece))
  let most-unbroken = if pieces.first().at("is_statement", default: false) { 0.85 } else { 0.45 }
  let is-level = pieces.len() == 2 and pieces.first().kind == pieces.last().kind
  let cells = if is-level { pieces.map(head) + pieces.map(body) } else { pieces.map(whole) }
  let content = if pieces.len() == 1 { cells.first() } else { grid(columns: (1fr, 1fr), column-gutter: 22pt, ..cells) }
  context block(width: 100%, below: gap, breakable: height-of(content) > page-height * most-unbroken, content)
}

#let section(shown, is-titled: true) = {
  if is-titled { heading(shown.title) }
  if shown.lead != () { block(sticky: true, below: 14pt, text(10.5pt, shown.lead.map(prose).join(" "))) }
  shown.bands.map(band).join()
}

#let masthead = block(width: 100%, below: 16pt, inset: (bottom: 10pt), stroke: (bottom: 0.8pt + accent), grid(
  columns: (1fr, auto),
  column-gutter: 16pt,
  align: (bottom + left, bottom + right),
  {
    if view.company != "" { block(below: 9pt, text(11pt, accent, weight: 600, breakable(view.company))) }
    text(if view.title.len() > 60 { 15pt } else { 20pt }, weight: 600, tracking: -0.015em, breakable(view.title))
    if view.subtitle != "" { block(above: 9pt, text(10.5pt, muted, view.subtitle)) }
  },
  {
    if view.logo != () {
      let logo = image.with(bytes(view.logo))
      context if measure(logo(height: 34pt)).width > 130pt { logo(width: 130pt) } else { logo(height: 34pt) }
    }
    if view.status != "" {
      block(above: 8pt, stroke: 0.6pt + quiet, radius: 2pt, inset: (x: 6pt, y: 4pt), text(8pt, muted, weight: 600, view.status))
    }
  },
))

// The summary is set wider and then shrunk, if that is what it takes to keep it to one page.
#let one-page(content) = context {
  let fits(factor) = height-of(content, width: page-width / factor) * factor <= page-height
  let factor = range(100, int(least-shrink * 100), step: -4).map(percent => percent / 100).find(fits)
  if factor in (1, none) { content } else {
    scale(factor * 100%, origin: top + left, reflow: true, block(width: page-width / factor, content))
  }
}

// A section starts a new page, unless all of it fits on the current one.
#let kept-together(content) = context if height-of(content) > page-height {
  pagebreak(weak: true)
  content
} else { block(breakable: false, above: 28pt, content) }

#let listing(shown) = block(below: gap, {
  head((kind: "listing", title: shown.title, note: shown.notes.join(" · "), cited: ()))
  block(width: 100%, fill: wash, inset: 8pt, text(8.5pt, raw(shown.code, block: true)))
})

#show view.mark: words => if view.listings == () { words } else { link(<code>, underline(words)) }

#let (first, ..rest) = view.sections + if view.sections == () { ((title: "", lead: (), bands: ()),) }
#if rest == () { masthead + section(first, is-titled: false) } else {
  one-page(masthead + section(first, is-titled: false))
  pagebreak()
}
#for shown in rest { kept-together(section(shown)) }
#kept-together({
  if view.index != () { section((title: "Evidence", lead: (), bands: view.index.map(piece => (piece,)))) }
  block(above: 14pt, text(7.5pt, muted, view.imprint))
})
#if view.listings != () {
  kept-together([#heading("Code") <code>] + view.listings.map(listing).join())
}
