"""Turns a game's WebAssembly module into a page."""

import html
import json
import shutil
import subprocess
import sys
from pathlib import Path

from .tools import BINARYEN, Failure, Json, wasm_bindgen, wasm_opt

TARGET: str = "wasm32-unknown-unknown"
TEMPLATES: Path = Path(__file__).resolve().parent
MODULE: str = "game_bg.wasm"
# Cargo's flags for a release build that is half as large. Every browser with WebGL2 that is still updated has SIMD.
SMALL_BUILD: list[str] = [
    "--profile=web",
    '--config=profile.web.inherits="release"',
    '--config=profile.web.opt-level="z"',
    '--config=profile.web.lto="fat"',
    "--config=profile.web.codegen-units=1",
    f'--config=target.{TARGET}.rustflags=["-Ctarget-feature=+simd128"]',
]


def build_flags(profile: str | None, metadata: Json) -> list[str]:
    """Returns Cargo's flags for a browser build with `profile`, or else for the small release build."""
    flags = ["--target", TARGET, *(["--profile", profile] if profile else SMALL_BUILD)]
    if any(it["name"] == "rerecast" for it in metadata["packages"]):
        # One of its hashes overflows a 32-bit `usize`. Only the low bits are used, so wrapping gives a desktop's result.
        flags.append(f"--config=profile.{profile or 'web'}.package.rerecast.overflow-checks=false")
    return flags


def choose_program(programs: list[Path], package: Json) -> Path:
    """Returns the program that `cargo run` would run, or else the one with the package's name."""
    wanted = package["default_run"] or package["name"]
    chosen = programs if len(programs) == 1 else [it for it in programs if it.stem == wanted]
    if not chosen:
        raise Failure(f"{package['name']} has several programs. Choose one with default-run in its Cargo.toml")
    return chosen[0]


def sort_functions(optimizer: Path, module: Path) -> None:
    """Sorts the module's functions by name, and removes the names.

    The copies of a generic function then lie within gzip's window of one another. wasm-opt's other passes gain under 1% after gzip.
    """
    if subprocess.run([optimizer, "--reorder-functions-by-name", module, "--output", module], check=False).returncode != 0:
        raise Failure("wasm-opt failed")


def make_page(out: Path, programs: list[Path], package: Json, metadata: Json, is_small: bool) -> None:
    """Adds the page, the module and the list of files to `out`, which has the game's assets already."""
    game = Path(package["manifest_path"]).parent
    version = next((it["version"] for it in metadata["packages"] if it["name"] == "wasm-bindgen"), None)
    if version is None:
        raise Failure(f"{package['name']} does not depend on Fanlight")

    optimizer = wasm_opt(game) if is_small else None
    if is_small and optimizer is None:
        print(f"note: with wasm-opt {BINARYEN} or later, from Binaryen, the download would be about 5% smaller", file=sys.stderr)

    flags = ["--target", "web", "--no-typescript", "--out-name", "game", "--out-dir", str(out)]
    if optimizer is None:
        flags.append("--remove-name-section")
    if subprocess.run([wasm_bindgen(game, version), *flags, choose_program(programs, package)], check=False).returncode != 0:
        raise Failure("wasm-bindgen failed")
    if optimizer is not None:
        sort_functions(optimizer, out / MODULE)

    # A game may bring a page of its own.
    if (game / "index.html").is_file():
        shutil.copy2(game / "index.html", out)
    else:
        page = (TEMPLATES / "index.html").read_text(encoding="utf-8")
        (out / "index.html").write_text(page.replace("{{name}}", html.escape(package["name"])), encoding="utf-8")
    shutil.copy2(TEMPLATES / "loader.js", out)

    files = [out / MODULE, *sorted(it for it in (out / "assets").rglob("*") if it.is_file())]
    sizes = {file.relative_to(out).as_posix(): file.stat().st_size for file in files}
    (out / "files.json").write_text(json.dumps({"version": 1, "sizes": sizes}, indent=1) + "\n", encoding="utf-8")
