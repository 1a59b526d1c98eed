import numpy as np

from twothumbs.project.standing import Standing
from twothumbs.project.store import Store


def standing(project):
    return Standing.of(Store(project.path))


def chances(project):
    return standing(project).sample.chances(standing(project).has_text)


def test_the_random_sample_is_what_was_asked_at_random(new_project, export, work):
    project = new_project(export)
    picked, drawn = work(project, 30, "model"), work(project, 50, "shares")
    rows = project.to_frame().set_index("id")
    assert set(rows.index[rows.in_sample]) == set(drawn)
    assert set(rows.index[rows.how_asked == "picked"]) == set(picked)
    assert set(rows.sample_chance) == {50 / 1200}


def test_every_review_is_as_likely_to_be_drawn_whatever_was_picked(new_project, export, work):
    drawn = np.zeros(20)
    for seed in range(60):
        project = new_project(export[:20], name=f"{seed}.labels", seed=seed)
        for name in export.id[:3]:  # The person's own choice.
            project.answer(name, "neg")
        work(project, 8, "shares")
        drawn += standing(project).sample.drawn
    assert abs(drawn[:3].mean() - drawn[3:].mean()) < 10 and 20 < drawn.mean() < 36


def test_a_review_that_is_passed_over_counts_as_skipped(new_project, export):
    project = new_project(export)
    first, second, third, _ = project.next(4, "shares")
    project.answer(first.id, "neg")
    project.answer(third.id, "pos")
    found = project.headway()
    assert (found.checked, found.skipped) == (2, 1)
    project.answer(second.id, "?")
    assert (project.headway().skipped, project.headway().classes[-1]) == (0, "?")


def test_a_later_export_is_a_draw_of_its_own_until_it_catches_up(new_project, export, work):
    project = new_project(export[:600])
    work(project, 120, "shares")
    project.add(export[600:])
    assert set(chances(project)) == {0.2, 0}
    later = work(project, 40, "shares")
    assert set(later) < set(export.id[600:]) and set(chances(project)) == {0.2, 40 / 600}
    work(project, 200, "shares")
    assert set(chances(project)) == {0.3}


def test_many_small_exports_are_one_draw(new_project, export, work):
    project = new_project(*(export[start : start + 5] for start in range(0, 200, 5)))
    work(project, 20, "shares")
    assert set(chances(project)) == {0.1}


def test_reading_only_what_is_new_gives_the_same(new_project, export, work):
    project = new_project(export[:100])
    first, *_ = work(project, 10, "shares")
    earlier = standing(project)
    assert earlier.updated(Store(project.path)) is earlier
    project.withdraw(first)
    project.add(export[100:150])
    project.add_class("spam")
    work(project, 10, "shares")
    updated, fresh = earlier.updated(Store(project.path)), standing(project)
    assert updated.checked == fresh.checked and (updated.sample.drawn == fresh.sample.drawn).all()
