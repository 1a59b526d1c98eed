"""A drawn chart, and the colours that all charts share."""

import re
from dataclasses import dataclass

INK, SOFT, GREY, GRID, PAPER = "#1f2933", "#59636e", "#8a939c", "#e6e9ec", "#ffffff"
# Okabe and Ito's palette, for the colour-blind.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK]

_IN_THE_DARK = {
    INK: "#e6eaef",
    SOFT: "#a3aeba",
    GRID: "#2c343e",
    PAPER: "#12161b",
    "#0072b2": "#6cb8ee",
    "#d55e00": "#f5924a",
    "#009e73": "#3cc79f",
    "#56b4e9": "#f0e442",
}
_TAG, _COLOUR = re.compile("<[^>]*>"), re.compile("|".join(_IN_THE_DARK))


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    svg: str

    @property
    def dark_svg(self) -> str:
        """The same chart for a dark page. A label that spells a colour stays as it is.

        >>> Figure("", "", '<text fill="#ffffff">#ffffff</text>').dark_svg
        '<text fill="#12161b">#ffffff</text>'
        """
        return _TAG.sub(lambda tag: _COLOUR.sub(lambda c: _IN_THE_DARK[c[0]], tag[0]), self.svg)
