from collections import Counter

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from twothumbs.features.doc2vec.settings import Doc2VecSettings
from twothumbs.features.doc2vec.vocabulary import Encoder, learn_vocabulary


def test_targets_are_scikit_learns_ngrams_in_training_and_in_inference(make_table):
    table = make_table(50, 40, 60)
    vocabulary, passages = learn_vocabulary(table, Doc2VecSettings(orders=(1, 2, 3), min_count=2))
    words = vocabulary.words
    names = words + [" ".join(words[i] for i in gram) for rows in vocabulary.grams for gram in rows]
    analyse = CountVectorizer(ngram_range=(1, 3)).build_analyzer()
    counts = Counter(gram for row in range(50) for gram in analyse(" ".join(table.tokens(row))))
    expected = {gram: count for gram, count in counts.items() if count >= 2}

    assert dict(zip(names, vocabulary.counts, strict=True)) == expected
    assert Counter(names[target] for target in passages.targets if target >= 0) == expected
    assert np.array_equal(Encoder(vocabulary).encode(table)[0].targets, passages.targets)
