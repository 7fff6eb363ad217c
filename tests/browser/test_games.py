"""The sample games, played by real key presses."""

from pathlib import Path

from harness import PAGES, Browser, BrowserTest
from PIL import Image, ImageChops

TESTS = Path(__file__).resolve().parent.parent
# A frame matches a native golden image if all but this share of its pixels are within this many levels of 255.
LEVELS = 8
SHARE = 0.0001
# Longer than any fade between states.
FADE = 40
OPTIONS = "fanlight/Arena/settings/options.ron"


class Games(BrowserTest):
    def open_arena(self, graphics, options=None):
        """Opens Arena with the clock held, and does what the native tests that made the golden images do."""
        self.browser = self.open(graphics, size=(800, 450))
        self.browser.page.add_init_script(path=TESTS / "browser/held_clock.js")
        if options:
            self.browser.page.add_init_script(f"localStorage[{OPTIONS!r}] = {options!r}")
        self.reach_title()
        self.assertEqual(self.browser.graphics(), graphics)

    def reach_title(self):
        self.browser.play("arena", "seed=0")
        self.run_ticks(1)
        self.tap("Space")

    def run_ticks(self, count):
        self.browser.evaluate(f"runTicks({count})")

    def tap(self, key):
        for act in (self.browser.page.keyboard.down, self.browser.page.keyboard.up):
            act(key)
            self.run_ticks(1)

    def choose(self, keys):
        for key in keys.split():
            self.tap(key)
        self.run_ticks(FADE)

    def assert_golden(self, name):
        picture = self.browser.picture()
        golden = Image.open(TESTS / "golden" / name).convert("RGB")
        red, green, blue = ImageChops.difference(picture, golden).split()
        differences = ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram()
        share = sum(differences[LEVELS + 1 :]) / sum(differences)
        picture.save(PAGES / name)
        print(f"{name}: {share:.3%} of the pixels differ")
        self.assertLessEqual(share, SHARE, f"see {PAGES / name}")

    def play_arena_into_a_round(self, graphics):
        self.open_arena(graphics, "(version: 1, settings: (knockouts: 1, rounds: 1))")
        self.assert_golden("arena-title.png")
        self.choose("Space")
        self.choose("Enter")
        self.assert_golden("arena-lobby.png")
        self.choose("Space Enter")
        self.assert_golden("arena-countdown.png")

        self.run_ticks(180)
        self.browser.page.keyboard.down("a")
        self.browser.page.keyboard.down("Space")
        self.run_ticks(60)
        self.assertEqual((self.browser.state(), self.browser.errors), ("playing", []))

    def test_arena_matches_the_native_frames_from_the_title_into_a_round_on_webgl2(self):
        self.play_arena_into_a_round("webgl2")

    def test_arena_matches_the_native_frames_from_the_title_into_a_round_on_webgpu(self):
        self.play_arena_into_a_round("webgpu")

    def test_arena_s_options_are_saved_as_on_a_desktop_and_survive_a_reload(self):
        self.open_arena("webgl2")
        self.choose("s Space a s a a a a s d s d d s d s d s Space")
        self.assert_golden("arena-options.png")
        self.choose("q")
        saved = self.browser.evaluate(f"localStorage[{OPTIONS!r}]")
        self.assertEqual(saved, (TESTS / "fixtures/options-1.ron").read_text())

        self.reach_title()
        # X does nothing, and makes the ticks as many as before.
        self.choose("s Space x s x x x x s x s x x s x s x s x")
        self.assert_golden("arena-options.png")

    def draw_every_game(self, graphics):
        browser = self.open(graphics)
        queries = dict.fromkeys(["cellar", "derby", "linesweeper", "outpost"], "bots=2") | {"hopscotch": "", "minimal": ""}
        for game, query in queries.items():
            with self.subTest(game):
                browser.play(game, f"{query}&seed=0&ticks=45")
                browser.wait_until("the last tick", lambda: browser.state() == "ended")
                picture = browser.picture()
                picture.save(PAGES / f"{game}-{graphics}.png")
                self.assertGreater(len(picture.getcolors(1 << 20)), 50)
                self.assertEqual(browser.errors, [])
                if game == "derby":
                    # The last draw call is a mirror, whose scissor rectangle must not clip the whole frame.
                    self.assertEqual(picture.convert("RGB").getbbox(), (0, 0, *picture.size))

    def test_the_other_games_start_and_draw_on_webgl2(self):
        self.draw_every_game("webgl2")

    def test_the_other_games_start_and_draw_on_webgpu(self):
        self.draw_every_game("webgpu")

    def test_outpost_s_water_and_decals_find_the_scene_s_depth_on_webgl2_as_on_webgpu(self):
        pictures = []
        for graphics in ("webgl2", "webgpu"):
            browser = Browser(graphics)
            try:
                browser.play("outpost", "bots=2&seed=0&ticks=2100")
                browser.wait_until("the last tick", lambda: browser.state() == "ended")
                pictures.append(browser.picture())
            finally:
                browser.close()
            pictures[-1].save(PAGES / f"outpost-depth-{graphics}.png")
        levels = ImageChops.difference(*pictures).convert("L").histogram()
        share = sum(levels[24:]) / sum(levels)
        print(f"{share:.3%} of the pixels differ")
        self.assertLess(share, 0.003)

    def test_a_package_has_the_licenses_of_what_is_in_it(self):
        notices = (PAGES / "arena-web/THIRD-PARTY-LICENSES.txt").read_text(encoding="utf-8")
        for text in ("wasm-bindgen ", "Bitstream Vera", "Apache License"):
            self.assertIn(text, notices)
        self.assertNotIn("\nalsa ", notices)

    def test_flags_that_are_wrong_together_are_refused_on_the_page(self):
        browser = self.open()
        browser.visit("arena", "players=4&bots=8")
        self.assertIn("must add up to between 1 and 8", browser.failure())
