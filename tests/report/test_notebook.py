import subprocess
import sys
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from twothumbs.report.escaping import markdown, one_line
from twothumbs.report.notebook import to_frame, to_html, to_latex, to_markdown


@pytest.mark.parametrize("view", [to_latex, to_markdown, to_html])
def test_each_view_has_the_scores_the_marks_and_the_disclosures(view, full_results):
    text = view(full_results)
    assert all(figure in text for figure in ("90.0", "85.0", "80.0", "60.0"))
    assert "two-sided permutation test at level 0.05" in text
    assert "‡" in text or r"\ddag" in text
    assert all(disclosure in text for disclosure in full_results.disclosures)
    assert "<script>" not in text


def test_answers_that_name_no_class_get_the_column_that_the_note_explains(invent):
    results = invent([0.9])
    assert "No class" not in to_markdown(results)
    systems = {name: replace(system, unanswered=7) for name, system in results.systems.items()}
    text = to_markdown(replace(results, systems=systems))
    assert "| No class |" in text and "| 7 |" in text and "“No class” counts" in text


def test_the_frame_holds_unrounded_numbers(full_results):
    frame = to_frame(full_results)
    assert list(frame.index) == list(full_results.systems)
    assert list(frame.low) == [system.interval.low for system in full_results.systems.values()]
    against_top = full_results.comparisons[:3]
    assert list(frame.p_against_top[1:]) == [pair.p for pair in against_top]
    assert list(frame.worse_than_top) == [False, *(pair.significant for pair in against_top)]
    assert frame.attrs["disclosures"] == full_results.disclosures


def test_systems_that_share_a_title_go_by_their_names(invent):
    results = invent([0.9, 0.8])
    systems = {name: replace(system, title="SVM") for name, system in results.systems.items()}
    assert list(to_frame(replace(results, systems=systems)).title) == list(systems)


@given(st.text("ab1 \n\\`*_[]()<>#|$~&;!-+=.:", min_size=1).filter(str.strip))
def test_markdown_shows_any_text_as_it_is(text):
    page = BeautifulSoup(MarkdownIt().enable("table").render(markdown(text)), "html.parser")
    assert [tag.name for tag in page.find_all()] == ["p"]
    assert page.p.get_text() == one_line(text)


def test_tables_do_not_import_the_drawing_libraries():
    check = (
        "import sys, twothumbs.report.notebook;print({'matplotlib', 'typst'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
