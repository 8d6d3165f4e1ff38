// Print and play: poker-size cards with cut marks, the track, and then the pages of print_and_play.html.
#import "print.typ": *
#show: styled

#let (wide, tall) = (2.5in, 3.5in)
#let burst(points, outer, inner, fill) = polygon(fill: fill, ..range(2 * points).map(n => {
  let (reach, angle) = (if calc.even(n) { outer } else { inner }, n * 180deg / points)
  (outer + reach * calc.sin(angle), outer - reach * calc.cos(angle))
}))
#let die(side, hue) = box(width: side, height: side, radius: side / 6, stroke: side / 16 + hue, {
  for (x, y) in ((1, 1), (3, 1), (2, 2), (1, 3), (3, 3)) {
    place(top + left, dx: side * (x / 4 - 0.08), dy: side * (y / 4 - 0.08), circle(radius: side * 0.08, fill: hue))
  }
})
#let emblem(card, hue) = if card.alarm {
  burst(11, 17mm, 10mm, hue)
} else if card.dice > 3 {
  stack(dir: ltr, spacing: 3mm, text(26pt, hue, strong[#card.dice ×]), die(16mm, hue))
} else if card.dice > 0 {
  stack(dir: ltr, spacing: 3mm, ..(die((24mm, 19mm, 14mm).at(card.dice - 1), hue),) * card.dice)
} else {
  burst(5, 13mm, 6mm, hue)
}
#let face(card) = {
  let hue = if card.alarm { rgb("#c0262d") } else if card.dice > 0 { rgb("#c2570c") } else { accent }
  block(width: wide, height: tall, inset: 3.5mm, block(width: 100%, height: 100%, inset: 3mm, radius: 3mm, stroke: 1.5pt + hue, grid(
    columns: 100%,
    rows: (11mm, 1fr, 23mm, 3mm),
    fitted(align(center, text(16pt, hue, strong(card.name)))),
    align(center + horizon, emblem(card, hue)),
    fitted(align(center, text(10.5pt, card.text))),
    fitted(align(center, text(6pt, gray)[#data.title · #data.version])),
  )))
}

// The marks cross at each corner too, since Letter leaves little room above and below the cards.
#for sheet in data.cards.map(card => (face(card),) * card.count).flatten().chunks(9) {
  page(margin: 0pt, place(center + horizon, block(width: 3 * wide, height: 3 * tall, {
    place(top + left, grid(columns: (wide,) * 3, ..sheet))
    set line(stroke: 0.4pt + ink)
    for column in range(4) {
      for row in range(4) {
        let (x, y) = (column * wide, row * tall)
        let reach(at-edge) = if at-edge { 6mm } else { 1.5mm }
        place(top + left, line(start: (x - reach(column == 0), y), end: (x + reach(column == 3), y)))
        place(top + left, line(start: (x, y - reach(row == 0)), end: (x, y + reach(row == 3))))
      }
    }
  })))
}

// The track reads like a page: ten spaces to a row, so a row down is ten spaces on.
#for spaces in range(data.last_space + 1).chunks(200) {
  page({
    heading(level: 2)[#data.title: the track]
    grid(
      columns: (1fr,) * 10,
      rows: 11.6mm,
      align: center + horizon,
      stroke: 0.6pt + gray,
      fill: (x, y) => if x == 0 { rgb("#fde4cf") } else if calc.odd(y) { tint },
      ..spaces.map(n => text(12pt, weight: if calc.rem(n, 10) == 0 { "bold" } else { "regular" }, str(n))),
    )
  })
}

#template
