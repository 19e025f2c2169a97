"""A visitor without a browser: it speaks Streamlit's protocol over a real WebSocket."""

import asyncio
import http.client
import json
import random
import struct
import time
from contextlib import suppress
from html import unescape
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

HOLD_SECONDS = 1  # for a drag of a slider


def _data(component) -> dict:
    return json.loads(json.loads(component.json)["json"])


class Visitor:
    def __init__(self, url: str, query: str, seed: int = 0, hold: float = HOLD_SECONDS) -> None:
        self.url, self.query, self.random = url, query, random.Random(seed)
        self.widgets: dict[str, object] = {}  # by name, as last sent
        self.fragments: dict[str, str] = {}  # in which each widget stands
        self.sliders: dict[str, dict] = {}
        self.cached: dict[str, ForwardMsg] = {}  # the latest, as a browser keeps them
        self.seen: set[str] = set()  # since the script last began
        self.words = ""  # likewise
        self.has_news = False  # of a live class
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
        """Seconds until all has been answered."""
        start = time.perf_counter()
        await self.send(*states, fragment=fragment)
        await self.next_message("new_session")  # before which may come the end of an earlier answer
        await self.answer()
        return time.perf_counter() - start

    async def answer(self) -> None:
        async with asyncio.timeout(300):
            status = ForwardMsg.FINISHED_EARLY_FOR_RERUN
            while status == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                status = (await self.next_message("script_finished")).script_finished
        if status == ForwardMsg.FINISHED_SUCCESSFULLY:
            self.widgets = {name: self.widgets[name] for name in self.seen}

    async def next_message(self, kind: str) -> ForwardMsg:
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            if message.ref_hash or message.metadata.cacheable:
                name = message.ref_hash or message.hash
                message = self.cached[name] = self.cached.pop(name, message)
                self.cached = dict([*self.cached.items()][-40:])
            self._take(message)
            if message.WhichOneof("type") == kind:
                return message

    def _take(self, message: ForwardMsg) -> None:
        if message.HasField("new_session"):
            self.seen, self.words = set(), ""
            self.name = message.new_session.initialize.session_id
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        if not (kind := message.delta.new_element.WhichOneof("type")):
            return
        element = getattr(message.delta.new_element, kind)
        if kind == "exception":
            self.errors.append(element.message or "exception")
        elif kind == "html":
            self.has_news = (
                '"due"' in element.body if "data-news" in element.body else self.has_news
            )
            self.words += unescape(element.body) * ("<style" not in element.body)
        elif getattr(element, "id", ""):
            name, *rest = element.id.split("-")[2:]
            if name == "slider":
                name, self.sliders[rest[0]] = rest[0], _data(element)
            self.widgets[name], self.fragments[name] = element, message.delta.fragment_id
            self.seen.add(name)
            if name == "stage":
                self.fragment, end = (
                    self.fragments[name],
                    4 + struct.unpack_from("<I", element.bytes)[0],
                )
                self.header, self.scene = json.loads(element.bytes[4:end]), element.bytes[end:]
                self.sliders |= {each["name"]: each for each in self.header.get("sliders", ())}

    def data(self, component: str) -> dict:
        return _data(self.widgets[component])

    def report(self, component: str, value: object) -> WidgetState:
        return WidgetState(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self.widgets[component].id}__events",
            json_trigger_value=json.dumps([{"event": "events", "value": value}]),
        )

    async def press(self, name: str, *states: WidgetState) -> float:
        return await self.rerun(self.click(name), *states, fragment=self.fragments[name])

    async def give(self, picker: str, name: str, content: bytes) -> WidgetState:
        """A file, to a file picker."""
        request = BackMsg()
        request.file_urls_request.MergeFrom(
            type(request.file_urls_request)(request_id="1", file_names=[name], session_id=self.name)
        )
        await self.socket.send(request.SerializeToString())
        (urls,) = (await self.next_message("file_urls_response")).file_urls_response.file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        state = WidgetState(id=self.widgets[picker].id)
        state.file_uploader_state_value.uploaded_file_info.add(
            file_id=urls.file_id, name=name, size=len(content), file_urls=urls
        )
        await self.rerun(state, fragment=self.fragments[picker])
        return state

    def _put(self, path: str, name: str, content: bytes) -> None:
        cookie = self.request("GET", "/_stcore/health")[0]["set-cookie"].partition(";")[0]
        head = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        headers = {"Cookie": cookie, "X-Xsrftoken": cookie.partition("=")[2]}
        headers["Content-Type"] = "multipart/form-data; boundary=edge"
        self.request("PUT", path, head.encode() + content + b"\r\n--edge--\r\n", headers)

    def request(self, method: str, path: str, *more: object) -> tuple[dict, bytes]:
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=400)
        connection.request(method, path, *more)
        with connection.getresponse() as answer:
            assert answer.status < 300, answer.status
            return answer.headers, answer.read()

    async def upload(self, name: str, content: bytes) -> bool:
        """Tells whether the data is in use. If not, `words` says why."""
        await self.press("upload")
        file = await self.give("table_file", name, content)
        if "use_data" not in self.seen:
            return False
        await self.press("use_data", file)
        await self.back_up()
        return True

    async def back_up(self) -> None:
        lacks = self.data("backup_copy")["names"]
        while lacks := [name for name in lacks if name not in self.data("backup_copy")["columns"]]:
            asking = self.report("backup_copy", {"lacks": lacks})
            await self.rerun(asking, fragment=self.fragments["backup_copy"])

    async def follow(self) -> None:
        """As a browser in a live class: waits for news, and then asks for the page."""
        while not self.has_news:
            await self.next_message("delta")
        await self.rerun(self.report("stage_code", "news"))

    async def navigate(self, query: str) -> float:
        return await self.rerun(self.event("stage_code", type="navigate", query=query))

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
        return self.report(by, batch)

    async def drag(self, name: str, among: slice = slice(None)) -> WidgetState:
        """Asks for pictures as the stage does while a slider is held, and then lets go."""
        slider = self.sliders[name]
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
        return self.event("stage_code", type="edit", stroke=self.events, points=added, **fixed)

    async def ask_for_advice(self, until: float) -> None:
        """As the stage does after a run that went badly. The next change does not wait for it."""
        if self.header["advice"] == "due" and time.monotonic() + self.header["adviceAfter"] < until:
            await asyncio.sleep(self.header["adviceAfter"])
            asking = self.event(type="ask", scene=self.header["scene"])
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    self.rerun(asking, fragment=self.fragment), until - time.monotonic()
                )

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
