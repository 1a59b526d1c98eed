"""Fill the templates. Whatever goes into a page is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from twothumbs.report import escaping, formats
from twothumbs.report.tables.layout import as_markdown
from twothumbs.wording import assignments, counted


def _printable(value: Any) -> Any:
    # Text that is already markup has a type of its own, which must be kept.
    return type(value)(escaping.printable(value)) if isinstance(value, str) else value


_ENVIRONMENT = Environment(
    loader=PackageLoader("twothumbs.report"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    finalize=_printable,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters |= {
    "as_markdown": as_markdown,
    "assignments": assignments,
    "counted": counted,
    "counts": lambda counts: ", ".join(f"{name} ({count:,})" for name, count in counts.items()),
    "markdown": escaping.markdown,
    "one_line": escaping.one_line,
    "p_value": formats.p_value,
    "percent": formats.percent,
    "signed": formats.signed,
    "thousands": "{:,}".format,
}


def fill(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(values)
