"""Scores the cuts that `clausa import` makes: on careless typing, and in a project's own style.

Usage: python3 scripts/cut_quality.py CLAUSA SCORED.jsonl [MENDED.jsonl]

Both are corpora with clauses. A project is given the first reviews of MENDED as finished rounds.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

# A review is its clauses, each with the white space after it.
Clauses = list[str]
Style = Callable[[Clauses], Clauses]


def each(pattern: str, replacement: str) -> Style:
    return lambda clauses: [re.sub(pattern, replacement, clause) for clause in clauses]


def lower_case(clauses: Clauses) -> Clauses:
    return [clause.lower() for clause in clauses]


def sentences(clauses: Clauses) -> Clauses:
    return "".join(c + "\0" * bool(re.search(r"[.!?]\W*$", c)) for c in clauses).split("\0")


def finer(clauses: Clauses) -> Clauses:
    return [part for c in clauses for part in re.split(r"(?<=, )|(?<=\w )(?=and )", c)]


no_marks = each(r"\W+", " ")
TYPING: dict[str, Style] = {
    "as written": list,
    "no space after a stop or comma": each(r"([.!?,]) +", r"\1"),
    "lower case": lower_case,
    "no full stops": each(r"[.!?]+\s*$", " "),
    "no punctuation": no_marks,
    "no punctuation, lower case": lambda clauses: lower_case(no_marks(clauses)),
}
STYLES: dict[str, Style] = {"the guide": list, "whole sentences": sentences, "finer": finer}


def read(path: str) -> list[Clauses]:
    reviews = []
    for line in Path(path).read_text(encoding="utf-8").rstrip("\n").split("\n"):
        review = json.loads(line)
        starts = [clause["start"] for clause in review["clauses"]]
        ends = [*starts[1:], None]
        reviews.append([review["text"][a:b] for a, b in zip(starts, ends, strict=True)])
    return reviews


def spans(clauses: Clauses) -> list[dict[str, int]]:
    found, at = [], 0
    for clause in clauses:
        if clause.strip():
            start = at + len(clause) - len(clause.lstrip())
            found.append({"start": start, "end": at + len(clause.rstrip())})
        at += len(clause)
    return found


def mended(clauses: Clauses) -> dict[str, Any]:
    own = spans(clauses)
    return {
        "text": "".join(clauses),
        "clauses": spans(["".join(clauses)]),
        "annotations": [{"clauses": own, "labels": ["other"] * len(own)}],
    }


def score(clausa: str, scored: list[Clauses], finished: list[Clauses]) -> str:
    raw = [{"id": f"raw{at}", "text": "".join(clauses)} for at, clauses in enumerate(scored)]
    with tempfile.TemporaryDirectory() as folder:
        project, file, out = (Path(folder, name) for name in ("p.clausa", "in.jsonl", "out.jsonl"))
        subprocess.run([clausa, "init", project], check=True, capture_output=True)
        for rows in filter(None, [[mended(clauses) for clauses in finished], raw]):
            file.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
            subprocess.run([clausa, "import", project, file], check=True, capture_output=True)
        subprocess.run([clausa, "export", project, out], check=True, capture_output=True)
        with out.open(encoding="utf-8") as lines:
            made = {review["id"]: review["clauses"] for review in map(json.loads, lines)}
    shared = total = whole = 0
    for review, clauses in zip(raw, scored, strict=True):
        found, wanted = ({c["start"] for c in s[1:]} for s in (made[review["id"]], spans(clauses)))
        shared += len(found & wanted)
        total += len(found) + len(wanted)
        whole += found == wanted
    return f"F1 {2 * shared / total:.3f}, {whole / len(scored):.0%} of reviews need no mending"


def main(clausa: str, scored_path: str, mended_path: str | None = None) -> None:
    scored = read(scored_path)
    if mended_path is None:
        for name, style in TYPING.items():
            print(f"{name}: {score(clausa, [*map(style, scored)], [])}")
        return
    for name, style in STYLES.items():
        for count in (0, 1, 5, 20, 100):
            finished = [*map(style, read(mended_path)[:count])]
            print(f"{name}, {count} mended: {score(clausa, [*map(style, scored)], finished)}")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
