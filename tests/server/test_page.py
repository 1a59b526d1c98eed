import io

import pandas as pd
import pytest

import twothumbs as tt

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)
KEYS = {"neg": "1", "neu": "2", "pos": "3"}


@pytest.fixture
def open_page(browser):
    """Open an address, and afterwards require that no script failed or asked another host."""
    context, problems, requests = browser.new_context(), [], []
    context.on("request", lambda request: requests.append(request.url))

    def opened(address, width=1200):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        expect(page.locator("#review")).not_to_be_empty()
        return page

    yield opened
    context.close()
    assert problems == []
    assert all(url.startswith(("http://127.0.0.1:", "data:", "blob:")) for url in requests)


def shown(page):
    return page.get_attribute("#review", "data-id")


def press(page, key):
    """A key that leads to another review. Returns the one that was shown."""
    before = shown(page)
    page.keyboard.press(key)
    page.wait_for_function(
        "(id) => document.getElementById('review').dataset.id !== id", arg=before
    )
    return before


def standing(path):
    return tt.open_project(path).to_frame().set_index("id").checked.dropna().to_dict()


def test_the_analysts_path(label, open_page, shop, export, tmp_path):
    def answer_until_told_to_stop(page):
        while not page.locator(".enough").count():
            name = press(page, KEYS[shop.truth[shown(page)]])
            given[name] = shop.truth[name]

    given, project = {}, tmp_path / "shop.labels"
    export[export.date < "2026-03"].to_csv(tmp_path / "winter.csv", index=False)
    export[export.date >= "2026-02-20"].to_excel(tmp_path / "spring.xlsx", index=False)
    server, address = label(tmp_path / "winter.csv", "--project", project, "--model", "ngrams")
    page = open_page(address)
    for _ in range(20):
        name = press(page, KEYS[shop.truth[shown(page)]])
        given[name] = shop.truth[name]
    expect(page.locator("#panel")).to_contain_text("more answers would give each share to ±5")

    server.kill()
    waiting = shown(page)
    page.keyboard.press("1")
    expect(page.locator("#problem")).to_contain_text("Not saved")
    assert shown(page) == waiting and standing(project) == given

    server, address = label(project)
    page = open_page(address)
    assert shown(page) == waiting
    page.click("#settings summary")
    page.select_option("[name=precision]", "0.1")
    page.focus("#review")
    answer_until_told_to_stop(page)
    server.kill()

    page = open_page(label(tmp_path / "spring.xlsx", "--project", project)[1])
    expect(page.locator("#panel")).to_contain_text("Share of 1,200 reviews")
    answer_until_told_to_stop(page)
    assert standing(project) == given
    page.select_option("[name=by]", "product")
    page.select_option("[name=period]", "month")
    with page.context.expect_page() as report:
        page.click("text=Open the shares")
    estimate = tt.shares(project).whole.corrected[0].estimate
    expect(report.value.locator("#headline")).to_contain_text(f"{estimate:.0%} of the 1,200")
    expect(report.value.locator("#time")).to_contain_text("2026-04")
    for words in "Save the sheet", "Save the model":
        with page.expect_download() as download:
            page.click(f"text={words}")
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert len(tt.read_corpus(tmp_path / "labelled.xlsx")) == len(given)
    assert tt.load_model(tmp_path / "model.tt").predict(["The lid leaks."]) == ["neg"]


@pytest.fixture
def page(label, open_page, new_project, export):
    project = new_project(export[:200])
    server, address = label(project.path)
    page = open_page(address)
    page.project = project.path
    yield page
    server.kill()


def test_skipping_undoing_going_back_and_finding(page):
    first, skipped, third = press(page, "1"), press(page, "s"), press(page, "?")
    assert standing(page.project) == {first: "neg", third: "?"}
    press(page, "u")
    assert shown(page) == third and standing(page.project) == {first: "neg"}
    press(page, "ArrowLeft")
    press(page, "ArrowLeft")
    assert shown(page) == first and page.inner_text("[aria-pressed=true]").endswith("neg")
    press(page, "ArrowRight")
    assert press(page, "3") == skipped and shown(page) == third

    page.keyboard.press("/")
    page.keyboard.type(f"{first} ")
    expect(page.locator("#answers li")).to_have_count(1)
    page.keyboard.press("Enter")
    press(page, "Enter")
    press(page, "2")
    assert standing(page.project) == {first: "neu", skipped: "pos"}
    page.reload()
    expect(page.locator("#undo")).to_be_enabled()
    press(page, "u")
    assert standing(page.project) == {first: "neg", skipped: "pos"}


def test_two_tabs_get_different_reviews_and_overwrite_nothing(page, open_page):
    other = open_page(page.url)
    assert shown(other) != shown(page)
    first, second = press(page, "1"), press(other, "3")
    press(page, "ArrowLeft")
    other.keyboard.press("/")
    other.select_option("#answers select", "is:neg")
    expect(other.locator("#answers li")).to_have_count(1)
    other.focus("#answers li button")
    press(other, "Enter")
    press(other, "2")
    page.keyboard.press("3")
    expect(page.locator("#last")).to_contain_text("changed in another tab")
    assert standing(page.project) == {first: "neu", second: "pos"}


def test_classes_are_added_and_renamed_on_the_page(page):
    first = press(page, "1")
    page.click("#settings summary")
    for form, name in ("The class neg", "cross"), ("A new class", "spam"):
        page.fill(f"[aria-label='{form}'] [name=name]", name)
        page.keyboard.press("Enter")
        expect(page.locator("#choices")).to_contain_text(name)
    page.click("[aria-label='The class cross'] >> text=Remove")
    expect(page.locator("#problem")).to_contain_text("has been given as an answer")
    page.focus("#review")
    assert standing(page.project) | {press(page, "4"): "spam"} == standing(page.project)
    assert standing(page.project)[first] == "cross"


def test_hostile_text_stays_text_and_the_page_is_accessible(label, open_page, new_project, faults):
    markup = "<img src=x onerror=alert(1)><script>alert(2)</script>"
    rows = pd.DataFrame(
        {"review": [f"{markup} {'long' * 80} {n}" for n in range(9)], markup: markup}
    )
    project = new_project(rows, classes={markup: markup, "pos": ""}, text_column="review")
    page = open_page(label(project.path)[1], width=340)
    press(page, "1")
    expect(page.locator("#panel")).to_contain_text("your 1 answer")
    for part in "#review", "#choices", "#panel":
        assert markup in page.inner_text(part)
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        assert faults(page) == []
    expect(page.locator("#answers li")).to_contain_text(markup)
    assert not page.locator("img").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_aspects_are_suggested_named_and_marked_by_key(page, faults):
    before = press(page, "1")
    page.click("#aspects > summary")
    suggestion = page.locator("#suggestions form").first
    suggestion.locator("[name=name]").fill("delivery")
    page.keyboard.press("Enter")
    expect(page.locator("#marks")).to_contain_text("delivery")
    page.fill("[aria-label='A new aspect'] [name=name]", "price")
    page.keyboard.press("Enter")
    expect(page.locator("#marks button")).to_have_count(2)
    delivery, price = (each.lower() for each in page.locator("#marks kbd").all_inner_texts())

    page.focus("#review")
    for key in delivery, price, price:
        page.keyboard.press(key)
    marked, plain = press(page, "2"), press(page, "3")
    rows = tt.open_project(page.project).to_frame().set_index("id")
    checks = rows.loc[[before, marked, plain], ["checked_delivery", "checked_price"]]
    assert checks.fillna("").to_numpy().tolist() == [["", ""], ["neg", "pos"], ["none", "none"]]
    press(page, "u")
    press(page, "ArrowLeft")
    expect(page.locator("#marks")).to_contain_text("price: positive")
    assert faults(page) == []


def test_an_llm_gives_the_first_guesses(label, open_page, llm, sample, save, tmp_path):
    study = {"systems": {"llm": llm.system()}}
    model = tt.train_model(study, "llm", corpus=sample, jobs=1, allow_host="127.0.0.1")
    tt.save_model(model, tmp_path / "llm.tt")
    save("new.txt", "".join(f"I love it, great and perfect, like Sinbad {n}\n" for n in range(20)))
    asked, models = len(llm.requests), ["--model", "llm.tt", "--model", "ngrams"]
    page = open_page(label("new.txt", *models, "--allow-host", "127.0.0.1", cwd=tmp_path)[1])
    for _ in range(600):  # N-grams stand in, and say "pos", until the LLM has read them all.
        sheet = io.BytesIO(page.request.get(f"{page.url}labelled.xlsx").body())
        if guesses := set(pd.read_excel(sheet, engine="calamine").predicted) - {"pos"}:
            break
        page.wait_for_timeout(100)
    assert guesses == {"neg"} and len(llm.requests) == asked + 20
    assert tt.open_project(tmp_path / "new.labels").history().empty
