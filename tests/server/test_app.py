import json
import signal
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

import twothumbs as tt


@pytest.fixture(scope="module")
def served(label, tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "films.labels"
    process, address = label("sample", "--project", path, "--model", "ngrams")
    return process, urlsplit(address), path


def send(address, path, body=None, **headers):
    connection = HTTPConnection(address.hostname, address.port)
    content = body if isinstance(body, bytes | None) else json.dumps(body)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, content, named)
    with connection.getresponse() as response:
        return response.status, response.read().decode(errors="replace")


def an_answer(name="r001", answer="neg", version=0):
    return {"tab": "a", "id": name, "version": version, "event": "answered", "answer": answer}


def test_it_listens_on_loopback_only(served):
    process, address, _ = served
    listening = [
        c.laddr for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
    ]
    assert listening == [("127.0.0.1", address.port)] and len(address.path) > 30


@pytest.mark.parametrize("path", ["", "review?id=r001", "answers", "labelled.xlsx", "answer"])
def test_nothing_is_read_or_changed_without_the_secret_or_from_elsewhere(served, path):
    _, address, project = served
    body, whole = an_answer("r002") if path == "answer" else None, address.path + path
    refused = [
        send(address, f"/{path}", body),
        send(address, f"{address.path[:-2]}/{path}", body),
        send(address, whole, body, Host=f"reviews.example:{address.port}"),
        send(address, whole, body, Origin="http://reviews.example"),
        send(address, whole, body, Origin="http://127.0.0.1:1"),
        send(address, whole, body, Origin="null"),
        send(address, whole, body, Sec_Fetch_Site="cross-site"),
        send(address, whole, body, Sec_Fetch_Site="same-site"),
    ]
    assert {status for status, _ in refused} == {403}
    assert not any(address.path[1:-1] in text for _, text in refused)
    assert "r002" not in set(tt.open_project(project).history().id)
    assert send(address, whole, body, Origin=f"http://{address.netloc}")[0] == 200


@pytest.mark.parametrize(
    "body", [b"{", b"[1]", {}, an_answer("none"), an_answer(answer="what"), an_answer(version="x")]
)
def test_a_bad_request_gets_a_message(served, body):
    _, address, _ = served
    status, text = send(address, f"{address.path}answer", body)
    assert status == 400 and text and "Traceback" not in text


def test_a_guess_comes_only_after_the_answer(served):
    _, address, _ = served
    while not json.loads(send(address, f"{address.path}state?tab=a")[1])["panel"]:
        time.sleep(0.1)
    asked = send(address, f"{address.path}next", {"tab": "a"})[1]
    assert "guess" not in asked
    saved = json.loads(
        send(address, f"{address.path}answer", an_answer(json.loads(asked)["id"]))[1]
    )
    assert saved["guess"] in ("neg", "neu", "pos") and "guess" not in saved["next"]


def test_ctrl_c_ends_it_quietly_with_its_worker(label, tmp_path):
    process, address = label("sample", "--model", "ngrams", cwd=tmp_path, stderr=subprocess.PIPE)
    send(urlsplit(address), urlsplit(address).path)
    family = psutil.Process(process.pid).children()
    process.send_signal(signal.SIGINT)
    out, errors = process.communicate(timeout=30)
    assert (process.returncode, out) == (0, "") and errors.strip().endswith("label sample.labels")
    psutil.wait_procs(family, 10)
    assert not [each for each in family if each.is_running() and each.status() != "zombie"]


def test_answering_goes_on_if_the_worker_dies(label, tmp_path):
    process, printed = label("sample", "--model", "ngrams", cwd=tmp_path)
    address = urlsplit(printed)
    for child in psutil.Process(process.pid).children():
        if "spawn_main" in " ".join(child.cmdline()):
            child.kill()
    assert "stopped learning" in send(address, f"{address.path}model.tt")[1]
    assert json.loads(send(address, f"{address.path}answer", an_answer())[1])["next"]


def test_a_port_in_use_changes_nothing(twothumbs, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = twothumbs("label", "sample", "--port", taken.getsockname()[1], cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and "in use" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["good.csv", "bad.csv"], "seems to hold text"),
        (["good.csv", "--project", "bad.csv"], "is not a labelling project"),
        (["good.csv", "--model", "bad.csv"], "not a twothumbs model"),
        (["gone.labels"], "no such project"),
        ([], "twothumbs label sample"),
    ],
)
def test_a_mistake_changes_nothing(twothumbs, save, tmp_path, arguments, message):
    files = {save("good.csv", "review\nIt works well.\n"), save("bad.csv", "id,stars\n1,4\n")}
    done = twothumbs("label", *arguments, "--no-browser", cwd=tmp_path, timeout=60)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
    assert set(tmp_path.iterdir()) == files and (tmp_path / "bad.csv").stat().st_size == 13


def test_the_servers_process_loads_nothing_that_learning_needs():
    script = (
        "import sys, twothumbs.server.app, twothumbs.labelling.project.project; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "scipy.optimize", "scipy.stats", "sklearn", "torch"} & set(loaded)
