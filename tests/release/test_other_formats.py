"""What a release stored outside a study's folder still means what it did."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import twothumbs as tt
from twothumbs.core.ledger import Ledger

FIXTURES = Path(__file__).parents[1] / "fixtures"
holds = runpy.run_path(str(Path(__file__).with_name("test_formats.py")))["holds"]


def test_a_model_with_shared_negatives_predicts_as_it_did():
    folder = FIXTURES / "shared-negatives-2"
    model, then = tt.load_model(folder / "model.tt"), pd.read_csv(folder / "model-predictions.csv")
    assert model.members[0].vectorizer.doc2vec.sharing > 1
    now = model.classify(tt.read_corpus(FIXTURES / "study-1" / "reviews.csv").texts)
    np.testing.assert_allclose(now.scores, then.score, atol=1e-2)
    assert now.predicted == then.predicted.tolist()


def test_a_model_of_clauses_predicts_as_it_did():
    folder = FIXTURES / "clauses-3"
    model, then = tt.load_model(folder / "model.tt"), pd.read_csv(folder / "model-predictions.csv")
    now = model.classify(tt.read_corpus(FIXTURES / "study-1" / "reviews.csv").texts)
    np.testing.assert_allclose(now.scores, then.score, atol=1e-2)


def test_a_comparison_keeps_its_keys_and_figures():
    then = json.loads((FIXTURES / "comparison-1" / "comparison.json").read_text("utf-8"))
    files = [FIXTURES / "study-2/results/predictions" / f"{name}.csv" for name in then["systems"]]
    now = json.loads(tt.compare(*files, **then["significance"], seed=0).to_json())
    assert now.keys() >= then.keys() and holds(now["systems"], then["systems"])
    assert holds(now["comparisons"], then["comparisons"])
    assert now["verdict"]["winner"] == then["verdict"]["winner"]


def test_a_folder_still_knows_the_files_that_we_wrote_there():
    ledger = Ledger(FIXTURES / "study-3" / "results")
    assert {"results.json", "predictions/nb.csv"} < ledger.files_of("run")
    assert all(map(ledger.is_unchanged, ledger.files_of("run")))


def test_a_model_and_results_of_aspects_open_whole():
    folder = FIXTURES / "aspects-3"
    model, texts = tt.load_model(folder / "model.tt"), pd.read_csv(folder / "reviews.csv").review
    then = pd.read_csv(folder / "model-predictions.csv").to_dict("list")
    assert {"label": model.predict(texts), **model.predict_aspects(texts)} == then
    results = tt.load_results(folder / "results")
    stored = json.loads((folder / "results" / "results.json").read_text("utf-8"))
    assert holds(json.loads(results.to_json()), stored)
    assert len(results.aspect_predictions["all"]) == 2 * len(texts)


def test_a_cascade_from_a_student_to_an_llm_opens_whole():
    folder = FIXTURES / "cascade-3"
    model, then = tt.load_model(folder / "model.tt"), pd.read_csv(folder / "model-predictions.csv")
    (sender,) = model.senders
    assert (sender.server.host, len(sender.prompts[0].examples)) == ("127.0.0.1", 2)
    assert model.predict(then.text[~then.passed]) == then.predicted[~then.passed].tolist()
    for text in then.text[then.passed]:
        with pytest.raises(tt.InputError, match="allow_host"):
            model.predict([text])
