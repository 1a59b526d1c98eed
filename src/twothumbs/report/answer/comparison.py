"""The answer for any systems that were scored on one test set."""

from twothumbs.report.answer.evidence import how_good, how_sure, named
from twothumbs.report.answer.parts import PlainAnswer
from twothumbs.report.answer.standing import Standing, standing_of
from twothumbs.report.ranking import Ranking

HEADLINES = {
    Standing.NO_BETTER_THAN_GUESSING: "Use none yet. No system clearly beats one fixed answer.",
    Standing.ALONE: "Only {top} was tested.",
    Standing.CLEAR: "Use {top}. It is the clear winner.",
    Standing.TOO_LITTLE_DATA: "Too few {noun}s to choose. It is a tie, and {top} scored highest.",
    Standing.TIE: "It is a tie between {tied}. Use {top}, which scored highest.",
    Standing.DISPUTED: "There is no clear winner. {top} has the highest mean.",
}


def answer_comparison(ranking: Ranking, noun: str = "item") -> PlainAnswer:
    standing = standing_of(ranking)
    tied = named(ranking, [ranking.top, *ranking.verdict.tied], most=2)
    return PlainAnswer(
        HEADLINES[standing].format(top=ranking.quoted(ranking.top), tied=tied, noun=noun),
        [*how_good(ranking, noun), how_sure(ranking, standing, noun)],
        ranking.verdict.other_caveats,
    )
