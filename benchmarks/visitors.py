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

HOLD_SECONDS = 1  # for a drag of a slider


class Visitor:
    def __init__(self, url: str, query: str, seed: int = 0, hold: float = HOLD_SECONDS) -> None:
        self.url, self.query, self.random = url, query, random.Random(seed)
        self.widgets: dict[str, object] = {}  # by name, as last sent
        self.cached: set[str] = set()
        self.header: dict = {}
        self.errors: list[str] = []
        self.events, self.hold = 0, hold
        self.waits: list[float] = []  # for pictures, while a slider was held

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
            self.widgets = {name: each for name, each in self.widgets.items() if "stage" in name}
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
            name, *rest = element.id.split("-")[2:]
            name = rest[0] if name == "slider" else name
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

    def event(self, by: str = "stage", **event: object) -> WidgetState:
        self.events += 1
        batch = {"client": "bench", "events": [event | {"number": self.events}]}
        return WidgetState(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self.widgets[by].id}__events",
            json_trigger_value=json.dumps([{"event": "events", "value": batch}]),
        )

    async def drag(self, name: str, among: slice = slice(None)) -> WidgetState:
        """Asks for pictures as the stage does while a slider is held, and then lets go."""
        slider = json.loads(self.widgets[name].json)
        stops, first = slider["stops"], slider["index"]
        last = self.random.choice(range(len(stops))[among])
        start, missing, is_slow = time.monotonic(), set(range(len(stops))), False
        while (held := time.monotonic() - start) < self.hold:
            at = round(first + (last - first) * held / self.hold)
            wanted = sorted(missing & {at} if is_slow else missing, key=lambda i: abs(i - at))
            if not wanted:
                await asyncio.sleep(0.02)
                continue
            request = {"name": name, "values": [stops[i] for i in wanted], "gesture": 1, "trip": 0}
            request |= {"step": None, "scene": self.header["scene"]}
            self.waits.append(
                await self.rerun(self.event(type="sweep", **request), fragment=self.fragment)
            )
            missing -= set(wanted[: len(self.header["sweep"]["values"])])
            is_slow = self.header["sweep"]["isSlow"]
        return self.event("stage_code", type="set", name=name, value=stops[last], step=None)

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
            "unfold_penalties": lambda: self.click("unfold_penalties"),
            "optimizer": lambda: self.choose("optimizer"),
            "stage": self.draw,
        }
        sliders = {"learning_rate": slice(18, 36), "l2": slice(None), "degree": slice(6)}
        before = self.header["scene"]
        while self.header["scene"] == before:  # picking what is already picked is no change
            name = self.random.choice([name for name in choices | sliders if name in self.widgets])
            action = await self.drag(name, sliders[name]) if name in sliders else choices[name]()
            taken = await self.rerun(action)
        return taken
