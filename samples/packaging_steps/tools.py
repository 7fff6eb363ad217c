"""Runs cargo, and installs the compiler targets and the tools that a build needs.

As a program, this runs a command with a compiler that has some targets: tools.py TARGET... -- COMMAND...
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

CACHE: Path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fanlight"
# The oldest version that conda-forge has every target for, and that builds the engine.
CONDA_RUST: str = "1.96"
# The oldest version of Binaryen that has been tried on the compiler's modules.
BINARYEN: int = 121

Json = dict[str, Any]


class Failure(Exception):
    """A reason why the game cannot be packaged."""


def output_of(folder: Path, *command: str | Path) -> str | None:
    """Returns what a command prints, or None if it is missing or fails."""
    try:
        run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    except FileNotFoundError:
        return None
    return run.stdout.strip() if run.returncode == 0 else None


def cargo(folder: Path, *arguments: str) -> str:
    """Runs cargo in the game's folder, so that the game's own toolchain and settings apply."""
    program = shutil.which("cargo")
    if program is None:
        raise Failure("cargo is not installed. Get Rust from https://rustup.rs")
    run = subprocess.run([program, *arguments], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if run.returncode != 0:
        raise Failure(f"cargo {arguments[0]} failed in {folder}")
    return run.stdout


def install_from_conda_forge(prefix: Path, packages: list[str]) -> bool:
    """Returns whether micromamba is there, and has installed the packages in the folder `prefix`."""
    verb = "install" if (prefix / "conda-meta").is_dir() else "create"
    return output_of(Path.home(), "micromamba", verb, "--yes", "--prefix", prefix, "--channel", "conda-forge", *packages) is not None


def has_target(folder: Path, target: str) -> bool:
    libraries = output_of(folder, "rustc", "--print", "target-libdir", "--target", target)
    return libraries is not None and Path(libraries).is_dir()


def add_targets(folder: Path, targets: list[str]) -> None:
    """Makes `cargo` in this process's PATH able to build for the targets."""
    if all(has_target(folder, it) for it in targets) or output_of(folder, "rustup", "target", "add", *targets) is not None:
        return

    # conda-forge has the same standard libraries, with a compiler to match.
    toolchain = CACHE / "rust"
    missing = [it for it in targets if not (toolchain / "lib" / "rustlib" / it).is_dir()]
    if missing:
        packages = [f"{name}={CONDA_RUST}" for name in ["rust", *(f"rust-std-{it}" for it in missing)]]
        if not install_from_conda_forge(toolchain, packages):
            raise Failure(f"the compiler lacks a target, and cannot fetch it. Run: rustup target add {' '.join(targets)}")

    os.environ["PATH"] = f"{toolchain / 'bin'}{os.pathsep}{os.environ['PATH']}"


def wasm_bindgen(folder: Path, version: str) -> Path:
    """Returns wasm-bindgen, which must be of exactly the version that the game was built with."""
    root = CACHE / f"wasm-bindgen-{version}"
    own = root / "bin" / "wasm-bindgen"
    for program in (Path("wasm-bindgen"), own):
        if output_of(folder, program, "--version") == f"wasm-bindgen {version}":
            return program

    print(f"Installing wasm-bindgen {version} in {root}", file=sys.stderr)
    quickly = ["--no-default-features", "--config", "profile.release.opt-level=1"]
    cargo(Path.home(), "install", "wasm-bindgen-cli", "--version", version, "--bin", "wasm-bindgen", "--root", str(root), *quickly)
    return own


def wasm_opt(folder: Path) -> Path | None:
    """Returns Binaryen's wasm-opt, or None if there is no recent one and none can be installed."""
    root = CACHE / f"binaryen-{BINARYEN}"
    own = root / "bin" / "wasm-opt"
    for program in (Path("wasm-opt"), own):
        version = re.match(r"wasm-opt version (\d+)", output_of(folder, program, "--version") or "")
        if version and int(version[1]) >= BINARYEN:
            return program

    return own if install_from_conda_forge(root, [f"binaryen={BINARYEN}"]) and own.is_file() else None


def main() -> None:
    split = sys.argv.index("--")
    try:
        add_targets(Path.cwd(), sys.argv[1:split])
    except Failure as error:
        sys.exit(f"error: {error}")
    os.execvp(sys.argv[split + 1], sys.argv[split + 1 :])


if __name__ == "__main__":
    main()
