import pytest

from twothumbs.analysis.audit.rating_phrases import find_rating_phrase


@pytest.mark.parametrize(
    "phrase",
    [
        "7/10",
        "8.5 / 10",
        "4 out of 5 stars",
        "three and a half out of five",
        "2 stars",
        "gave it two stars",
        "*** out of ****",
        "★★☆",
        "grade: b+",
        "rating : 6",
    ],
)
def test_ratings_are_found(phrase):
    assert find_rating_phrase(f"{'It goes on. ' * 9}So, {phrase.upper()}. That is all.") == phrase


@pytest.mark.parametrize(
    "text",
    [
        "It opened on 3/10/2019.",
        "A film about 9/11.",
        "I slept through 3/4 of it.",
        "The two stars barely meet.",
        "9 out of 10 times he misses.",
        "We ran out of popcorn.",
        "It makes the grade: a fine film.",
    ],
)
def test_other_numbers_are_not(text):
    assert find_rating_phrase(text) is None
