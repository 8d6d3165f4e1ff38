"""Rules go in, a question is asked, an answer comes out."""

from designlab.model.answer import Answer, Chart, Method
from designlab.model.estimate import Estimate
from designlab.model.question import Question, question
from designlab.model.rules import Rules
from designlab.settings import Setting, assumed, written

__all__ = [
    "Answer",
    "Chart",
    "Estimate",
    "Method",
    "Question",
    "Rules",
    "Setting",
    "assumed",
    "question",
    "written",
]
