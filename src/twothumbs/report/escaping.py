"""Keep users' text literal wherever it is shown."""

import html
import json
import re

_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_MARKDOWN = re.compile(r"[\\`*_\[\]#|$~]|^[-+](?=[-\s]|$)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    # After the end of a row, these would be read as its options.
    | {sign: "{" + sign + "}" for sign in "[*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r'\texttt{"}',
        "−": "$-$",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
    }
)


def printable(text: str) -> str:
    r"""Spell out the characters that a terminal would obey.

    >>> print(printable("red\x1b[31m"))
    red\x1b[31m
    """
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def script_data(value: object) -> str:
    r"""JSON that cannot end the script element which holds it, and that `printable` leaves alone.

    >>> print(script_data(["</script>\x85好"]))
    ["\u003c/script>\u0085好"]
    """
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text.replace("<", r"\u003c"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def markdown(text: str) -> str:
    r"""
    >>> print(markdown("1. <b> *a* | $5"))
    1\. &lt;b&gt; \*a\* \| \$5
    """
    escaped = _MARKDOWN.sub(r"\\\g<0>", html.escape(one_line(text), quote=False))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def latex(text: str) -> str:
    r"""
    >>> print(latex(r"\input{x} 100% --"))
    \textbackslash{}input\{x\} 100\% -{}-
    """
    return re.sub("-(?=-)", "-{}", one_line(text).translate(_LATEX))
