// Prints the HTML of our templates. This is their style sheet for paper, and holds no words of its own.
#let data = json(bytes(sys.inputs.data))
#let (ink, accent, tint) = (rgb("#1c2024"), rgb("#1b629e"), rgb("#eef3f8"))

#let styled(body) = {
  set document(title: data.title)
  set page(paper: if data.at("paper", default: "a4") == "letter" { "us-letter" } else { "a4" }, margin: 15mm)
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

#let elements(node) = node.children.filter(child => type(child) != str)

// An element, by its class or else its tag.
#let printed(node) = {
  if type(node) == str { return if node.trim() != "" or node == " " { node } }
  let kind = node.attrs.at("class", default: node.tag)
  if node.tag == "table" {
    let rows = elements(node).map(row => elements(row).map(cell => [#printed(cell)]))
    let columns = elements(elements(node).first()).map(cell => int(cell.attrs.at("width", default: 1)) * 1fr)
    return if kind == "blank" {
      table(columns: columns, rows: (auto, 10mm), stroke: 0.5pt + gray, fill: (_, y) => if y == 0 { tint }, ..rows.flatten())
    } else {
      table(columns: columns, align: right + bottom, stroke: none, inset: 0.35em, fill: (_, y) => if calc.odd(y) { tint }, ..rows.flatten())
    }
  }
  if kind == "ul" { return list(..elements(node).map(printed)) }
  if kind == "blocks" {
    let tables = elements(node)
    let across = tables.len() * elements(elements(tables.first()).first()).len()
    return text(1em * calc.min(1, 11 / across), grid(columns: (1fr,) * tables.len(), gutter: 1.2em, ..tables.map(printed)))
  }
  let styles = (
    h1: heading,
    h2: heading.with(level: 2),
    p: par,
    b: strong,
    th: strong,
    small: body => par(text(8pt, body)),
    mark: body => box(fill: rgb("#c2410c"), outset: (y: 1.5pt), inset: (x: 3pt), radius: 2pt, text(0.8em, white, strong(body))),
    aside: block.with(width: 100%, inset: 10pt, fill: tint, radius: 4pt),
    textarea: _ => rect(width: 100%, height: 22mm, stroke: 0.5pt + gray, radius: 3pt),
    // A part stays on one page, unless it is a long list.
    part: block.with(above: 1.2em, breakable: elements(node).any(child => child.tag == "ul" and elements(child).len() > 20)),
    one-page: body => page(fitted(body)),
    landscape: page.with(flipped: true),
  )
  styles.at(kind, default: body => body)([#node.children.map(printed).join()])
}

#let template = printed(xml(bytes(sys.inputs.html)).first())
#styled(template)
