import shutil

import pytest

from twothumbs.report.render import render_reports


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open a report, and afterwards require that it raised no error and asked for nothing."""
    page, problems, requests = browser.new_page(offline=True), [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(directory, width=1100):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((directory / "report.html").as_uri())
        return page

    yield open_report
    assert problems == []
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    page.close()


def test_the_verdict_comes_first_and_every_part_follows(visit, rendered):
    page = visit(rendered)
    assert page.locator("h2").all_text_contents()[1:] == [
        *("Systems", "Cost", "Significance", "Tuning", "Training", "Errors", "Slices"),
        *("Evidence", "Vector space", "Deployment", "Corpus", "Settings"),
    ]
    assert "90.0%" in page.inner_text("#answer")
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == 10
    assert all(widths)


def test_pointing_at_the_map_shows_that_review(visit, rendered, markup):
    page = visit(rendered)
    page.locator(".plane path[data-about^='r3']").hover()
    assert page.locator(".plane blockquote p").all_text_contents() == [
        "r3 · labelled neg · misclassified",
        f"{markup} 3",
    ]


def test_the_map_can_be_coloured_by_error(visit, rendered):
    page = visit(rendered)
    page.get_by_label("error", exact=True).check()
    fills = page.locator(".plane path").evaluate_all(
        "all => all.map(p => getComputedStyle(p).fill)"
    )
    assert sorted(map(fills.count, set(fills))) == [1, 5]


def test_an_error_opens_to_its_heat_map(visit, rendered, markup):
    error = visit(rendered).locator("details.error").nth(1)
    assert not error.locator(".heat").is_visible()
    error.locator("summary").click()
    assert error.locator(".heat").inner_text().strip() == markup
    assert error.locator(".heat span").count() > 0


def test_every_part_fits_a_phone(visit, rendered):
    page = visit(rendered, width=360)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("systems", [2, 24])
def test_the_matrix_marks_just_the_significant_pairs(visit, invent, tmp_path, systems):
    results = invent([0.95 - 0.3 * place / systems for place in range(systems)])
    render_reports(results, tmp_path)
    page, pairs = visit(tmp_path, width=360), results.comparisons
    cells = page.locator(".matrix td").all_text_contents()
    assert len(cells) == len(pairs)
    assert sum("‡" in cell for cell in cells) == sum(p.significant_after_holm for p in pairs) > 0
    assert sum(cell[-1] in "†‡" for cell in cells) == sum(p.significant for p in pairs)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
