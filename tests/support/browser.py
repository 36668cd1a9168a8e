"""Debian's Chromium, and a plain file server on the loopback address, for the tests and benchmarks of web exports."""

import io
import json
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 844, "height": 390}, "device_scale_factor": 3, "is_mobile": True, "has_touch": True}
UPRIGHT_PHONE = PHONE | {"viewport": {"width": 390, "height": 844}}
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "these tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()


class FileServer:
    """Serves a folder as a careless host would. Unless it `knows_types`, it knows only HTML, CSS and JavaScript."""

    def __init__(self, folder, knows_types=False):
        self.requests = []
        self.faults = {}
        """By the end of a path: a status to answer with, bytes to send in its place, or an Event to wait for."""
        outer = self

        class Handler(SimpleHTTPRequestHandler):
            def __init__(self, *arguments):
                super().__init__(*arguments, directory=str(folder))

            def guess_type(self, path):
                known = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
                known |= {"mjs": "text/javascript", "wasm": "application/wasm"} if knows_types else {}
                return known.get(str(path).rpartition(".")[2], "application/octet-stream")

            def do_GET(self):
                path = self.path.partition("?")[0]
                outer.requests.append(path)
                fault = next((fault for end, fault in outer.faults.items() if path.endswith(end)), None)
                if isinstance(fault, int):
                    self.send_error(fault)
                elif isinstance(fault, bytes):
                    self.send_response(200)
                    self.send_header("Cache-Control", "max-age=3600")
                    self.end_headers()
                    self.wfile.write(fault)
                else:
                    if fault:
                        fault.wait(60)
                    super().do_GET()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a page that closes drops its connections
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


FAKE_PAD = """
window.pad = {index: 0, id: "Test pad", buttons: Array.from({length: 17}, () => ({value: 0})), axes: [0, 0, 0, 0]};
navigator.getGamepads = () => [window.pad, null];
"""
MANUAL_FRAMES = """{
  let waiting = [], time = 1000;
  window.requestAnimationFrame = (frame) => waiting.push(frame);
  window.runFrames = async (count, ms = 1000 / 60 + 1e-6) => {
    for (let done = 0; done < count; done++) {
      time += ms;
      for (const frame of waiting.splice(0)) frame(time);
    }
  };
}"""


class GamePage:
    """A browser's tab with a game in it. With `manual`, frames run only when `frames` says so."""

    def __init__(self, context, manual=False):
        self.page = page = context.new_page()
        self.errors = []
        self.logs = []
        self.urls = []
        self._manual = manual
        self._touches = {}
        self.devtools = context.new_cdp_session(page)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("console", lambda message: self.logs.append(message.text))
        page.on("request", lambda request: self.urls.append(request.url))
        if manual:
            page.add_init_script(MANUAL_FRAMES)
        self.frame = page.main_frame

    def open(self, url):
        self.page.goto(url)
        return self.ready()

    def ready(self):
        self.frame.evaluate("doorsmith.ready")
        self.run_python("import json; run = game.presenter.run")
        return self

    def run_python(self, code):
        return self.frame.evaluate("async (code) => (await doorsmith.python).runPython(code)", code)

    def value(self, expression):
        """Of a Python expression, in which `run` is the page's."""
        return json.loads(self.run_python(f"json.dumps({expression})"))

    def frames(self, count):
        self.frame.evaluate("(count) => runFrames(count)", count)

    def until(self, expression):
        for _ in range(600):
            if self.value(f"bool({expression})"):
                return
            if self._manual:
                self.frames(2)
            self.page.wait_for_timeout(5 if self._manual else 30)
        raise AssertionError(f"it never happened: {expression}")

    def set_hidden(self, hidden):
        """A headless browser has no tabs to switch between."""
        self.frame.evaluate(
            """(hidden) => {
              Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
              document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def texts(self):
        return [text for text, _ in self._text_shapes()]

    def point_of(self, text):
        """The middle of a text that the game draws, in CSS pixels."""
        ratio = self.frame.evaluate("devicePixelRatio")
        x, y = [centre for each, centre in self._text_shapes() if each == text][-1]
        return x / ratio, y / ratio

    def touch(self, finger, point):
        """Put a finger down or move it, or with None lift it."""
        if point is None:
            kind, points = "touchEnd", [self._touches.pop(finger)]
        else:
            kind = "touchMove" if finger in self._touches else "touchStart"
            self._touches[finger] = {"id": finger, "x": point[0], "y": point[1]}
            points = list(self._touches.values())
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def _text_shapes(self):
        ratio = self.frame.evaluate("devicePixelRatio")
        return self.value(
            "[(shape.text, layer.transform.to_screen(shape.rect).centre)"
            f" for layer in (game.presenter.frame(game.touch.game_size, {ratio}).ui, *game.touch.overlays())"
            " for shape in layer.shapes if hasattr(shape, 'text')]"
        )
