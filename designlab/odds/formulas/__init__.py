"""The dice language: formulas, dice and bags as a designer types them.

arithmetic   `Formula`: numbers, names, tests and choices, in exact arithmetic
helpers      `sum`, `highest`, `count_of` and the other functions of a roll or a hand
rolls        `RollFormula`: a formula that is given one roll, as Die Race's score and house rules are
names        The names of faces and pieces, and the symbols that a name shows
notation     Dice such as 4d6kh3, and the `Handful` that dice and draws are both read into
bags         Bags such as "red: 5, blue: 3"
scores       `Scorer`: a formula about a handful, compiled into the statistics that it needs
ambiguity    Formulas that could be meant two ways, and are refused
counting     The odds of those statistics, found without listing the rolls
evaluation   The odds of the formula itself
readback     A formula in plain words
"""
