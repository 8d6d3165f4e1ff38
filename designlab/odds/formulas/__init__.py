"""The dice language: formulas, dice and bags as a designer types them.

grammar.lark The grammar of formulas, dice and faces
parsing      Text, read by that grammar into a tree
arithmetic   `Formula`: numbers, names, tests and choices, in exact arithmetic
helpers      `sum`, `highest`, `count_of` and the other functions of a roll or a hand
rolls        `RollFormula`: a formula that is given one roll, as Die Race's score and house rules are
names        The names of faces and pieces, and the symbols that a name shows
notation     What dice such as 4d6kh3 are, and the `Handful` that dice and draws are both made into
bags         A draw from a typed bag or a deck sheet
scores       `Scorer`: a formula about a handful, compiled into the statistics that it needs
ambiguity    Formulas that could be meant two ways, and are refused
counting     The odds of those statistics, found without listing the rolls
evaluation   The odds of the formula itself
readback     A formula in plain words

A *handful* is what is rolled or drawn at once, and a *statistic* is one number about it, such as its total.
"""
