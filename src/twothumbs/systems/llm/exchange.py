"""One request and its reply, by the protocol of chat completions. The client does the retrying."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from twothumbs.core.errors import HaltError
from twothumbs.core.wording import excerpt
from twothumbs.systems.llm.prompt import Messages, Prompt
from twothumbs.systems.llm.server import Server

BYTES_A_TOKEN = 4
_SHORTEST_TO_HALVE, _SHORTEST_KEY = 200, 8
# OpenAI's code, and the words of vLLM, llama.cpp and others.
_TOO_LONG = re.compile(r"context[_ ](length|size|window)|too long|too many tokens", re.IGNORECASE)
_ADVICE = {
    401: "It does not take the key. Set OPENAI_API_KEY, or name a variable with --key-variable.",
    403: "The key is not allowed to use it.",
    404: "Check model, and base_url, which usually ends in /v1.",
    429: "If that is a limit on the rate, lower concurrency.",
}


@dataclass(frozen=True)
class Reply:
    text: str
    ending: Literal["whole", "cut off", "refused"]
    input_tokens: int
    output_tokens: int
    estimated: bool = False
    shortened: bool = False


class Exchange:
    def __init__(self, server: Server, key: str | None) -> None:
        import openai

        self._server, self._key, self._limit = server, key, "max_tokens"
        self.client = openai.OpenAI(
            base_url=server.base_url,
            api_key=key or "none",
            timeout=server.timeout,
            max_retries=server.retries,
            # What is meant for this machine goes through no proxy.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=not server.is_here
            ),
        )

    def ask(self, prompt: Prompt, text: str) -> Reply:
        """A review that is too long for the model is halved until it fits. Its end is kept."""
        import openai

        messages, limit = prompt.messages(text), self._limit
        try:
            return self._reply(self._send(messages, limit), messages)
        except openai.APIStatusError as error:
            is_ours = error.status_code in (400, 413, 422)
            if (
                is_ours
                and error.code == "unsupported_parameter"
                and error.param == limit == "max_tokens"
            ):
                self._limit = "max_completion_tokens"  # Many other servers know only the first.
                return self.ask(prompt, text)
            if is_ours and error.code == "content_filter":
                return Reply("", "refused", 0, 0)
            too_long = error.status_code == 413 or _TOO_LONG.search(f"{error.code} {error.message}")
            if is_ours and too_long and len(text) > _SHORTEST_TO_HALVE:
                return replace(self.ask(prompt, text[len(text) // 2 :]), shortened=True)
            raise self._halt(self._why_refused(error)) from None
        except openai.APITimeoutError:
            cause = (
                f"gave no reply in {self._server.timeout:g} s. Raise timeout, or lower concurrency."
            )
            raise self._halt(cause) from None
        except openai.APIConnectionError as error:
            raise self._halt(f"cannot be reached ({error.__cause__}).") from None

    def _send(self, messages: Any, limit: str) -> Any:
        server = self._server
        more = {"reasoning_effort": server.reasoning_effort} if server.reasoning_effort else {}
        return self.client.chat.completions.with_raw_response.create(
            model=server.model,
            messages=messages,
            temperature=server.temperature,
            extra_body={limit: server.max_tokens, **more},
        ).http_response

    def _reply(self, response: Any, messages: Messages) -> Reply:
        """The client checks nothing in a reply, and a wrong address may well answer with a page."""
        try:
            body = response.json()
            choice, counts = body["choices"][0], body.get("usage") or {}
            refusal, finish = choice["message"].get("refusal"), choice.get("finish_reason")
            text = self._without_key(refusal or choice["message"].get("content") or "")
            tokens: tuple[Any, Any] = counts.get("prompt_tokens"), counts.get("completion_tokens")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._halt("answered with something that is no chat completion.") from None
        reply = Reply(
            text, "whole", size_of(messages) // BYTES_A_TOKEN, len(text) // BYTES_A_TOKEN, True
        )
        if all(type(each) is int and each >= 0 for each in tokens):
            reply = Reply(text, "whole", *tokens)
        if refusal or finish == "content_filter":
            return replace(reply, ending="refused")
        return replace(reply, ending="cut off") if finish == "length" else reply

    def _why_refused(self, error: Any) -> str:
        status = error.status_code
        if 300 <= status < 400:
            place = excerpt(error.response.headers.get("location", ""), 100)
            return (
                f"redirects to {place}, which is not followed. If you trust it, make it base_url."
            )
        # A refusal of a key may quote parts of it.
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = "" if status in (401, 403) else f" ({excerpt(self._without_key(str(body)), 300)})"
        return f"answered with status {status}{said}. {_ADVICE.get(status, '')}".rstrip()

    def _halt(self, cause: str) -> HaltError:
        return HaltError(self._without_key(f"{self._server.base_url}: {cause}"))

    def _without_key(self, text: str) -> str:
        # A short stand-in, such as "x" for a local server, is no secret, and may be in any word.
        return (
            text.replace(self._key, "…") if self._key and len(self._key) >= _SHORTEST_KEY else text
        )


def size_of(messages: Messages) -> int:
    """In bytes."""
    return sum(len(each["content"].encode(errors="replace")) for each in messages)
