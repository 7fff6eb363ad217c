#!/usr/bin/env python3
"""Paints Cellar's pictures into ../assets. It needs Pillow. The maps there are edited in Tiled."""

import random
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw

ASSETS: Path = Path(__file__).resolve().parent.parent / "assets"
SIZE: int = 16
COLUMNS: int = 8
OUTLINE: str = "#140f1c"

# The color of each letter in the drawings. A hero's own colors replace `c` and `C`.
INKS: dict[str, str] = {
    "k": OUTLINE, "w": "#f4f0e6", "s": "#f0b98d", "S": "#c98a62", "g": "#b4bccc", "G": "#6c748c", "b": "#9a6238",
    "B": "#5e3a26", "y": "#ffd75e", "Y": "#d8922e", "r": "#f0504a", "R": "#a02c3c", "e": "#7ad65a", "E": "#3c8f4a",
    "u": "#6cb4ff", "U": "#3a62b8", "p": "#b47ae6", "P": "#6a3fa0", "o": "#ff9a3c", "d": "#2c2638",
}  # fmt: skip

HEADS: list[str] = [
    "....rr.... ...gggg... ..gggggG.. ..gkkkkG.. ..gsksks.. ..GgssgG..",
    ".....c.... ...cccc... ..cccccC.. ..cBssss.. ..csksks.. ..CSssss..",
    "....cc.... ...cccC... ...cyyC... ccccccccCC ..osksks.. ..oSssss..",
    ".......... ...ssss... ..ssssss.. ..rrrrrr.. .rSsksks.. ..SSssss..",
]
CLOTHES: list[tuple[str, str]] = [("u", "U"), ("e", "E"), ("p", "P"), ("o", "Y")]
TORSO: str = "..cccccC.. .sccccccs. .SCByBBCS. ..cccccC.."
LEGS: list[str] = ["..CC..CC.. ..BB..BB..", "...CC.CC.. ..BB...BB."]

# The drawings after the heroes, in the order of `Picture` in ../src/art.rs. Spaces separate the rows.
DRAWINGS: list[str] = [
    "...eeee... ..eweeee.. .eweeeeeE. eeekeekeeE eeekeekeeE eeeeeeeeEE .EEEEEEEE.",
    "...eeeeee... .eeweeeeeeE. eeeekeekeeeE eeeekeekeeEE eeeeeeeeeEEE .EEEEEEEEEE.",
    "..wwww.. .wwwwwg. .wkwwkg. .wrwwrg. ..wggw.. ...gg... .wwwwww. w.gwwg.w w.wggw.w ..gwwg.. ..w..w.. .ww..ww.",
    "..wwww.. .wwwwwg. .wkwwkg. .wrwwrg. ..wggw.. w..gg..w wwwwwwww ..gwwg.. ..wggw.. ..gwwg.. ..w.w... .ww.ww..",
    "...y..yy..y... ...yy.yy.yy... ...yyyrryyy... ...YYYYYYYY... ..pppppppppp.. .pwpppppppppP. .pwpkppppkppP."
    " ppppkrpprkpppP pppppppppppppP ppppkkkkkkppPP pppppwppwppPPP .PPPPPPPPPPPP.",
    "...y..yy..y... ...yy.yy.yy... ...yyyrryyy... ...YYYYYYYY... .ppppppppppppP ppwpkppppkpppP"
    " ppppkrpprkpppP pppppppppppppP ppppkkkkkkppPP pppppwppwppPPP PPPPPPPPPPPPPP",
    "....gg.... ...gggg... ..gggggg.. ..gssssg.. ..sksksg.. ..ssssS... ..RRRRRR.. .sRwwwwRs. .SRwwwwRS. ..RwwwwR.."
    " .RRwwwwRR. .RRRRRRRR.",
    ".bbbbbbbbbb. bYbbbbbbbbYb bYbbbbbbbbYb BYBBByyBBBYB bYbbbyybbbYb bYbbbbbbbbYb BYBBBBBBBBYB",
    ".BBBBBBBBBB. BYBBBBBBBBYB BYddddddddYB bYddddddddYb BYBBBBBBBBYB bYbbbyybbbYb bYbbbbbbbbYb BYBBBBBBBBYB",
    "..o.. .oyo. .oyyo oywyo .oyo. .GgG. ..b.. ..b.. ..B.. ..... .....",
    "...o. ..oo. .oyo. oywyo .oyo. .GgG. ..b.. ..b.. ..B.. ..... .....",
    "...bbb... ...gwg... ...gwg... ..gwwwg.. .grrrrrg. grwrrrrrg grwrrrrRg grrrrrRRg .gRRRRRg. ..ggggg..",
    "...YYYYY... .YYyYyYyYY. YYyYyYyYYYb YYYYYYYYYYb YYYYYYYYYbb .bbbbbbbbb. ...........",
    "......yo. .....b.y. ....b.... ..GGGG... .GgGGGG.. GgwGGGGd. GGGGGGGd. GGGGGGdd. .GGGddd.. ..dddd...",
    "..bbbb.... ..YYYY.w.. ..bbbBww.. ..bbbBw... ..bbbB.... ..bbbbbb.. .bbbbbbbb. .BBBBBBBB. ..........",
    ".yyy........ yy.yy....... y...yyyyyyyy YY.YY...Y.YY .YYY....Y.Y. ............ ............",
    "...YYY... ..Y...Y.. ..YYYYY.. .YYYYYYY. .YoyyyoY. .YyywyyY. .YywwwyY. .YoyyyoY. .YYYYYYY. ..YYYYY..",
    ".rr.rr. rwrrrrr rrrrrrR .rrrrR. ..rrR.. ...R...",
    "ww... .ww.. ..ww. ..www ..www ..www ..ww. .ww.. ww...",
    "r......g. rrbbbbbww r......g.",
    "...pp.. Pppwwp. .Ppwwwp Pppwwp. ...pp..",
    "y..o. .y.yo ...wo .y.yo y..o.",
]  # fmt: skip


@dataclass(frozen=True)
class Stone:
    floor: str
    wall: str


STONES: list[Stone] = [Stone("#6b5a52", "#9a7a62"), Stone("#4a5468", "#66789a")]


def shade(color: str, factor: float) -> tuple[int, ...]:
    return tuple(min(255, round(part * factor)) for part in ImageColor.getrgb(color))


def sprite(drawing: str, is_standing: bool) -> Image.Image:
    """Returns a drawing with an outline, in the middle of a cell or standing near its lower edge."""
    rows: list[str] = drawing.split()
    top: int = SIZE - 1 - len(rows) if is_standing else (SIZE - len(rows)) // 2
    left: int = (SIZE - len(rows[0])) // 2
    dots = [(left + x, top + y, ink) for y, row in enumerate(rows) for x, ink in enumerate(row) if ink != "."]

    image = Image.new("RGBA", (SIZE, SIZE))
    pen = ImageDraw.Draw(image)
    for x, y, _ in dots:
        pen.point([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)], OUTLINE)
    for x, y, ink in dots:
        pen.point((x, y), INKS[ink])
    return image


def tiles(stone: Stone) -> list[Image.Image]:
    """Returns two floors, a wall's face and top, stairs down and up, a gate and a barrel."""
    rng = random.Random(stone.floor)
    images = [Image.new("RGBA", (SIZE, SIZE), stone.floor) for _ in range(COLUMNS)]
    plain, cracked, face, top, down, up, gate, barrel = (ImageDraw.Draw(image) for image in images)

    for pen in (plain, cracked, gate, barrel):
        pen.line([(0, 15), (15, 15), (15, 0)], shade(stone.floor, 0.8))
        pen.line([(0, 14), (0, 0), (14, 0)], shade(stone.floor, 1.1))
        for _ in range(5):
            pen.point((rng.randrange(2, 14), rng.randrange(2, 14)), shade(stone.floor, rng.choice([0.9, 1.1])))
    cracked.line([(3, 4), (6, 7), (6, 9), (10, 11)], shade(stone.floor, 0.72))

    face.rectangle((0, 0, 15, 15), shade(stone.wall, 0.5))
    for row in range(4):
        for x in range(-4 * (row % 2), SIZE, 8):
            face.rectangle((x, 4 * row, x + 6, 4 * row + 2), shade(stone.wall, 1.1 - 0.12 * row))
    top.rectangle((0, 0, 15, 15), shade(stone.wall, 0.26))

    for step in range(4):
        down.rectangle((4 * step, 0, 4 * step + 3, 15), shade(stone.floor, 1.0 - 0.27 * step))
        up.rectangle((4 * step, 0, 4 * step + 3, 15), shade(stone.floor, 2.0 - 0.27 * step))
    for pen in (down, up):
        pen.rectangle((0, 0, 15, 15), outline=OUTLINE)

    for x in range(1, SIZE, 4):
        gate.rectangle((x, 0, x + 1, 15), INKS["g"])
    gate.rectangle((0, 6, 15, 8), INKS["G"])
    gate.rectangle((6, 5, 9, 10), INKS["y"], OUTLINE)

    barrel.rounded_rectangle((2, 1, 13, 15), 3, INKS["b"], OUTLINE)
    barrel.ellipse((3, 1, 12, 5), INKS["B"], OUTLINE)
    for y in (7, 12):
        barrel.line([(3, y), (12, y)], INKS["G"])
    return images


def skins() -> list[Image.Image]:
    """Returns the frames of a panel, a control and a focus. Each has a border of four texels."""
    images = [Image.new("RGBA", (SIZE, SIZE)) for _ in range(3)]
    panel, control, focus = (ImageDraw.Draw(image) for image in images)

    panel.rounded_rectangle((0, 0, 15, 15), 2, INKS["b"], OUTLINE)
    panel.rectangle((2, 2, 13, 13), "#221a2c", INKS["B"])
    panel.point([(1, 1), (14, 1), (1, 14), (14, 14)], INKS["y"])
    control.rounded_rectangle((0, 0, 15, 15), 1, "#3c3050")
    control.line([(1, 15), (14, 15)], OUTLINE)
    focus.rounded_rectangle((0, 0, 15, 15), 1, "#ffffff30", "white")
    return images


def save(name: str, images: list[Image.Image]) -> None:
    sheet = Image.new("RGBA", (SIZE * min(COLUMNS, len(images)), SIZE * -(-len(images) // COLUMNS)))
    for index, image in enumerate(images):
        sheet.paste(image, (index % COLUMNS * SIZE, index // COLUMNS * SIZE))
    sheet.save(ASSETS / name, optimize=True)


def main() -> None:
    heroes: list[str] = [
        f"{head} {TORSO} {legs}".replace("c", light).replace("C", dark)
        for head, (light, dark) in zip(HEADS, CLOTHES)
        for legs in LEGS
    ]
    # The creatures and the chests stand on the floor, and the rest are icons.
    standing: int = len(heroes) + 9
    save("sprites.png", [sprite(drawing, index < standing) for index, drawing in enumerate(heroes + DRAWINGS)])
    save("tiles.png", [image for stone in STONES for image in tiles(stone)])
    save("skins.png", skins())


if __name__ == "__main__":
    main()
