"""The answer for systems that were compared across several corpora."""

from twothumbs.evaluation.comparison.corpora import AcrossCorpora
from twothumbs.report.answer.comparison import HEADLINES
from twothumbs.report.answer.parts import PlainAnswer, Point
from twothumbs.report.answer.standing import Standing
from twothumbs.wording import joined, quoted


def answer_corpora(found: AcrossCorpora) -> PlainAnswer:
    verdict, own = found.verdict, found.scores[found.verdict.winner]
    top = quoted(verdict.winner)
    firsts = sum(
        score == max(each[corpus] for each in found.scores.values())
        for corpus, score in own.items()
    )
    good = (
        f"{top} came first on {firsts} of {len(own)} sets of reviews. Its average place was "
        f"{found.mean_ranks[verdict.winner]:.1f} of {len(found.scores)}."
    )
    if reference := verdict.unbeaten_reference:
        headline = HEADLINES[Standing.NO_BETTER_THAN_GUESSING]
        sure = (
            f"{quoted(reference)} always gives the commonest label, and this test does not show "
            f"that {top} does better."
        )
    elif verdict.tied:
        headline = f"It is a tie. Use {top}, which ranked highest."
        rivals = joined(map(quoted, verdict.tied))
        sure = f"Not sure that {top} is best: this test cannot tell it from {rivals}."
    else:
        headline = HEADLINES[Standing.CLEAR].format(top=top)
        sure = "It beat each of the others by more than luck explains."
    points = [Point("How good", good), Point("How sure", sure)]
    return PlainAnswer(headline, points, verdict.other_caveats)
