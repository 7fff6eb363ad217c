"""What a game in a page must live through. The game is in the folder `rig`."""

from harness import BrowserTest

RED = (255, 0, 0)
# Keeps the loudest sample of each buffer that is handed to Web Audio.
LISTENER = """
    globalThis.peaks = [];
    const copy = AudioBuffer.prototype.copyToChannel;
    AudioBuffer.prototype.copyToChannel = function (samples, channel) {
        peaks.push(Math.max(...samples));
        copy.call(this, samples, channel);
    };
"""
PAD = """
    globalThis.effects = [];
    globalThis.pad = {
        id: "Pad (STANDARD GAMEPAD Vendor: 054c Product: 09cc)", index: 2, connected: true, axes: [0, 0, 0, 0],
        buttons: Array.from({length: 17}, () => ({value: 0})),
        vibrationActuator: {playEffect: async (kind, effect) => effects.push([kind, effect.strongMagnitude])},
    };
    navigator.getGamepads = () => [null, null, pad, null];
"""


class Rig(BrowserTest):
    def start(self, graphics="webgl2", query="", script=None, **options):
        self.browser = self.open(graphics, **options)
        self.page = self.browser.page
        if script:
            self.page.add_init_script(script)
        self.load(query)

    def load(self, query=""):
        self.browser.play("browser-rig", query)
        self.wait_for("loaded", "true")

    def status(self, name):
        return dict(part.partition("=")[::2] for part in self.browser.evaluate("document.title").split(";")).get(name)

    def wait_for(self, name, value):
        self.browser.wait_until(f"{name}={value}", lambda: self.status(name) == value)

    def wait_for_ticks(self, count):
        wanted = int(self.status("ticks")) + count
        self.browser.wait_until("more ticks", lambda: int(self.status("ticks")) >= wanted)

    def wait_for_script(self, expression):
        self.browser.wait_until(expression, lambda: self.browser.evaluate(f"Boolean({expression})"))

    def wait_for_picture(self):
        self.browser.wait_until("the picture", lambda: self.browser.picture().getpixel((200, 150)) == RED)

    def set_hidden(self, is_hidden):
        self.browser.evaluate(f"""
            Object.defineProperty(document, "visibilityState", {{value: "{'hidden' if is_hidden else 'visible'}", configurable: true}});
            document.dispatchEvent(new Event("visibilitychange"));
        """)

    def test_fetched_assets_are_drawn_and_the_canvas_follows_the_page(self):
        self.start(query="utm_source=news")
        self.wait_for_picture()
        self.wait_for("size", "[400, 300]")
        self.page.set_viewport_size({"width": 333, "height": 222})
        self.wait_for("size", "[333, 222]")

        self.assertEqual(self.browser.evaluate("(bar => bar.value / bar.max)(document.querySelector('progress'))"), 1)
        self.assertTrue(any("utm_source" in message for message in self.browser.messages))
        self.assertEqual(self.browser.errors, [])

    def test_a_canvas_has_a_pixel_for_each_of_the_display_s(self):
        self.start(size=None, flags=["--force-device-scale-factor=2", "--window-size=500,400"])
        width, height = self.browser.evaluate("[innerWidth, innerHeight]")
        self.wait_for("size", f"[{2 * width}, {2 * height}]")
        self.load("size=320x180")
        self.wait_for("size", "[320, 180]")

    def test_keys_type_and_steer_and_a_captured_mouse_moves(self):
        self.start()
        for key in ("a", "Shift+B", "Control+v", "z", "Backspace"):
            self.page.keyboard.press(key)
        self.wait_for("typed", "aB")
        self.page.keyboard.down("d")
        self.wait_for("sticks", "[1, 0]")

        self.page.mouse.move(100, 100)
        self.page.keyboard.press("c")
        self.wait_for_script("document.pointerLockElement")
        self.wait_for_ticks(2)
        before = self.status("motion")
        self.page.mouse.move(150, 100)
        self.browser.wait_until("motion", lambda: self.status("motion") != before)
        self.assertEqual(self.browser.errors, [])

    def test_a_gamepad_joins_steers_rumbles_and_is_unplugged(self):
        self.start(script=PAD)
        self.browser.evaluate("pad.buttons[0].value = 1; pad.axes[1] = -1")
        self.wait_for("sticks", "[0, 0][0, -1]")
        self.page.keyboard.press("r")
        self.wait_for_script("effects.length")
        self.assertEqual(self.browser.evaluate("effects[0]"), ["dual-rumble", 0.5])
        self.browser.evaluate("pad.connected = false")
        self.wait_for("sticks", "[0, 0][0, 0]")

    def test_streamed_music_starts_at_the_first_press_and_a_hidden_tab_stands_still(self):
        self.start(script=LISTENER)
        self.wait_for_ticks(30)
        self.assertEqual(self.browser.evaluate("peaks.length"), 0)

        # These buffers last longer than the file, which therefore loops.
        self.page.keyboard.press("a")
        self.wait_for_script("peaks.filter(peak => peak > 0.05).length > 60")

        self.set_hidden(True)
        self.page.wait_for_timeout(1000)
        counts = lambda: (self.status("ticks"), self.browser.evaluate("peaks.length"))
        hidden = counts()
        self.page.wait_for_timeout(1000)
        self.assertEqual(counts(), hidden)

        self.set_hidden(False)
        self.wait_for_ticks(10)
        self.wait_for_script(f"peaks.length > {hidden[1]}")
        self.assertEqual((self.browser.errors, [it for it in self.browser.messages if "sound" in it or "Audio" in it]), ([], []))

    def test_full_screen_is_entered_kept_for_the_next_visit_and_left_through_the_browser(self):
        self.start()
        self.page.keyboard.press("Alt+Enter")
        self.wait_for_script("document.fullscreenElement")

        self.load()
        self.wait_for("fullscreen", "true")
        self.page.keyboard.press("a")
        self.wait_for_script("document.fullscreenElement")
        self.browser.evaluate("document.exitFullscreen()")
        self.wait_for("fullscreen", "false")
        self.assertEqual(self.browser.errors, [])

    def test_a_lost_webgl_context_is_waited_for_and_the_picture_returns(self):
        self.start()
        self.browser.evaluate("void (globalThis.losing = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context'))")
        for _ in range(2):
            self.wait_for_picture()
            self.browser.evaluate("losing.loseContext()")
            self.page.wait_for_timeout(1500)
            self.browser.evaluate("losing.restoreContext()")
            self.wait_for_ticks(10)
        self.wait_for_picture()
        self.assertEqual(self.browser.errors, [])

    def test_a_lost_webgpu_device_is_replaced(self):
        self.start("webgpu")
        self.page.keyboard.press("l")
        self.browser.wait_until("the loss", lambda: any("device was lost" in it for it in self.browser.messages))
        self.wait_for_ticks(10)
        self.wait_for_picture()
        self.assertEqual(self.browser.errors, [])

    def test_settings_and_scenes_survive_a_reload_and_leaving_the_page_ends_the_game(self):
        self.start()
        self.assertEqual([self.status(it) for it in ("saves", "level", "exits")], ["0", "false", "0"])
        self.page.keyboard.press("s")
        self.wait_for("saves", "1")
        self.load()
        self.assertEqual([self.status(it) for it in ("saves", "level", "exits")], ["1", "true", "1"])

        self.page.keyboard.press("x")
        self.page.get_by_role("button", name="Play again").click()
        self.wait_for("exits", "2")

    def test_full_storage_is_reported_and_keeps_what_was_saved(self):
        self.start()
        self.page.keyboard.press("s")
        self.wait_for("saves", "1")
        self.browser.evaluate("""
            for (let size = 1 << 22; size >= 1; size >>= 1) {
                try { localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size) } catch {}
            }
        """)
        self.page.keyboard.press("s")
        self.wait_for("error", "/settings/saves.ron: the browser's storage is full")
        self.assertIn("storage for this site is full", self.browser.text("status"))
        self.load()
        self.assertEqual(self.status("saves"), "1")

    def test_blocked_storage_is_reported_and_the_game_plays_on(self):
        self.start(script="Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})")
        self.assertIn("blocks the game's storage", self.browser.text("status"))
        self.page.keyboard.press("s")
        self.wait_for("error", "/settings/saves.ron: the browser's storage is blocked")
        self.wait_for_picture()

    def test_a_panic_and_an_error_show_on_the_page_as_text(self):
        self.start()
        for key, message in [("p", "<b>P</b> was pressed"), ("f", "The game cannot go on: F was pressed")]:
            self.load()
            self.page.keyboard.press(key)
            self.assertIn(message, self.browser.failure())

    def test_a_bad_query_shows_on_the_page(self):
        browser = self.open()
        for query, message in [
            ("record=a.replay", "--record names a file"),
            ("seed=many", "invalid value 'many' for '--seed"),
            ("threads=4", "--threads cannot be used in a browser"),
            ("help", "--no-cull"),
        ]:
            browser.visit("browser-rig", query)
            self.assertIn(message, browser.failure())

    def test_a_browser_with_no_graphics_says_so(self):
        browser = self.open("none")
        browser.visit("browser-rig")
        self.assertIn("neither WebGPU nor WebGL2", browser.failure())

    def test_a_failed_fetch_names_the_file(self):
        browser = self.open()
        for answer, message in [
            (lambda route: route.abort(), "assets/tone.flac could not be fetched"),
            (lambda route: route.fulfill(status=404), "the server answered 404"),
            (lambda route: route.fulfill(body="<html>"), "assets/tone.flac has 6 bytes"),
        ]:
            browser.page.route("**/tone.flac", answer)
            browser.visit("browser-rig")
            self.assertIn(message, browser.failure())
