#!/usr/bin/env python3
"""Paints Arena's pictures into ../assets. It needs Pillow and NumPy. The maps there are edited in Tiled."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFilter

ASSETS: Path = Path(__file__).resolve().parent.parent / "assets"
TILE: int = 64
COLUMNS: int = 8
# Everything is painted this many times too large, and shrunk.
ZOOM: int = 4
# A wall or a rim has one tile for each sum of the sides on which it goes on.
NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8

Box = tuple[float, float, float, float]
Field = NDArray[np.float64]


@dataclass(frozen=True)
class Palette:
    floor: str
    zone: str
    wall: str
    trim: str
    liquid: tuple[str, str, str]
    stripe: str


PALETTES: dict[str, Palette] = {
    "foundry": Palette("#4c4856", "#5e4e50", "#23212e", "#c98a52", ("#b81e0c", "#ff6a14", "#ffe27a"), "#e0aa30"),
    "cryo": Palette("#465672", "#3c6478", "#1a2440", "#8fd0f0", ("#06506e", "#10b0c0", "#c0fff4"), "#58b8d8"),
}


def shade(color: str, factor: float) -> str:
    return "#" + "".join(f"{min(255, round(part * factor)):02x}" for part in ImageColor.getrgb(color)[:3])


class Canvas:
    """One tile, in its own 64 units."""

    def __init__(self, ground: str = "#00000000") -> None:
        self.image: Image.Image = Image.new("RGBA", (TILE * ZOOM, TILE * ZOOM), ground)
        self.pen: ImageDraw.ImageDraw = ImageDraw.Draw(self.image)

    def box(self, box: Box, color: str, radius: float = 0) -> None:
        left, top, right, bottom = (side * ZOOM for side in box)
        self.pen.rounded_rectangle((left, top, right - 1, bottom - 1), radius * ZOOM, color)

    def disc(self, x: float, y: float, radius: float, color: str) -> None:
        self.pen.ellipse([side * ZOOM for side in (x - radius, y - radius, x + radius, y + radius)], color)

    def line(self, points: list[tuple[float, float]], color: str, width: float) -> None:
        self.pen.line([(x * ZOOM, y * ZOOM) for x, y in points], color, round(width * ZOOM), "curve")

    def done(self) -> Image.Image:
        return self.image.reduce(ZOOM)


def waves(seed: int, phase: float = 0, finest: int = 3) -> Field:
    """Noise from 0 to 1 that repeats with the tile, and with each whole `phase`."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[0:TILE, 0:TILE] / TILE
    total = np.zeros((TILE, TILE))
    for _ in range(14):
        across, down = rng.integers(-finest, finest + 1, 2)
        turn = across * x + down * y + rng.random() + phase * rng.choice([-1, 1])
        total += np.sin(turn * 2 * np.pi) / max(1.0, float(np.hypot(across, down))) * bool(across or down)
    return np.clip(0.5 + total / 5, 0, 1)


def worn(tile: Image.Image, seed: int) -> Image.Image:
    pixels = np.asarray(tile).astype(float)
    pixels[..., :3] *= (0.95 + 0.1 * waves(seed, finest=5))[..., None]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def plate(color: str) -> Canvas:
    canvas = Canvas(shade(color, 0.76))
    canvas.box((1, 1, 63, 63), shade(color, 1.1), 3)
    canvas.box((2, 2.5, 63, 63), color, 3)
    return canvas


def floors(palette: Palette) -> list[Image.Image]:
    plain, riveted, cracked, grate, striped = (plate(palette.floor) for _ in range(5))
    dark = shade(palette.floor, 0.68)
    for x in (10, 54):
        for y in (10, 54):
            riveted.disc(x, y + 0.8, 2.6, dark)
            riveted.disc(x, y, 2, shade(palette.floor, 1.3))
    cracked.line([(2, 22), (15, 26), (22, 37), (36, 41)], dark, 1.4)
    cracked.line([(22, 37), (19, 49)], dark, 1)
    for y in range(9, 55, 10):
        grate.box((8, y, 56, y + 6), shade(palette.floor, 0.5), 3)
    for x in range(-64, 64, 32):
        striped.line([(x - 8, 72), (x + 72, -8)], shade(palette.stripe, 0.62), 10)
    ice = plate("#587ea0")
    for start, length in ((14, 12), (24, 22), (44, 9)):
        ice.line([(start, start / 2 + 12 + length), (start + length, start / 2 + 12)], "#7298b8", 2.5)
    canvases = [plain, plate(shade(palette.floor, 0.94)), riveted, cracked, grate, striped, plate(palette.zone), ice]
    return [worn(canvas.done(), seed) for seed, canvas in enumerate(canvases)]


def inset(sides: int, depth: float) -> Box:
    """The tile, drawn in from each side on which it ends, and overhanging the rest."""
    west, north, east, south = (-32 if sides & side else depth for side in (WEST, NORTH, EAST, SOUTH))
    return (west, north, TILE - east, TILE - south)


def wall(palette: Palette, sides: int) -> Image.Image:
    canvas = Canvas()
    canvas.box(inset(sides, 0), shade(palette.wall, 0.5), 6)
    canvas.box(inset(sides, 1.5), palette.trim, 5)
    canvas.box(inset(sides, 5), shade(palette.wall, 2.1), 3)
    canvas.box(inset(sides, 13), shade(palette.wall, 0.7), 3)
    canvas.box(inset(sides, 15), palette.wall, 2)
    canvas.disc(32, 32, 3.5, shade(palette.wall, 1.6))
    return canvas.done()


def rim(palette: Palette, sides: int) -> Image.Image:
    canvas = Canvas(shade(palette.floor, 1.25))
    canvas.box(inset(sides, 5), shade(palette.wall, 0.8), 10)
    canvas.box(inset(sides, 9), palette.liquid[0] + "b0", 8)
    canvas.box(inset(sides, 13), "#00000000", 7)
    return canvas.done()


def liquid(palette: Palette, phase: float) -> Image.Image:
    heat = waves(11, phase, finest=2)
    stops = np.array([ImageColor.getrgb(color) for color in palette.liquid])
    channels = [np.interp(heat, [-0.5, 0.7, 1.4], stops[:, channel]) for channel in range(3)]
    return Image.fromarray(np.dstack(channels).astype(np.uint8)).convert("RGBA")


def crate() -> Image.Image:
    canvas = Canvas()
    canvas.box((4, 4, 60, 60), "#3a2412", 4)
    canvas.box((5.5, 5.5, 58.5, 58.5), "#d9a05b", 3)
    canvas.box((12, 12, 52, 52), "#5c3a1c")
    for x in range(13, 52, 10):
        canvas.box((x, 13, x + 8.5, 51), "#a8713a")
    canvas.line([(11, 53), (53, 11)], "#5c3a1c", 10)
    canvas.line([(10, 54), (54, 10)], "#d9a05b", 7)
    for x in (9, 55):
        for y in (9, 55):
            canvas.disc(x, y, 1.5, "#5c3a1c")
    return worn(canvas.done(), 20)


def barrel() -> Image.Image:
    canvas = Canvas()
    for radius, color in ((24, "#300c0c"), (22.5, "#ff6a50"), (19.5, "#8c1a18"), (18, "#d8302a")):
        canvas.disc(32, 32, radius, color)
    canvas.pen.regular_polygon((32 * ZOOM, 32 * ZOOM, 15 * ZOOM), 3, fill="#ffd84a")
    canvas.line([(32, 24), (32, 33)], "#300c0c", 2.8)
    canvas.disc(32, 36.3, 1.6, "#300c0c")
    return canvas.done()


def pad(palette: Palette) -> Image.Image:
    canvas = plate(palette.floor)
    for radius, color in ((28, palette.wall), (25, shade(palette.trim, 0.8)), (22, shade(palette.wall, 1.5))):
        canvas.disc(32, 32, radius, color)
    canvas.line([(32, 5), (32, 59)], shade(palette.wall, 1.5), 7)
    canvas.line([(5, 32), (59, 32)], shade(palette.wall, 1.5), 7)
    return canvas.done()


def sheet(palette: Palette) -> Image.Image:
    tiles = floors(palette)
    tiles += [wall(palette, sides) for sides in range(16)]
    tiles += [rim(palette, sides) for sides in range(16)]
    tiles += [liquid(palette, frame / 8) for frame in range(8)]
    tiles += [Canvas("#000000").done(), pad(palette), crate(), barrel()]
    image = Image.new("RGBA", (COLUMNS * TILE, -(-len(tiles) // COLUMNS) * TILE))
    for index, tile in enumerate(tiles):
        image.paste(tile, (index % COLUMNS * TILE, index // COLUMNS * TILE))
    return image


def splat(seed: int, blur: float) -> Image.Image:
    """A white stain, for the game to tint."""
    rng, canvas = np.random.default_rng(seed), Canvas()
    for _ in range(46):
        distance, angle = rng.random() * (28 - blur), rng.random() * 2 * np.pi
        radius = max(0.8, (1 - distance / 22) * rng.uniform(4, 11))
        canvas.disc(32 + distance * np.cos(angle), 32 + distance * np.sin(angle), radius, "white")
    image = Image.new("RGBA", (2 * TILE, 2 * TILE), "white")
    image.putalpha(canvas.image.getchannel("A").filter(ImageFilter.GaussianBlur(blur * ZOOM)).reduce(ZOOM // 2))
    return image


def main() -> None:
    pictures = {name: sheet(palette) for name, palette in PALETTES.items()}
    for name, image in (pictures | {"splat": splat(1, 0), "scorch": splat(2, 3)}).items():
        image.save(ASSETS / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
