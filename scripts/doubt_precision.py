"""Flips 5% of a corpus's labels, and measures how well `clausa doubts` finds them.

Usage: python3 scripts/doubt_precision.py CLAUSA CORPUS.jsonl
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

FLIPPED_SHARE = 0.05


def main(clausa: str, corpus: Path) -> None:
    reviews = [json.loads(line) for line in corpus.read_text(encoding="utf-8").splitlines()]
    gold: dict[str, list[str]] = {}
    for review in reviews:
        review["annotations"] = [{**review["annotations"][0], "kind": "gold"}]
        gold[review["id"]] = review["annotations"][0]["labels"]
    names = sorted({label for labels in gold.values() for label in labels})
    places = [(id_, clause) for id_, labels in gold.items() for clause in range(len(labels))]
    chance = random.Random(0)
    flipped = chance.sample(places, round(len(places) * FLIPPED_SHARE))
    for id_, clause in flipped:
        gold[id_][clause] = chance.choice([name for name in names if name != gold[id_][clause]])

    with tempfile.TemporaryDirectory() as folder:
        project, noisy = Path(folder, "p.clausa"), Path(folder, "noisy.jsonl")
        noisy.write_text("".join(json.dumps(review) + "\n" for review in reviews), encoding="utf-8")
        subprocess.check_output([clausa, "init", project])
        subprocess.check_output([clausa, "import", project, noisy])
        doubts = json.loads(subprocess.check_output([clausa, "doubts", project, "--json"]))

    hits = [(doubt["id"], doubt["clause"]) in flipped for doubt in doubts]
    print(f"{len(flipped)} of {len(places)} labels flipped")
    for length in (25, len(flipped), len(hits)):
        found = sum(hits[:length])
        print(f"first {length}: precision {found / length:.2f}, recall {found / len(flipped):.2f}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
