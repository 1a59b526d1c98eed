"""Who may use the server: only a page that has its secret, at its own address."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_ON_EVERY_RESPONSE = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    """The secret is the path's first part. A cookie would go to every port of this machine."""

    app: ASGIApp
    port: int
    secret: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ON_EVERY_RESPONSE)
            await send(message)

        refusal = self._refusal(Headers(scope=scope), scope["path"])
        app = PlainTextResponse(refusal, 403) if refusal else self.app
        await app(scope | {"root_path": f"/{self.secret}"}, receive, send_with_headers)  # type: ignore[operator]

    def _refusal(self, headers: Headers, path: str) -> str | None:
        # Another name can be made to lead here, and its pages could then read the answers.
        if (host := headers.get("host")) not in (f"{HOST}:{self.port}", f"localhost:{self.port}"):
            return f"This server answers only at {HOST}:{self.port}."
        from_here = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        if not from_here or headers.get("origin", f"http://{host}") != f"http://{host}":
            return "This server does not answer other sites. Paste its address into the browser."
        given = path.removeprefix("/").partition("/")[0].encode(errors="replace")
        if not secrets.compare_digest(given, self.secret.encode()):
            return (
                "Open the whole address that `twothumbs label` printed. Each start has a new one."
            )
        return None
