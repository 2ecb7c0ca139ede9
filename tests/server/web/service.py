"""The real app on a real socket, which a test can hang, stop and start again."""

import asyncio
import threading
from contextlib import ExitStack

from steward.server.api.app import build_app
from steward.server.service.server import serving


class Service:
    def __init__(self, home):
        self.home, self.port, self.running = home, 0, ExitStack()
        self.answering = threading.Event()
        self.posts = 0

    def start(self):
        app = build_app(self.home)

        async def gated(scope, receive, send):
            self.posts += scope["method"] == "POST"
            await asyncio.to_thread(self.answering.wait)
            await app(scope, receive, send)

        self.resume()
        self.port = self.running.enter_context(serving(gated, self.port))

    def stop(self):
        self.resume()
        self.running.close()

    def hang(self):
        self.answering.clear()

    def resume(self):
        self.answering.set()
