#!/usr/bin/env python3
"""Checks the structure of harness/: `make lint` runs it, and docs/layout.md states the rules.

A folder may include only the folders above it in the table of docs/layout.md. No module (a .c file with its
header) may be part of a cycle of includes, and no type name may be defined twice. A header that begins
"Private to" may be included only within its folder.
"""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path


def folder_order(layout: str) -> dict[str, int]:
    folders = re.findall(r"^\| `harness/([\w/]+)` \|", layout, re.MULTILINE)
    return {folder: position for position, folder in enumerate(folders)}


def includes_of(text: str) -> list[Path]:
    return [Path(name) for name in re.findall(r'^#include "(\w+/[^"]+)"', text, re.MULTILINE)]


def upward_includes(sources: dict[Path, str], order: dict[str, int]) -> list[str]:
    faults = []
    for path, text in sources.items():
        position = order.get(str(path.parent))
        if position is None:
            faults.append(f"harness/{path}: docs/layout.md does not list its folder")
            continue
        faults += [
            f"harness/{path}: includes {included}, but {included.parent} comes after {path.parent}"
            for included in includes_of(text)
            if order.get(str(included.parent), 0) > position
        ]
    return faults


def private_includes(sources: dict[Path, str]) -> list[str]:
    private = {path for path, text in sources.items() if text.startswith("/* Private to ")}
    return [
        f"harness/{path}: includes {included}, which is private to its folder"
        for path, text in sources.items()
        for included in includes_of(text)
        if included in private and not path.is_relative_to(included.parent)
    ]


def cycles(sources: dict[Path, str]) -> list[str]:
    uses: dict[Path, set[Path]] = defaultdict(set)
    for path, text in sources.items():
        module = path.with_suffix("")
        uses[module] |= {included.with_suffix("") for included in includes_of(text)} - {module}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        return ["these modules include each other: " + " -> ".join(map(str, reversed(error.args[1])))]
    return []


def repeated_types(sources: dict[Path, str]) -> list[str]:
    places = defaultdict(list)
    for path, text in sources.items():
        for name in re.findall(r"^(?:}|typedef .*}) (\w+);", text, re.MULTILINE):
            places[name].append(str(path))
    return [
        f"the type {name} is defined in {' and '.join(paths)}"
        for name, paths in places.items()
        if len(paths) > 1
    ]


def main(root: Path) -> int:
    harness = root / "harness"
    sources = {path.relative_to(harness): path.read_text() for path in sorted(harness.rglob("*.[ch]"))}
    order = folder_order((root / "docs/layout.md").read_text())
    faults = (
        upward_includes(sources, order)
        + private_includes(sources)
        + cycles(sources)
        + repeated_types(sources)
    )
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]))
