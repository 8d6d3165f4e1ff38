// The aid on one side of A4. A long one is scaled down to stay on the page.
#let aid = json(bytes(sys.inputs.data)).aid
#set document(title: aid.title)
#set page(paper: "a4", margin: 15mm)
#set text(font: ("Liberation Sans", "Helvetica", "Arial", "Libertinus Serif"), size: 10.5pt, fill: rgb("#1c2024"))
#set par(spacing: 0.9em)
#show heading.where(level: 1): set text(size: 22pt)
#show heading.where(level: 2): set text(size: 14pt, fill: rgb("#1b629e"))
#show table.cell: it => if it.x == 0 or it.y == 0 { strong(it) } else { it }

#let body = {
  heading(aid.title)
  par(aid.subtitle)
  for section in aid.sections {
    heading(level: 2, section.heading)
    par(section.text)
    if section.table.len() > 0 {
      table(
        columns: (1fr,) * section.table.first().len(),
        align: right,
        stroke: none,
        inset: (x: 8pt, y: 4pt),
        fill: (_, row) => if calc.odd(row) { rgb("#eef3f8") },
        ..section.table.flatten(),
      )
    }
  }
  par(text(size: 8pt, aid.small_print))
}

#layout(room => {
  let sheet = block(width: room.width, body)
  place(scale(calc.min(1, room.height / measure(sheet).height) * 100%, origin: top + left, reflow: true, sheet))
})
