import pytest

import twothumbs as tt
from twothumbs.corpus.datasets import SAMPLE

pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")
SYSTEMS = {"few": {"features": {"top_k": 3}}, "svm": {"features": {"weight": "tfidf"}}}
ORACLE = {"classifier": {"kind": "predictions", "column": "answer"}}


@pytest.fixture
def answered(sample):
    columns = zip(sample.texts, sample.labels, strict=True)
    records = [{"text": text, "label": label, "answer": label} for text, label in columns]
    return tt.read_corpus(records, label_column="label")


def test_the_winner_comes_from_a_finished_study_without_testing_again(tmp_path):
    study, seen = {"corpus": {"path": "sample"}, "systems": SYSTEMS}, []
    options = {"jobs": 1, "cache": tmp_path, "progress": lambda what, _: seen.append(what)}
    results = tt.run_study(study, analysis=False, **options)
    assert "Testing svm" in seen
    seen.clear()
    card = tt.train_model(study, **options).card
    assert (card.system, card.correct) == ("svm", results.systems["svm"].correct)
    assert results.verdict.winner == "svm"
    assert not [what for what in seen if what.startswith("Testing")]


def test_a_winner_that_cannot_be_saved_names_the_best_that_can(answered):
    with pytest.raises(tt.InputError, match=r'"llm" .* cannot be saved.* add --system svm'):
        tt.train_model({"systems": SYSTEMS | {"llm": ORACLE}}, corpus=answered, jobs=1)
    with pytest.raises(tt.InputError, match="Nor can any other"):
        tt.train_model({"systems": {"llm": ORACLE}}, corpus=answered, jobs=1)


def test_the_command_says_which_and_why(twothumbs, tmp_path):
    (tmp_path / "study.toml").write_text("[systems.svm]\n[systems.few]\nfeatures = { top_k = 3 }")
    done = twothumbs("train", "study.toml", "--corpus", SAMPLE, "--out", "m.tt", cwd=tmp_path)
    assert done.stdout.startswith('The winner is "svm" (accuracy')
    assert "significantly better than every other" in done.stdout
    assert tt.load_model(tmp_path / "m.tt").card.system == "svm"
