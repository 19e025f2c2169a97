"""A connection to one of our own servers that can be slowed or cut."""

import asyncio
import socket
import threading


class Relay:
    def __init__(self, server, round_trip=0):
        self.server, self.round_trip, self.is_cut, self.writers = server, round_trip, False, set()
        self.loop, listener = asyncio.new_event_loop(), socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        start = asyncio.start_server(self._connect, sock=listener)
        self.listening = asyncio.run_coroutine_threadsafe(start, self.loop).result()

    async def _carry(self, reader, writer):
        self.writers.add(writer)
        while chunk := await reader.read(2**20):
            self.loop.call_later(self.round_trip / 2, writer.write, chunk)
        self.loop.call_later(self.round_trip, writer.close)

    async def _connect(self, reader, writer):
        try:
            if self.is_cut:
                raise ConnectionRefusedError
            answers, requests = await asyncio.open_connection("127.0.0.1", self.server.port)
        except ConnectionRefusedError:
            writer.close()
            return
        both = self._carry(reader, requests), self._carry(answers, writer)
        await asyncio.gather(*both, return_exceptions=True)

    def cut(self):
        self.is_cut = True
        while self.writers:
            self.loop.call_soon_threadsafe(self.writers.pop().close)

    def mend(self):
        self.is_cut = False
