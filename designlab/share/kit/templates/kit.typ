// The kit on paper: the rules, a form to fill in, and the aid.
#import "print.typ": *
#set document(title: data.title + ": " + data.letter.version)
#set page(paper: "a4", margin: 15mm)
#show: styled

#masthead(data.letter.version)
#if data.letter.note != "" {
  block(width: 100%, inset: 10pt, fill: tint, radius: 4pt)[*From the designer* \ #data.letter.note]
}
#data.changes.map(section).join()
#data.how_to_play.map(part => block(breakable: part.points.len() > 20, above: 1.2em, section(part))).join()

#block(breakable: data.letter.questions.len() > 4, above: 2em)[
= How did it go?
#data.title · #data.letter.version. Send the designer a photo of this page.
#blank-table((3fr, 1fr, 1fr), ("Players, from who started", "Score", "Won"), calc.max(4, data.players), 9mm)
*Minutes played:* #box(width: 30mm, line(length: 100%, stroke: 0.5pt + gray))
#for question in data.letter.questions + ("Anything else?",) {
  block(breakable: false, strong(question) + rect(width: 100%, height: 22mm, stroke: 0.5pt + gray, radius: 3pt))
}
]
#par(text(size: 8pt)[The written rules leave some points open. Assumed: #data.assumed.join("; "). #data.letter.assumed])

#aid-page(data.aid)
