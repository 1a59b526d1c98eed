"""The one way out of this machine. It asks leave, keeps every reply, and counts the money."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from importlib.util import find_spec

from twothumbs.core.errors import HaltError
from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.cache import Cache
from twothumbs.core.tasks.kept_answers import KeptAnswer, KeptAnswers
from twothumbs.core.tasks.task import OnlyHere
from twothumbs.systems.llm.exchange import Exchange, Reply
from twothumbs.systems.llm.options import SendingOptions
from twothumbs.systems.llm.requests import (
    Request,
    forecast_in_words,
    guess_usage,
    most_money,
    name_of,
    usage_of,
)
from twothumbs.systems.llm.server import Server
from twothumbs.systems.llm.usage import Usage, amount

_USUAL_KEY = "OPENAI_API_KEY"
_RESUMES = "The replies so far are kept, so the same command goes on from there."


def why_no_extra() -> str | None:
    return None if find_spec("openai") else 'LLMs need the extra "llm". Run: pip install ".[llm]"'


@dataclass(frozen=True)
class Replies:
    each: list[Reply]
    usage: Usage
    """Of them all, whenever they were paid for."""
    seconds: float


@dataclass(eq=False)
class Line(OnlyHere):
    options: SendingOptions = field(default_factory=SendingOptions)
    cache: Cache = field(default_factory=Cache.at)
    progress: Progress = silent
    announce: Callable[[str], None] = lambda sentence: None
    """Is told what some requests will cost, before they are sent."""
    spent: Usage = field(default_factory=Usage)
    _dearest: float = 0
    _one_caller: threading.Lock = field(default_factory=threading.Lock)

    def allows(self, server: Server) -> bool:
        return any(map(server.is_named_by, self.options.allow_host))

    def check(self, servers: Iterable[Server], place: object) -> None:
        """Refuse, before any work, what could not be sent. `place` names what would send it."""
        for server in servers:
            try:
                self._check(server)
            except HaltError as error:
                raise HaltError(f"{place}: {error}") from None

    def _check(self, server: Server) -> None:
        if not self.allows(server):
            raise HaltError(
                "this would send the text of the reviews, with the prompt and its labelled "
                f"examples and your key, to {server.base_url}. If you trust it, add "
                f'--allow-host {server.host} (in Python, allow_host="{server.host}").'
            )
        if reason := why_no_extra():
            raise HaltError(reason)
        if self.options.budget is not None and not server.price:
            raise HaltError(
                f'--budget needs the price of "{server.model}". In the study, give it '
                "price = { input = 0.15, output = 0.6 }, for a million tokens."
            )
        self._key_for(server)

    def ask(self, server: Server, requests: Sequence[Request]) -> Replies:
        self._check(server)
        names, kept = list(map(name_of, requests)), self.kept(server)
        # With a budget, callers on other threads wait, so that together they cannot pass it.
        with nullcontext() if self.options.budget is None else self._one_caller:
            found = kept.find(names)
            if new := {n: r for n, r in zip(names, requests, strict=True) if n not in found}:
                self.announce(forecast_in_words(server, guess_usage(server, new.values())))
                found |= self._send(server, new, kept)
        replies = [Reply(**json.loads(found[name].value)) for name in names]
        usage = sum((usage_of(server, each) for each in replies), Usage())
        return Replies(replies, usage, sum(found[name].seconds for name in names))

    def kept(self, server: Server) -> KeptAnswers:
        return KeptAnswers(server.maker, paid_in=self.cache)

    def _send(
        self, server: Server, requests: dict[bytes, Request], kept: KeptAnswers
    ) -> dict[bytes, KeptAnswer]:
        exchange, found = Exchange(server, self._key_for(server)), dict[bytes, KeptAnswer]()
        waiting, label = list(requests)[::-1], f"Asking {server.model}"
        flying: dict[Future[KeptAnswer], tuple[bytes, float]] = {}
        failure: HaltError | None = None

        def send(name: bytes, beside: int) -> KeptAnswer:
            started, reply = time.perf_counter(), exchange.ask(*requests[name])
            seconds = (time.perf_counter() - started) / beside
            kept.keep({name: (answer := KeptAnswer(json.dumps(asdict(reply)).encode(), seconds))})
            return answer

        with exchange.client, ThreadPoolExecutor(server.concurrency) as threads:
            while flying or (waiting and not failure):
                self.progress(label, len(found) / len(requests))
                # The very first goes alone, to find a wrong key once, and what a reply costs.
                room = min(server.concurrency, len(requests)) if self.spent.requests else 1
                while waiting and not failure and len(flying) < room:
                    most = max(most_money(server, requests[waiting[-1]]), self._dearest)
                    if not self._affords(most + sum(each for _, each in flying.values())):
                        failure = None if flying else self._out_of_money(len(waiting))
                        break
                    name = waiting.pop()
                    flying[threads.submit(send, name, room)] = name, most
                for future in wait(flying, return_when=FIRST_COMPLETED).done:
                    name, _ = flying.pop(future)
                    try:
                        found[name] = future.result()
                        self._count(usage_of(server, Reply(**json.loads(found[name].value))))
                    except HaltError as error:
                        failure = failure or error
        self.progress(label, 1)
        if failure:
            raise HaltError(f"{failure} {_RESUMES}") from None
        return found

    def _count(self, usage: Usage) -> None:
        self.spent, self._dearest = self.spent + usage, max(self._dearest, usage.money or 0)

    def _affords(self, money: float) -> bool:
        return self.options.budget is None or (self.spent.money or 0) + money <= self.options.budget

    def _out_of_money(self, left: int) -> HaltError:
        return HaltError(
            f"--budget {self.options.budget:g}: stopped after spending "
            f"{amount(self.spent.money or 0)}, since the next request could pass it. At least "
            f"{left:,} more are needed."
        )

    def _key_for(self, server: Server) -> str | None:
        """The usual key never goes where others could read it on the way."""
        variable = self.options.key_variable or (_USUAL_KEY if server.is_private else "")
        key = os.environ.get(variable, "").strip() if variable else ""
        if self.options.key_variable and not key:  # It is not quoted, in case it is the key itself.
            raise HaltError("--key-variable: no variable of that name is set. Give its name alone.")
        if not (key.isascii() and key.isprintable()):
            raise HaltError(f"{variable}: holds characters that no key has. Set it again.")
        return key or None
