"""Sample data for the manual: an invented shop's reviews, put together from set phrases.

    python examples/shop.py make          writes rated.csv, aspects.csv and new.csv
    python examples/shop.py answer FILE   stands in for the person who labels new.csv in a project
    python examples/shop.py check FILE    stands in for the person who checks a sheet's sample

The phrases are model-written and the labels are made by rule, so scores say nothing of real text.
"""

import csv
import random
import sys
from datetime import date, timedelta
from pathlib import Path

import twothumbs as tt

PRAISE = [
    *("it arrived a day early", "it looks smart on the counter", "it is easy to clean"),
    *("it is quieter than my old one", "the price was fair", "it feels solid"),
    *("we use it every day", "setting it up took a minute", "no complaints so far"),
]
REMARKS = [
    *("I bought it for the office", "it is smaller than in the photo", "the colour is grey"),
    *("it was a present", "I have had it for a month", "it does much what you would expect"),
]
GRUMBLES = ["the cable is too short", "the box came crushed", "support never wrote back"]
FAULTS = {
    "Kettle": ["the lid leaks", "the water tastes of plastic", "it leaks from the base"],
    "Lamp": ["the switch is stiff", "it flickers when dimmed", "the shade sits crooked"],
    "Toaster": ["it burns one side", "the lever will not stay down", "thick slices jam"],
}
OPENINGS = [
    *("Honestly,", "To be fair,", "Also,", "As it happens,", "For the record,", "I must say"),
    *("Anyway,", "Plus,", "Mind you,", "I can report that", "Note that", "In short,"),
]
ENDINGS = ["", ", by the way", ", I think", ", at any rate", ", if that helps", ", in my case"]
ASPECTS = {
    "leaks": {"leaks": "neg"},
    "delivery": {"came crushed": "neg", "a day early": "pos"},
    "support": {"never wrote back": "neg"},
    "controls": {"is stiff": "neg", "not stay down": "neg", "setting it up": "pos"},
    "looks": {"sits crooked": "neg", "looks smart": "pos", "is grey": "neu"},
}
FIRST_DAY = date(2026, 1, 1)


def review(number):
    """Its day, product, stars and text. The first 1,500 are from before the new year."""
    chance = random.Random(number)
    product, day = chance.choice(list(FAULTS)), chance.randrange(120) - 120 * (number < 1500)
    # From March on, the kettle has a bad batch.
    unhappy = {"Kettle": 0.6 if day >= 59 else 0.2, "Lamp": 0.1, "Toaster": 0.3}[product]
    mood = chance.choices(range(3), [unhappy, 0.15, 0.85 - unhappy])[0]
    kinds = [FAULTS[product] + GRUMBLES, REMARKS, PRAISE]
    weights = [5 if kind == mood else 1 for kind in range(3)]
    phrases = dict.fromkeys(map(chance.choice, chance.choices(kinds, weights, k=6)))
    text = " ".join(
        f"{chance.choice(OPENINGS)} {each}{chance.choice(ENDINGS)}." for each in phrases
    )
    stars = chance.choice([(1, 2), (3,), (4, 5)][mood])
    return FIRST_DAY + timedelta(day), product, stars, text


def aspects_of(text, names=ASPECTS):
    """Where it says several things of one aspect, the first that is listed counts."""
    return {
        name: next((said for phrase, said in ASPECTS[name].items() if phrase in text), "none")
        for name in names
    }


def write(name, header, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def make():
    old, new = [review(n)[2:] for n in range(1500)], {n: review(n) for n in range(1500, 4500)}
    write("rated.csv", ["stars", "review"], old)
    write("aspects.csv", ["review", *ASPECTS], ([t, *aspects_of(t).values()] for _, t in old[:600]))
    rows = ([f"{n:06}", day, product, text] for n, (day, product, _, text) in new.items())
    write("new.csv", ["order", "date", "product", "review"], rows)


def label_of(order):
    stars = review(int(order))[2]
    return "neg" if stars < 3 else "pos" if stars > 3 else "neu"


def answer(path):
    """A new project gets n-grams, so that this needs no download."""
    project = tt.open_project(path, model=() if Path(path).exists() else "ngrams")
    project.add("new.csv")
    while not project.headway(precision=0.03).can_stop:
        for asked in project.next(50):
            marks = aspects_of(asked.text, project.aspects)
            project.answer(asked.id, label_of(asked.columns["order"]), marks)


def check(path):
    from openpyxl import load_workbook

    book = load_workbook(path)
    header, *rows = book.active.iter_rows()
    at = {cell.value: index for index, cell in enumerate(header)}
    for row in rows:
        if row[at["in_sample"]].value:
            marks = {
                f"checked_{n}": said for n, said in aspects_of(row[at["review"]].value).items()
            }
            for name, said in (marks | {"checked": label_of(row[at["order"]].value)}).items():
                if name in at:
                    row[at[name]].value = said
    book.save(path)


if __name__ == "__main__":
    {"make": make, "answer": answer, "check": check}[sys.argv[1]](*sys.argv[2:])
