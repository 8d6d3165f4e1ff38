// What the printed pages share.
#let data = json(bytes(sys.inputs.data))
#let (ink, accent, tint) = (rgb("#1c2024"), rgb("#1b629e"), rgb("#eef3f8"))

#let styled(body) = {
  set text(font: ("Liberation Sans", "Helvetica", "Arial", "Libertinus Serif"), size: 10pt, fill: ink)
  set par(spacing: 0.9em)
  set list(spacing: 0.75em)
  show heading.where(level: 1): set text(size: 22pt)
  show heading.where(level: 2): set text(size: 13pt, fill: accent)
  body
}

// As large as it can be in the room that there is, but never enlarged.
#let fitted(body) = layout(room => {
  let sheet(zoom) = block(width: room.width / zoom, body)
  let zoom = 1
  while zoom > 0.1 and measure(sheet(zoom)).height * zoom > room.height { zoom *= 0.96 }
  place(scale(zoom * 100%, origin: top + left, reflow: true, sheet(zoom)))
})

// A long table is cut into blocks that stand side by side, and a wide one is set smaller.
#let blocks(rows) = {
  let (headings, ..lines) = rows
  let across = calc.max(1, calc.min(calc.ceil(lines.len() / 18), calc.quo(18, headings.len())))
  show table.cell: it => if it.x == 0 or it.y == 0 { strong(it) } else { it }
  set text(size: 1em * calc.min(1, 11 / (across * headings.len())))
  grid(columns: (1fr,) * across, gutter: 1.2em, ..lines.chunks(calc.ceil(lines.len() / across)).map(some => table(
    columns: (1fr,) * headings.len(),
    align: right + bottom,
    stroke: none,
    inset: 0.35em,
    fill: (_, row) => if calc.odd(row) { tint },
    ..headings,
    ..some.flatten(),
  )))
}

#let point(line) = {
  let (lead, ..rest) = line.split(": ")
  if rest.len() > 0 and lead.len() < 24 { strong(lead + ": ") + rest.join(": ") } else { line }
}

#let section(part) = {
  heading(level: 2, part.heading)
  if part.text != "" { par(part.text) }
  let mark = box(fill: rgb("#c2410c"), outset: (y: 1.5pt), inset: (x: 3pt), radius: 2pt, text(0.8em, white)[*Changed*])
  list(..part.points.map(line => (if line in part.changed { mark + [ ] } else { [] }) + point(line)))
  if part.table.len() > 1 { block(breakable: false, blocks(part.table)) }
}

#let aid-page(aid) = page(fitted({
  heading(aid.title)
  par(aid.subtitle)
  aid.sections.map(section).join()
  par(text(size: 8pt, aid.small_print))
}))

#let masthead(version) = {
  heading(data.title)
  par[By #data.designer · #data.players players · #version]
}

#let blank-table(columns, headings, rows, height) = table(
  columns: columns,
  rows: (auto,) + (height,) * rows,
  stroke: 0.5pt + gray,
  fill: (_, row) => if row == 0 { tint },
  ..headings.map(strong),
)
