import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import twothumbs as tt
from twothumbs.project import file

ANSWERING = """
import sys, twothumbs as tt
project = tt.open_project(sys.argv[1])
while True:
    (review,) = project.next(goal="shares")
    project.answer(review.id, "neg")
    print(review.id, flush=True)
"""


def test_a_kill_loses_no_answer_that_was_acknowledged(new_project, export):
    project, acknowledged = new_project(export), []
    for answers in 5, 23, 41:
        command = [sys.executable, "-c", ANSWERING, project.path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            acknowledged += [process.stdout.readline().strip() for _ in range(answers)]
            process.kill()
            acknowledged += process.stdout.read().split()
    kept = tt.open_project(project.path).history().id.tolist()
    assert len(acknowledged) >= 69 and set(acknowledged) <= set(kept)
    assert len(kept) == len(set(kept))


def test_a_full_disk_gives_a_message_and_keeps_the_earlier_answers(new_project, export):
    resource = pytest.importorskip("resource")
    project, saved = new_project(export), []
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (project.path.stat().st_size + 8192, limits[1]))
    try:
        with pytest.raises(tt.InputError, match="Every earlier answer is kept"):
            for name in export.id:
                project.answer(name, "pos")
                saved.append(name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert saved and project.history().id.tolist() == saved
    project.answer(export.id.iloc[-1], "neg")
    assert len(project.history()) == len(saved) + 1


def test_several_writers_lose_nothing(new_project, export):
    path = new_project(export).path

    def answer(ids):
        project = tt.open_project(path)
        for name in ids:
            project.answer(name, "neu")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(answer, [export.id[start:80:4] for start in range(4)]))
    assert sorted(tt.open_project(path).history().id) == sorted(export.id[:80])


def test_it_is_one_file_between_answers(new_project, export, work):
    work(project := new_project(export), 3, "shares")
    assert [each.name for each in project.path.parent.iterdir()] == ["shop.labels"]


def another_database(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE reviews (text)")


def newer_project(path):
    tt.open_project(path)
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {file.FORMAT + 1}")


def cut_project(path):
    tt.open_project(path, "neg,pos")
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("text\nFine\n"), "is not a labelling project"),
        (another_database, "is not a labelling project"),
        (newer_project, "made by a newer twothumbs"),
        (cut_project, "is damaged"),
    ],
)
@pytest.mark.parametrize("use", [tt.open_project, tt.shares, tt.read_corpus])
def test_a_file_that_cannot_be_used_is_left_as_it_is(tmp_path, make, message, use):
    make(path := tmp_path / "mine.labels")
    before = path.read_bytes()
    with pytest.raises(tt.InputError, match=message):
        use(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_a_project_is_known_under_any_name(new_project, export, work):
    work(project := new_project(export, name="odd name?#%20.csv"), 30, "shares")
    assert len(tt.read_corpus(project.path)) == tt.shares(project).whole.checked == 30
