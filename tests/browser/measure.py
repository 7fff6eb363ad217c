"""The measurements of tests/browser/measure. The argument is the native build of stress."""

import gzip
import json
import subprocess
import sys
from statistics import median

from harness import PAGES, Browser

MOST_MEGABYTES: float = 4.0
ROUNDS: int = 3
FRAMES: int = 100
SCENES: list[str] = ["couch", "world", "swarm", "crowd", "sixteen", "city"]


def first_frame_ms(graphics: str) -> float:
    """Returns the time from the start of the visit, in a browser that has never seen the game."""
    browser = Browser(graphics, size=(1280, 720))
    browser.play("arena")
    milliseconds: float = browser.evaluate("performance.getEntriesByName('fanlight-first-frame')[0].startTime")
    browser.close()
    return milliseconds


def in_browser_ms(browser: Browser, scene: str) -> float:
    with browser.page.expect_console_message(lambda message: "median_ms" in message.text) as result:
        browser.visit("stress", f"scenario={scene}&backend=noop&frames={FRAMES}")
    return json.loads(result.value.text)["median_ms"]


def native_ms(program: str, scene: str) -> float:
    command = [program, scene, "--backend", "noop", "--threads", "1", "--frames", str(FRAMES)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["median_ms"]


def main() -> None:
    megabytes = len(gzip.compress((PAGES / "arena-web/game_bg.wasm").read_bytes())) / 1e6
    print(f"Arena's module: {megabytes:.2f} MB gzipped (target: at most {MOST_MEGABYTES})")
    for graphics in ("webgl2", "webgpu"):
        print(f"First frame on {graphics}: {median(first_frame_ms(graphics) for _ in range(ROUNDS)):.0f} ms")

    browser = Browser("webgl2")
    for scene in SCENES:
        rounds = [(native_ms(sys.argv[1], scene), in_browser_ms(browser, scene)) for _ in range(ROUNDS)]
        native, in_browser = (median(times) for times in zip(*rounds))
        print(f"{scene}: {native:.2f} ms native, {in_browser:.2f} ms in the browser, {in_browser / native:.1f} times")
    browser.close()
    sys.exit(megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
