import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from twothumbs.corpus import Corpus
from twothumbs.text import tokenize as module
from twothumbs.text.chunks import number_chunks
from twothumbs.text.tokenize import split_tokens, tokenize
from twothumbs.text.tokens import corpus_tokens
from twothumbs.text.words import Convention


def tokens(text, *convention):
    return tokenize([text], *convention).tokens(0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thin<br /><BR>story &amp; flat jokes", "thin story & flat jokes"),
        ("I <3 her, and 7 > 2", "i <3 her , and 7 > 2"),
        ("a <b and c> d", "a < b and c > d"),
        ("all&nothing; &#233;t&eacute;", "all & nothing ; été"),
        ("I can’t, won't and cannot", "i ca n't , wo n't and can not"),
        ("A so-so 6/10... maybe 6.5!", "a so-so 6/10 ... maybe 6.5 !"),
        ("“Fine” (really) :)", '" fine " ( really ) :)'),
        ("Cafe\u0301\u00a0CRÈME", "café crème"),
        ("Ужасный фильм!", "ужасный фильм !"),
        ("बहुत अच्छी फ़िल्म", "बहुत अच्छी फ़िल्म"),
        ("很好看👍🏽", "很 好 看 👍🏽"),
    ],
)
def test_raw_text(text, expected):
    assert tokens(text) == expected.split()


def test_treebank_tokens_give_what_their_raw_text_gives():
    treebank = "It does n't work -LRB- she 's `` fine '' -RRB- , I ca n't lie ."
    assert tokens(treebank) == tokens("It doesn't work (she's \"fine\"), I can't lie.")


@pytest.mark.parametrize(
    "supplied",
    [
        "It does n't work -LRB- she 's `` fine '' -RRB- .",
        "it doesn't work ( she's \" fine \" ) .",
    ],
)
def test_raw_text_is_cut_in_a_tokenised_corpus_s_convention(supplied):
    convention = Convention.of(split_tokens([supplied]).types)
    assert tokens("It doesn't work (she's \"fine\").", convention) == supplied.split()


def test_flags_are_cut_as_unicode_cuts_them():
    flags = "🇳🇿🇰🇪🇵🇪\u0301🇫"
    assert tokens(flags) == regex.findall(r"\X", flags)


@pytest.mark.parametrize("unit", ["🇳🇿", "๑", "\u0301\u0316", "\u0f73", "\uff9e\u0316", "\\"])
def test_a_long_run_of_anything_ends(unit):
    """In quadratic time, each of these would take many minutes."""
    assert tokens(f"a {unit * 150_000} z")[-1] == "z"


@given(st.text(alphabet="aIİıßΣς'’n\\u0 (ǰﬁ𝐀\u0307\u030c\u200b\xad", max_size=20))
def test_a_corpus_s_plain_tokens_are_those_of_new_text(text):
    assert corpus_tokens(Corpus(["1"], [text], ["pos"])).plain.tokens(0) == tokens(text)


def test_supplied_tokens_are_kept():
    assert split_tokens(["2\u00a01/2 Stars,\n<br>"]).tokens(0) == ["2\u00a01/2", "Stars,", "<br>"]


@given(st.lists(st.text(alphabet="aB.,'\"(é 1\n\0", max_size=40), max_size=8))
def test_a_text_s_tokens_do_not_depend_on_its_batch(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_BATCH_BYTES", 30)
        table = tokenize(texts)
    assert [table.tokens(row) for row in range(len(table))] == [tokens(text) for text in texts]


@given(st.lists(st.sampled_from([b"aaaaaaaa", b"a", b"b", b"\0", b" ", b"\t\r", b"\x1c"])))
def test_chunks_are_those_of_bytes_split(pieces):
    text = b"".join(pieces * 3)
    chunks, numbers = number_chunks(text)
    assert [chunks[number] for number in numbers] == text.split()
