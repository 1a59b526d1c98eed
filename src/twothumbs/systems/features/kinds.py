"""The kinds of features, in the order in which reports describe them."""

from twothumbs.systems.features.contract import FEATURES

FEATURES.add_homes(
    __package__,
    {
        "ngrams": "ngrams.kind:NgramFeatures",
        "doc2vec": "doc2vec.kind:Doc2VecFeatures",
        "clauses": "doc2vec.clause_kind:ClauseFeatures",
        "encoder": "encoder:EncoderFeatures",
        "tokens": "tokens:TokenFeatures",
        "joined": "joined:JoinedFeatures",
    },
    default="ngrams",
)
