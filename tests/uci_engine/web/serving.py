"""A server on a thread of the test's own process, on loopback."""

import asyncio
import threading

from aiohttp import web

from uci_engine.web.server import make_app
from uci_engine.web.site import SITE, Options

SECRET = "5ec2e7" * 5


class Server:
    """As with `--host`, every visitor is a guest, unless `secret` is None."""

    def __init__(self, folder, **options):
        self.folder, self._options, self.port = folder, {"secret": SECRET} | options, 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.start()

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def site(self):
        return self._runner.app[SITE]

    def start(self):
        async def start():
            self._runner = web.AppRunner(make_app(Options(folder=self.folder, **self._options)))
            await self._runner.setup()
            await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
            self.port = self._runner.addresses[0][1]

        self._run(start())

    def stop(self):
        self._run(self._runner.cleanup())

    def close(self):
        self.stop()
        self._run(self._loop.shutdown_default_executor())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, work):
        asyncio.run_coroutine_threadsafe(work, self._loop).result()
