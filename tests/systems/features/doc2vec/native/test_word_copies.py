import numpy as np

from twothumbs.systems.features.doc2vec.model import zero_rows
from twothumbs.systems.features.doc2vec.native.word_copies import WordCopies


def test_a_rare_word_s_moves_add_up_and_a_common_word_s_are_averaged():
    inputs = zero_rows(5, 16)
    inputs += np.arange(5)[:, None]
    copies = WordCopies(inputs, tasks=2)
    for task, words in enumerate([[4, 0, 1, 4], [0, 4, 3]]):
        context = np.array(words, np.int32)
        own = copies.take(task, context)
        assert own[context, 0].tolist() == words
        own += 10 * (1 + task)
    assert inputs[:, 0].tolist() == [0, 1, 2, 3, 4]
    copies.merge(np.array([1e9, 1e-6, 1, 1e-6, 1e-6]), 0.025, map)
    np.testing.assert_allclose(
        inputs.T, np.tile([0 + 15, 1 + 10, 2, 3 + 20, 4 + 30], (16, 1)), 1e-5
    )
