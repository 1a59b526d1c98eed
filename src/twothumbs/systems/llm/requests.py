"""A request's name, and what it takes: as a guess before it is sent, and by its reply."""

import json
from collections.abc import Iterable
from hashlib import sha256

from twothumbs.systems.llm.exchange import BYTES_A_TOKEN, Reply, size_of
from twothumbs.systems.llm.prompt import Prompt
from twothumbs.systems.llm.server import Server
from twothumbs.systems.llm.usage import Usage

Request = tuple[Prompt, str]
_USUAL_REPLY = 5
_TOKENS_AROUND_A_MESSAGE, _MOST_AROUND_A_MESSAGE = 8, 64


def guess_usage(server: Server, requests: Iterable[Request]) -> Usage:
    sizes = [_tokens(each, BYTES_A_TOKEN, _TOKENS_AROUND_A_MESSAGE) for each in requests]
    tokens = sum(sizes), len(sizes) * min(_USUAL_REPLY, server.max_tokens)
    return Usage(len(sizes), *tokens, server.money(*tokens))


def forecast_in_words(server: Server, usage: Usage) -> str:
    whom = f'"{server.model}" at {server.host}'
    if not usage.requests:
        return f"Every reply of {whom} is kept already."
    unpriced = "" if server.price else " Give its price to know the cost."
    return f"Asking {whom} will take {usage.in_words('about ')}.{unpriced}"


def most_money(server: Server, request: Request) -> float:
    """No token is shorter than a byte."""
    return server.money(_tokens(request, 1, _MOST_AROUND_A_MESSAGE), server.max_tokens) or 0


def _tokens(request: Request, bytes_each: int, around: int) -> int:
    messages = request[0].messages(request[1])
    return size_of(messages) // bytes_each + around * len(messages)


def name_of(request: Request) -> bytes:
    return sha256(json.dumps(request[0].messages(request[1])).encode()).digest()


def usage_of(server: Server, reply: Reply) -> Usage:
    tokens = reply.input_tokens, reply.output_tokens
    faults = reply.ending == "cut off", reply.ending == "refused", reply.shortened, reply.estimated
    return Usage(1, *tokens, server.money(*tokens), *map(int, faults))
