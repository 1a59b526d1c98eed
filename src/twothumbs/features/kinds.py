"""The kinds of features, in the order in which reports describe them."""

from twothumbs.features.contract import FEATURES
from twothumbs.features.doc2vec.kind.settings import Doc2VecFeatures
from twothumbs.features.encoder.kind import EncoderFeatures
from twothumbs.features.joined import JoinedFeatures
from twothumbs.features.ngrams.kind import NgramFeatures

FEATURES.add(NgramFeatures, Doc2VecFeatures, EncoderFeatures, JoinedFeatures, default=NgramFeatures)
