"""The shared tokens are those that tokenising again would give."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import twothumbs as tt
from twothumbs.corpus.copies import text_digests
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.tokens.corpus_tokens import corpus_tokens
from twothumbs.corpus.tokens.tokenize import Tokeniser, tokenize

PIECES = [
    "It",
    "DIDN'T",
    "n't",
    "-LRB-",
    "''",
    "<br",
    "/>",
    "<b>",
    "&amp;",
    "Café",
    "J̌",
    "好",
    "8/10",
]
texts = st.lists(st.lists(st.sampled_from([*PIECES, *" \n.(\xa0"])).map("".join), min_size=1)


def listed(table):
    return [table.tokens(row) for row in range(len(table))]


@given(texts, st.booleans())
def test_plain_tokens_are_those_of_the_lower_cased_raw_text(texts, pretokenized):
    corpus = Corpus(texts, texts, texts, pretokenized)
    assert listed(corpus_tokens(corpus).plain) == listed(tokenize(texts))


@pytest.mark.parametrize("file", ["review_polarity.tar.gz", "tables/airline_tweets.csv.gz"])
def test_so_they_are_on_real_corpora(real_data, file):
    corpus = tt.read_corpus(real_data / file)
    assert np.array_equal(*map(text_digests, [corpus_tokens(corpus).plain, tokenize(corpus.texts)]))


@pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")
@pytest.mark.parametrize("stem", [False, True])
def test_a_study_tokenises_its_corpus_once_and_again_if_it_needs_case(
    sample, monkeypatch, tmp_path, stem
):
    whole = text_digests(tokenize(sample.texts))
    tables, tabulate = [], Tokeniser.table
    monkeypatch.setattr(Tokeniser, "table", lambda *a: tables.append(t := tabulate(*a)) or t)
    doc2vec = {"features": {"kind": "doc2vec", "dimensions": 8, "epochs": 2}}
    study = {"systems": {"svm": {}, "nb": {"features": {"stem": stem}}, "doc2vec": doc2vec}}
    study["protocol"] = {"duplicates": "together"}
    # The cost of labelling is timed on raw text, which has to be tokenised for that.
    monkeypatch.setattr("twothumbs.judging.cost._SAMPLE_SIZES", (2,))
    tt.run_study(study, corpus=sample, jobs=1, cache=tmp_path)
    made = [text_digests(table.map_types(str.lower)) for table in tables]
    assert sum(np.isin(whole, digests).mean() > 0.5 for digests in made) == 1 + stem


@pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")
def test_the_audit_a_background_and_a_test_set_agree_on_what_is_the_same(sample, tmp_path):
    first, second = sample.texts[:2]
    variants = [first.upper().replace(". ", " .<br /> "), second.replace(".", "!")]
    (tmp_path / "more.txt").write_text("\n".join([*variants, *sample.texts[100:]]), "utf-8")
    copied = tt.read_corpus([*sample.texts[:40], *variants], [*sample.labels[:40], "pos", "neg"])
    corpus = sample.select(range(40))
    features = {"kind": "doc2vec", "epochs": 1, "background": str(tmp_path / "more.txt")}
    options = {"jobs": 1, "analysis": False}

    audit = tt.run_study({"systems": {"svm": {}}}, corpus=copied, **options).audit
    results = tt.run_study({"systems": {"it": {"features": features}}}, corpus=corpus, **options)
    model = tt.train_model({"systems": {"svm": {}}}, "svm", corpus=corpus, jobs=1)
    seen = tt.evaluate(model, copied.select([40, 41])).seen_in_training
    assert audit.exact_duplicates.all.count == results.systems["it"].doc2vec.dropped == seen == 1
