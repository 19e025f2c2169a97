"""A visitor without a browser: it speaks Streamlit's protocol over a real WebSocket."""

import asyncio
import json
import random
import struct
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Visitor:
    def __init__(self, url: str, query: str, seed: int = 0) -> None:
        self.url, self.query, self.random = url, query, random.Random(seed)
        self.widgets: dict[str, object] = {}  # by name, as last sent
        self.cached: set[str] = set()
        self.header: dict = {}
        self.errors: list[str] = []
        self.events = 0

    async def __aenter__(self) -> "Visitor":
        address = self.url.replace("http", "ws", 1) + "/_stcore/stream"
        self.socket = await connect(
            address, max_size=None, open_timeout=60, ping_interval=None, proxy=None
        )
        await self.rerun()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def send(self, *states: WidgetState, fragment: str = "") -> None:
        message = BackMsg()
        message.rerun_script.query_string = self.query
        message.rerun_script.fragment_id = fragment
        message.rerun_script.widget_states.widgets.extend(states)
        message.rerun_script.cached_message_hashes.extend(self.cached)
        await self.socket.send(message.SerializeToString())

    async def rerun(self, *states: WidgetState, fragment: str = "") -> float:
        """Seconds until the whole page has been answered."""
        start = time.perf_counter()
        await self.send(*states, fragment=fragment)
        if not fragment:
            self.widgets = {name: each for name, each in self.widgets.items() if name == "stage"}
        async with asyncio.timeout(90):
            while True:
                message = ForwardMsg.FromString(await self.socket.recv())
                self._take(message)
                if (
                    message.WhichOneof("type") == "script_finished"
                    and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                ):
                    return time.perf_counter() - start

    def _take(self, message: ForwardMsg) -> None:
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        if not (kind := message.delta.new_element.WhichOneof("type")):
            return
        element = getattr(message.delta.new_element, kind)
        if kind == "exception":
            self.errors.append(element.message or "exception")
        elif getattr(element, "id", ""):
            name = element.id.split("-")[2]
            self.widgets[name] = element
            if name == "stage_code":
                self.cached.add(message.hash)
            if name == "stage":
                self.fragment = message.delta.fragment_id
                self.header = json.loads(
                    element.bytes[4 : 4 + struct.unpack_from("<I", element.bytes)[0]]
                )

    def click(self, name: str) -> WidgetState:
        return WidgetState(id=self.widgets[name].id, trigger_value=True)

    def choose(self, name: str, among: slice = slice(None)) -> WidgetState:
        widget = self.widgets[name]
        option = self.random.choice(widget.options[among])
        state = WidgetState(id=widget.id)
        if name in ("model", "optimizer"):
            state.string_value = option
        else:
            state.string_array_value.data.append(getattr(option, "content", option))
        return state

    def event(self, **event: object) -> WidgetState:
        self.events += 1
        batch = {"client": "bench", "events": [event | {"number": self.events}]}
        return WidgetState(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self.widgets['stage'].id}__events",
            json_trigger_value=json.dumps([{"event": "events", "value": batch}]),
        )

    def draw(self) -> WidgetState:
        point = [round(self.random.uniform(0, 2), 2) for _ in range(2)] + [self.random.randrange(2)]
        added = {1_000_000 + self.events: point}
        fixed = {"live": False, "ranges": [[0, 1], [0, 1]], "handles": {}}
        return self.event(type="edit", stroke=self.events, points=added, **fixed)

    async def ask_for_advice(self) -> None:
        """As the stage does, a moment after the picture of a run that went badly."""
        if self.header["advice"] == "due":
            await asyncio.sleep(0.2)
            asking = self.event(type="ask", scene=self.header["scene"])
            await self.rerun(asking, fragment=self.fragment)

    async def change(self) -> float:
        """One of the things that a student does, never the same twice."""
        choices = {
            "resample": lambda: self.click("resample"),
            "dataset": lambda: self.choose("dataset", slice(9)),
            "learning_rate": lambda: self.choose("learning_rate", slice(12, 24)),
            "l2": lambda: self.choose("l2"),
            "degree": lambda: self.choose("degree", slice(6)),
            "optimizer": lambda: self.choose("optimizer"),
            "stage": self.draw,
        }
        before = self.header["scene"]
        while self.header["scene"] == before:  # picking what is already picked is no change
            name = self.random.choice([name for name in choices if name in self.widgets])
            taken = await self.rerun(choices[name]())
        return taken
