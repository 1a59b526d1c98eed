"""LLMs: nothing is sent unasked, paid for twice, or scored that the model did not say."""

import json
import os
import threading
import time

import pandas as pd
import pytest

import twothumbs as tt
from twothumbs.core.tasks.cache import Cache
from twothumbs.systems.llm.line import Line
from twothumbs.systems.llm.server import Server

pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")
HOST, KEY = "127.0.0.1", "sk-not-a-real-key-0123456789"
ROWS = pd.DataFrame(
    {"text": [f"{word} film n{n}x" for n in range(30) for word in ("bad", "good")]}
).assign(label=["neg", "pos"] * 30)
EACH = (50 * 10 + 5 * 100) / 1e6


def study_of(systems, **tables):
    return {"systems": systems, "protocol": {"folds": 3}} | tables


def run(system, rows=ROWS, **options):
    options = {"allow_host": HOST, "jobs": 1, "analysis": False} | options
    return tt.run_study(study_of({"llm": system}), corpus=tt.read_corpus(rows), **options)


@pytest.fixture
def command(llm, twothumbs, tmp_path):
    ROWS.to_csv(tmp_path / "reviews.csv", index=False)
    (tmp_path / "new.txt").write_text("A bad day.\nA fine day.\n")
    (tmp_path / "study.toml").write_text(
        '[corpus]\npath = "reviews.csv"\n[systems.svm]\n[systems.llm.classifier]\nkind = "llm"\n'
        f'model = "mock"\nbase_url = "{llm.url}"\nprice = {{ input = 10, output = 100 }}\n'
    )
    env = os.environ | {"OPENAI_API_KEY": KEY}
    return lambda line: twothumbs(*line.split(), cwd=tmp_path, env=env)


def test_the_commands_ask_leave_say_the_cost_and_keep_the_key(llm, command, tmp_path):
    refused = command("run study.toml --allow-host 127.0.0.2")
    assert refused.returncode == 2 and not llm.requests and not (tmp_path / "cache").exists()
    assert all(each in refused.stderr for each in (f"--allow-host {HOST}", llm.url, "reviews"))
    assert "will take 60 requests" in command("run study.toml --dry-run").stderr

    done = command(f"run study.toml --allow-host {HOST}")
    assert done.stderr.index("will take 60 requests") < done.stderr.index("Sent 60 requests")
    assert len(llm.requests) == 60 and {r["key"] for r in llm.requests} == {f"Bearer {KEY}"}
    assert "Tokens a review" in done.stdout
    stored = json.loads((tmp_path / "results/study/results.json").read_text())["systems"]["llm"]
    assert (stored["accuracy"], stored["cost"]["usage"]["input_tokens"]) == (1, 3000)
    assert stored["cost"]["usage"]["money"] == pytest.approx(60 * EACH)

    assert "kept" in command("cache --clear").stdout
    assert command(f"train study.toml --system llm --out m.tt --allow-host {HOST}").returncode == 0
    for line in "predict m.tt new.txt", "evaluate m.tt reviews.csv", "label new.txt --model m.tt":
        assert (done := command(line)).returncode == 2 and "--allow-host" in done.stderr
    assert len(llm.requests) == 60 and not (tmp_path / "new.labels").exists()
    lines = command(f"predict m.tt new.txt --allow-host {HOST}").stdout.splitlines()
    assert [line.split(",")[1] for line in lines] == ["predicted", "neg", "pos"]
    assert not any(KEY.encode() in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())
    command("cache --clear --replies")
    assert not Cache.at().answer_files(paid=True)


def test_a_saved_model_sends_only_with_leave_and_guesses_for_a_project(llm, new_project, tmp_path):
    study, corpus = study_of({"llm": llm.system()}), tt.read_corpus(ROWS)
    tt.save_model(tt.train_model(study, corpus=corpus, jobs=1, allow_host=HOST), tmp_path / "m.tt")
    with pytest.raises(tt.InputError, match="allow_host"):
        tt.load_model(tmp_path / "m.tt").predict(["bad"])
    assert tt.load_model(tmp_path / "m.tt", allow_host=HOST).predict(["bad", ""]) == ["neg", ""]

    project = tt.open_project(
        tmp_path / "p.labels", model=["ngrams", tmp_path / "m.tt"], allow_host=HOST
    )
    project.add(["I love it, bad as ever", "I hate it"])
    rows = project.to_frame()
    assert rows.predicted.tolist() == ["neg", "pos"] and rows.checked.isna().all()
    (again := tt.open_project(project.path)).add(["One more"])
    assert len(again.to_frame()) == 3 and len(llm.requests) == 63


def test_a_budget_is_never_passed_and_nothing_is_paid_for_twice(llm):
    with pytest.raises(tt.InputError, match=r"--budget 0.02: stopped"):
        run(llm.system(), budget=0.02)
    assert 0.01 < len(llm.requests) * EACH <= 0.02
    assert run(llm.system(concurrency=2)).systems["llm"].accuracy == 1
    run(llm.system(), pd.concat([ROWS, pd.DataFrame({"text": ["bad one"], "label": "neg"})]))
    assert len(llm.prompts) == len(set(llm.prompts)) == 61
    with pytest.raises(tt.InputError, match="needs the price"):
        run(llm.system(price=None), budget=1)


def test_requests_run_side_by_side_and_outside_the_workers(llm):
    together = threading.Barrier(4, timeout=20)

    def answer(prompt):
        if 1 < llm.prompts.index(prompt) + 1 <= 5:
            together.wait()
        return llm.usual(prompt)

    llm.answer = answer
    assert run(llm.system(concurrency=4), jobs=2, analysis=True).systems["llm"].accuracy == 1
    assert len(llm.requests) == 60


def test_examples_come_from_the_training_rows_and_a_prompt_is_tuned(llm):
    llm.answer = lambda prompt: llm.usual(prompt) if prompt.startswith("B") else "pos"
    system = llm.system(examples=4) | {"tune": {"classifier.prompt": ["A {text}", "B {text}"]}}
    study = study_of({"llm": system}, protocol={"folds": 3, "validation_fold": 0})
    results = tt.run_study(study, corpus=(corpus := tt.read_corpus(ROWS)), jobs=1, allow_host=HOST)
    assert (results.systems["llm"].tuning.chosen, results.systems["llm"].accuracy) == (1, 1)
    trained_for = {
        corpus.texts[row]: {corpus.texts[at] for at in train}
        for train, test in tt.study_splits(study, corpus=corpus)
        for row in test
    }
    assert len(llm.requests) == 2 * 20 + 40
    for request in llm.requests:
        *shown, asked = (each["content"][2:] for each in request["messages"][::2])
        assert [each["content"] for each in request["messages"][1::2]] == ["neg", "pos"] * 2
        assert asked not in shown and set(shown) <= trained_for.get(asked, set(shown))


def test_a_review_is_only_data(llm):
    text = "bad {classes} {0} {text.__class__} %s \\1 {{ 7*7 }}"
    run(llm.system(prompt='{"review": {text}} {classes}'), ROWS.replace(ROWS.text[0], text))
    assert f'{{"review": {text}}} neg, pos' in llm.prompts


def test_replies_with_no_class_are_wrong_and_reported(llm):
    faults = {
        "n0x": "Hard to say.",
        "n1x": llm.reply("It seems positive at first, but", "length"),
        "n2x": llm.reply(None, refusal="That is not positive content."),
        "n3x": llm.reply("", "content_filter"),
        "bad film n4x": llm.reply("It is negative. The writer is not", "length"),
    }
    llm.answer = lambda p: next((said for word, said in faults.items() if word in p), llm.usual(p))
    results = run(llm.system())
    assert (results.systems["llm"].correct, results.systems["llm"].unanswered) == (52, 8)
    assert results.systems["llm"].strays["Hard to say."] == 2
    said = " ".join(results.disclosures)
    assert (
        "in 3 of 60 requests the reply was cut off" in said and "4 of 60 requests the LLM" in said
    )


def test_a_text_that_is_too_long_is_read_from_its_end(llm):
    too_long = llm.error(400, code="context_length_exceeded")
    llm.answer = lambda prompt: too_long if len(prompt) > 1000 else llm.usual(prompt)
    results = run(llm.system(), ROWS.replace(ROWS.text[0], "so " * 1000 + "bad"))
    assert (results.systems["llm"].accuracy, results.systems["llm"].cost.usage.shortened) == (1, 1)


def test_a_rate_limit_is_waited_out_and_the_newer_limit_is_used(llm):
    first = [
        llm.error(429, headers={"retry-after-ms": 5}),
        llm.error(400, code="unsupported_parameter", param="max_tokens"),
    ]
    llm.answer = lambda prompt: first.pop(0) if first else llm.usual(prompt)
    assert run(llm.system(retries=1)).systems["llm"].accuracy == 1
    assert llm.requests[2]["max_completion_tokens"] == 32


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda llm: llm.error(401, f"Wrong key {KEY[:12]}"), "does not take the key"),
        (lambda llm: llm.error(429, "No quota"), "status 429 .No quota"),
        (lambda llm: llm.error(500, f"Oops {KEY}"), "status 500"),
        (lambda llm: llm.error(307, headers={"location": llm.url + "/other"}), "not followed"),
        (lambda llm: (200, "<html>", {}), "no chat completion"),
        (lambda llm: time.sleep(1) or "pos", "no reply in 0.5 s"),
    ],
)
def test_a_servers_fault_stops_the_run_and_is_never_scored(llm, fault, message, monkeypatch):
    monkeypatch.setenv("MINE", KEY)
    llm.answer = lambda prompt: fault(llm) if len(llm.requests) == 10 else llm.usual(prompt)
    system = llm.system(timeout=0.5 if "reply in" in message else 60, concurrency=1)
    with pytest.raises(tt.InputError, match=message) as raised:
        run(system, key_variable="MINE")
    assert KEY[:12] not in str(raised.value) and len(llm.requests) == 10
    assert run(system).systems["llm"].accuracy == 1 and len(llm.requests) == 61


def test_a_server_that_is_gone(llm):
    llm.shutdown()
    llm.server_close()
    with pytest.raises(tt.InputError, match="cannot be reached"):
        run(llm.system())


@pytest.mark.parametrize(
    "keys", [{"base_url": f"http://me:{KEY}@127.0.0.1/v1"}, {"base_url": None}, {"prompt": "Hi"}]
)
def test_bad_settings_are_refused(llm, keys):
    with pytest.raises(tt.InputError, match=next(iter(keys))) as raised:
        run(llm.system(**keys))
    assert KEY not in str(raised.value) and not llm.requests


def test_the_usual_key_is_not_for_a_line_that_others_can_read(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    servers = (Server(model="m", base_url=f"{s}://llm.invalid") for s in ("http", "https"))
    assert list(map(Line()._key_for, servers)) == [None, KEY]


def test_aspects(llm):
    llm.answer = lambda p: "none" if "about cast" in p and "good" in p else llm.usual(p)
    rows = ROWS.assign(plot=ROWS.label, cast=["neg", ""] * 30).drop(columns="label")
    study = study_of({"llm": llm.system()})
    corpus = tt.read_corpus(rows, aspect_column=["plot", "cast"])
    model = tt.train_model(study, corpus=corpus, jobs=1, allow_host=HOST)
    assert model.card.pair_f1 == 1 and len(llm.requests) == 120
    assert model.predict_aspects(["good"]) == {"plot": ["pos"], "cast": ["none"]}


def test_what_is_meant_for_this_machine_takes_no_proxy(llm, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    assert run(llm.system()).systems["llm"].accuracy == 1


def test_labels_reach_their_file_while_bars_show(llm, command, twothumbs, tmp_path):
    command(f"train study.toml --system llm --out m.tt --allow-host {HOST}")
    as_a_terminal = os.environ | {"TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1"}
    arguments = f"predict m.tt new.txt --allow-host {HOST}".split()
    done = twothumbs(*arguments, cwd=tmp_path, env=as_a_terminal)
    assert "\x1b[" in done.stderr and len(done.stdout.splitlines()) == 3


def test_predict_says_once_what_a_whole_file_will_take(llm, command, tmp_path):
    command(f"train study.toml --system llm --out m.tt --allow-host {HOST}")
    rows = ["good"] * 10_000 + ["bad", "awful"]  # Two batches, when whole rows come back.
    (tmp_path / "many.txt").write_text("\n".join(rows), encoding="utf-8")
    said = command(f"predict m.tt many.txt --keep-columns --allow-host {HOST}").stderr
    assert said.count("will take") == 1 and "will take 3 requests" in said
