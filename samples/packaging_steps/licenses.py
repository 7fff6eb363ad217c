"""Collects the licenses of the crates in a program."""

import re
from pathlib import Path

from .tools import Json

# The names of the files that hold a license or a notice.
LICENSE_NAME: re.Pattern[str] = re.compile(r"licen[sc]e|copying|copyright|notice|unlicense|^ofl", re.IGNORECASE)


def license_files(crate: Json) -> list[Path]:
    """Returns a crate's license files, and those of the fonts and data in it."""
    root = Path(crate["manifest_path"]).parent
    if crate["source"] is not None and crate["source"].startswith("registry"):
        files = [it for it in root.rglob("*") if LICENSE_NAME.search(it.name) or it.match("fonts/*.txt")]
    else:
        # A crate of a workspace shares the license at the workspace's top.
        folders = [it for it in (root, *root.parents) if (it / "Cargo.toml").is_file()]
        places = [*(root / "src").rglob("*"), *(it for folder in folders for it in folder.iterdir())]
        files = [it for it in places if LICENSE_NAME.search(it.name)]

    files += [root / crate["license_file"]] if crate["license_file"] else []
    return sorted({it for it in files if it.is_file() and it.suffix not in (".rs", ".py", ".toml", ".yml")})


def notices(crates: list[Json]) -> str:
    """Lists the crates, and then gives each distinct text once."""
    lines: list[str] = ["This program was built with the Rust standard library (MIT OR Apache-2.0) and with these crates.", ""]
    users: dict[str, list[str]] = {}
    for crate in sorted(crates, key=lambda it: (it["name"], it["version"])):
        name = f"{crate['name']} {crate['version']}"
        lines.append(", ".join(filter(None, [name, crate["license"], *crate["authors"], crate["repository"]])))
        for file in license_files(crate):
            users.setdefault(file.read_text(encoding="utf-8", errors="replace").strip(), []).append(name)

    for text, names in users.items():
        lines += ["", "=" * 79, ", ".join(dict.fromkeys(names)), "=" * 79, "", text]
    return "\n".join(lines) + "\n"
