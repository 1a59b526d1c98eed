import json

import pytest


@pytest.fixture
def files(tmp_path):
    for name, mistakes in (("nb", 12), ("svm", 2)):
        rows = (f"{i},{i % 2},{(i + (i < mistakes)) % 2}\n" for i in range(40))
        (tmp_path / f"{name}.csv").write_text("id,label,predicted\n" + "".join(rows))
    return tmp_path / "nb.csv", tmp_path / "svm.csv"


def test_prints_the_verdict_and_the_signature(twothumbs, files):
    done = twothumbs("compare", *files)
    assert (done.returncode, done.stderr) == (0, "")
    assert "svm is significantly better than nb." in done.stdout
    assert "|seed:0|twothumbs:" in done.stdout.splitlines()[-1]


def test_json_has_the_keys_of_a_studys_results(twothumbs, files):
    content = json.loads(twothumbs("compare", *files, "--json", "--test", "sign").stdout)
    assert content["systems"]["nb"]["correct"] == 28
    (pair,) = content["comparisons"]
    assert [pair[key] for key in ("a", "b", "plus", "minus", "null")] == ["nb", "svm", 0, 10, 30]
    assert pair["p"] == pair["sign_p"] > pair["permutation_p"] == 2 / 1024


def test_a_mistake_exits_with_one_message(twothumbs, files):
    done = twothumbs("compare", files[0])
    assert (done.returncode, done.stdout) == (2, "")
    assert len(done.stderr.splitlines()) == 1
