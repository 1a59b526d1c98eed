import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import pairwise_distances

from twothumbs.text import near_copies as duplicates
from twothumbs.text.near_copies import similar_sets
from twothumbs.text.tokenize import split_tokens


def test_agrees_with_comparing_every_pair():
    random = np.random.default_rng(0)
    texts = []
    for changes in range(40):
        words = random.integers(5000, size=100)
        texts.append(" ".join(f"w{word}" for word in words))
        words[random.choice(100, changes // 2, replace=False)] += 5000
        texts.append(" ".join(f"w{word}" for word in words))
    trigrams = CountVectorizer(ngram_range=(3, 3)).fit_transform(texts).toarray() > 0
    similarity = 1 - pairwise_distances(trigrams, metric="jaccard")
    found = similar_sets(split_tokens(texts))
    close = np.argwhere(np.triu(similarity, 1) > 0.75).tolist()
    assert len(close) >= 10
    assert all(pair in found for pair in close)
    assert all(similarity[a, b] > 0.68 for a, b in found)


def test_short_and_empty_texts():
    texts = ["", "good", "", "bad", "good", "not good", "good not"]
    assert similar_sets(split_tokens(texts)) == [[1, 4]]
    assert similar_sets(split_tokens([""])) == []


def test_a_crowd_of_similar_texts_needs_few_comparisons(monkeypatch):
    calls = []
    jaccard = duplicates._jaccard
    monkeypatch.setattr(duplicates, "_jaccard", lambda *pair: calls.append(1) or jaccard(*pair))
    stem = " ".join(f"w{number}" for number in range(40))
    assert similar_sets(split_tokens(f"{stem} {n}" for n in range(1200))) == [list(range(1200))]
    assert len(calls) < 3 * 1200
