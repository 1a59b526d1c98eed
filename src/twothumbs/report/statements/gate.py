"""What a gate found, in plain words."""

from twothumbs.core.wording import counted, quoted
from twothumbs.judging.margin import Gate
from twothumbs.judging.metrics import Metric, metric_named
from twothumbs.report.formats import rate, signed
from twothumbs.report.statements.parts import PlainAnswer, Point

_HEADLINES = {
    "within": "Pass: {new} is shown to be at most {margin} worse than {old}.",
    "worse": "Fail: {new} is worse than {old}, by more than {margin}.",
    "seems-worse": "Fail: {new} scored at least {margin} worse than {old}.",
    "too-few": "Fail: the documents are too few to show that {new} is within {margin} of {old}.",
}


def margin_in_words(metric: Metric, margin: float) -> str:
    if not metric.is_share:
        return f"{margin:g} {metric.unit}".rstrip()
    return f"{100 * margin:.6g} {'point' if round(100 * margin, 6) == 1 else 'points'}"


def answer_gate(gate: Gate, caveats: list[str]) -> PlainAnswer:
    metric = metric_named(gate.metric)
    names = {"new": quoted(gate.new), "old": quoted(gate.old)}
    headline = _HEADLINES[gate.outcome].format(margin=margin_in_words(metric, gate.margin), **names)

    def shown(gain: float) -> str:
        return signed(gain, 100 if metric.is_share else 1, metric.decimals)

    text = f"On {counted(gate.documents, 'item')}, its gain in {metric.name} is "
    text += f"{shown(gate.gain)} {metric.unit}".rstrip()
    if ends := gate.interval:
        text += f", and very likely from {shown(ends.low)} to {shown(ends.high)}"
    points = [Point("The evidence", f"{text}.", f"{text}.")]
    advice = "That could be luck, but more documents would probably not let it pass."
    if gate.outcome == "too-few":
        advice = "No likely number of documents would be enough."
    if gate.needed:
        advice = f"If that gain is the true one, about {rate(gate.needed)} would be enough."
    if gate.outcome in ("too-few", "seems-worse"):
        points.append(Point("What would do", advice, advice))
    return PlainAnswer(headline, points, caveats)
