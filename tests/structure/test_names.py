"""No two names differ only in case, which Windows and macOS ignore."""

import os
import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GENERATED = {".git", "__pycache__", "dist", "node_modules", "target"}
# The endings that an import may leave out, as in Vite's `resolve.extensions`.
IMPLIED_ENDING = re.compile(r"\.(m?[jt]s|[jt]sx|json)$")


def clashes(names: list[str]) -> list[list[str]]:
    """Among one folder's entries, each under its own name and the name that imports it."""
    spellings = defaultdict(set)
    for name in names:
        for spelling in (name, IMPLIED_ENDING.sub("", name)):
            spellings[spelling.casefold()].add(spelling)
    return [sorted(alike) for alike in spellings.values() if len(alike) > 1]


def test_no_names_differ_only_in_case() -> None:
    found = {}
    for folder, folders, files in os.walk(ROOT):
        folders[:] = [name for name in folders if name not in GENERATED]
        if alike := clashes(folders + files):
            found[folder] = alike
    assert found == {}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["README.md", "readme.md"], [["README.md", "readme.md"]]),
        (["Palette.svelte", "palette.svelte.ts"], [["Palette.svelte", "palette.svelte"]]),
        (["Keys", "keys.ts"], [["Keys", "keys"]]),
        (["Palette.svelte", "palette.ts", "palette"], []),
    ],
)
def test_a_clash_is_found(names: list[str], expected: list[list[str]]) -> None:
    assert clashes(names) == expected
