"""A server of chat completions that calls a review negative if it has the word "bad"."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body | {"key": self.headers["authorization"]})
        said = self.server.answer(body["messages"][-1]["content"])
        status, content, headers = self.server.reply(said) if isinstance(said, str) else said
        data = content.encode() if isinstance(content, str) else json.dumps(content).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"content-length": len(data)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *unused):
        pass


class MockServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.answer = [], self.usual
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def system(self, **keys):
        own = {"kind": "llm", "model": "mock", "base_url": self.url, "retries": 0}
        return {"classifier": own | {"price": {"input": 10, "output": 100}} | keys}

    @property
    def prompts(self):
        return [each["messages"][-1]["content"] for each in self.requests]

    @staticmethod
    def usual(prompt):
        return "The review is **negative**." if "bad" in prompt else "Positive"

    @staticmethod
    def reply(text, finish="stop", refusal=None):
        choice = {"message": {"content": text, "refusal": refusal}, "finish_reason": finish}
        return (
            200,
            {"choices": [choice], "usage": {"prompt_tokens": 50, "completion_tokens": 5}},
            {},
        )

    @staticmethod
    def error(status, message="", headers=None, **more):
        return status, {"error": {"message": message, **more}}, headers or {}


@contextmanager
def serving():
    with MockServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
