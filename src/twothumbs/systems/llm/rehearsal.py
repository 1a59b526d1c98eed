"""A line that sends nothing, to learn what sending would take."""

from collections.abc import Sequence

from twothumbs.core.tasks.cache import Cache
from twothumbs.systems.llm.exchange import Reply
from twothumbs.systems.llm.line import Line, Replies
from twothumbs.systems.llm.requests import Request, forecast_in_words, guess_usage, name_of
from twothumbs.systems.llm.server import Server
from twothumbs.systems.llm.usage import Usage


class Rehearsal(Line):
    """Sends nothing, and notes what a line with this cache would have to."""

    def __init__(self, cache: Cache) -> None:
        super().__init__(cache=cache)
        self._new: dict[Server, Usage] = {}
        self._seen: set[tuple[str, bytes]] = set()

    def ask(self, server: Server, requests: Sequence[Request]) -> Replies:
        maker = str(server.maker)
        unseen = {n: r for r in requests if (maker, n := name_of(r)) not in self._seen}
        self._seen.update((maker, name) for name in unseen)
        found = self.kept(server).find(unseen)
        new = guess_usage(server, (each for name, each in unseen.items() if name not in found))
        self._new[server] = self._new.get(server, Usage()) + new
        return Replies([Reply("", "whole", 0, 0)] * len(requests), Usage(), 0)

    @property
    def forecasts(self) -> list[str]:
        return [forecast_in_words(server, usage) for server, usage in self._new.items()]
