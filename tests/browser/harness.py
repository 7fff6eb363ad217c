"""A server on loopback for the packaged games, and Chromium to play them in."""

import functools
import io
import os
import shutil
import threading
import time
import unittest
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

PAGES = Path(os.environ.get("FANLIGHT_PAGES", "target/packaged"))
PATIENCE_SECONDS = 90
SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
# Without the second group of flags, Chromium on Linux has no WebGPU adapter.
GRAPHICS = {
    "webgl2": SOFTWARE,
    "webgpu": [*SOFTWARE, "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"],
    "none": ["--disable-gpu", "--disable-software-rasterizer", "--disable-webgl"],
}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        # An isolated page has a finer clock.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()


class Browser:
    """Chromium with one page, and the server that it fetches from."""

    def __init__(self, graphics, flags=(), size=(400, 300)):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=PAGES))
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

        self.playwright = sync_playwright().start()
        program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
        self.chromium = self.playwright.chromium.launch(executable_path=program, args=[*GRAPHICS[graphics], *flags])
        self.page = self.chromium.new_page(**({"viewport": {"width": size[0], "height": size[1]}} if size else {"no_viewport": True}))
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000)

        self.errors = []
        self.messages = []
        self.page.on("console", self.note_message)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def note_message(self, message):
        (self.errors if message.type == "error" else self.messages).append(message.text)

    def close(self):
        self.chromium.close()
        self.playwright.stop()
        self.server.shutdown()
        self.server.server_close()

    def visit(self, game, query=""):
        self.page.goto(f"http://127.0.0.1:{self.server.server_port}/{game}-web/?{query}")

    def play(self, game, query=""):
        self.visit(game, query)
        self.wait_until("the first frame", lambda: self.state() in ("playing", "ended"))

    def evaluate(self, expression):
        """Evaluates JavaScript. Playwright's own way would count as a press by the player."""
        session = self.page.context.new_cdp_session(self.page)
        reply = session.send("Runtime.evaluate", {"expression": expression, "returnByValue": True, "awaitPromise": True})
        session.detach()
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def state(self):
        return self.evaluate("document.getElementById('fanlight')?.dataset.state")

    def text(self, role):
        return self.evaluate(f"document.querySelector('[role={role}]')?.textContent ?? ''")

    def graphics(self):
        return self.evaluate("document.querySelector('canvas').getContext('webgl2') ? 'webgl2' : 'webgpu'")

    def picture(self):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def wait_until(self, what, has_happened):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            failure = self.text("alert")
            if has_happened():
                return
            assert not failure, f"while waiting for {what}: {failure}"
            assert time.monotonic() < deadline, f"gave up waiting for {what}: {self.evaluate('document.title')} {self.errors}"
            self.page.wait_for_timeout(30)

    def failure(self):
        """Waits for the page to show an error, and returns it."""
        self.wait_until("an error", lambda: self.text("alert"))
        return self.text("alert")


class BrowserTest(unittest.TestCase):
    def open(self, graphics="webgl2", **options):
        browser = Browser(graphics, **options)
        self.addCleanup(browser.close)
        return browser
