"""Finds every sense of every run of a question's words. Nothing is chosen here.

names, values   the names and the values of the data that words may be
senses          what such a name is to the grammar
scanner         prices the senses as leaves of the chart, and passes over idle words
spans           a run of words, with its neighbours
function_words  the grammar's own words
literals        numbers, periods and plans
catalog_words   names and values of the data
trades          buying, selling, paying and owing
paraphrases     phrases that other words define
slips           words that are nearly the data's
owners          whose column a word names
join_distance   how far each sense's table is from the other words'
doubts          senses that their neighbours make doubtful
guesses         what an unknown word may stand for
"""

from milliner.language.lexicon.literals import Numeral
from milliner.language.lexicon.scanner import Lexicon, Scan

__all__ = ["Lexicon", "Numeral", "Scan"]
