"""Times commands on a corpus and on one ten times its size, and LSPI beside an RBF SVM.

Usage: python3 scripts/bench/scale.py CLAUSA [--essays FILE]

CLAUSA is the built command. `--essays` takes a corpus in the essay scheme, and needs scikit-learn.
No encoder runs, since its time is the same for every review and would hide the rest.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median_low
from typing import Any

INVENTED = Path(__file__).parents[2] / "assets/starter/invented-reviews.jsonl"
SIZES = [2_000, 20_000]
# Of the commands that are quick enough for chance to matter.
REPEATS = 5


def run(*command: Any) -> tuple[float, float]:
    """Its seconds, and its peak memory in megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def write_corpus(path: Path, size: int) -> None:
    """Two annotators a review, who differ on one label."""
    invented = INVENTED.read_text().splitlines()
    with path.open("w") as out:
        for number in range(size):
            review = json.loads(invented[number % len(invented)])
            first = review["annotations"][0]
            second = first | {
                "annotator": "b",
                "labels": [*first["labels"][:-1], "other"],
                "links": [],
            }
            changes = {"id": str(number), "text": f"{review['text']} ({number})"}
            print(json.dumps(review | changes | {"annotations": [first, second]}), file=out)


def into_a_packet(clausa: str, corpus: Path) -> tuple[float, float]:
    """Times the import of one annotator's labels for every review of their share."""
    reviews = [json.loads(line) for line in corpus.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as name:
        lead, packet, file = (Path(name, part) for part in ["p.clausa", "b.clausa", "in.jsonl"])

        def write(first: int) -> None:
            lines = (json.dumps(r | {"annotations": r["annotations"][first:]}) for r in reviews)
            file.write_text("\n".join(lines))

        write(2)
        run(clausa, "init", lead)
        run(clausa, "import", lead, file)
        run(clausa, "assign", lead, "--annotators", "b", "--per-review", "1")
        run(clausa, "packet", lead, packet, "--annotator", "b")
        write(1)
        return run(clausa, "import", packet, file)


def commands(clausa: str, folder: Path) -> None:
    rows: dict[str, list[tuple[float, float]]] = {}
    for size in SIZES:
        corpus = folder / f"{size}.jsonl"
        write_corpus(corpus, size)
        runs: dict[str, list[tuple[float, float]]] = {}
        for turn in range(REPEATS):
            project = folder / f"{size}-{turn}.clausa"
            run(clausa, "init", project)
            for name, *rest in [
                ("import", project, corpus),
                ("export", project, folder / f"{size}-{turn}-out.jsonl"),
                ("agreement", project, "--json"),
            ]:
                runs.setdefault(str(name), []).append(run(clausa, name, *rest))
            runs.setdefault("import, into a packet", []).append(into_a_packet(clausa, corpus))
        runs["predict"] = [run(clausa, "predict", corpus, "--no-encoder")]
        for command, each in runs.items():
            rows.setdefault(command, []).append(median_low(each))
    print("| command | 2,000 reviews | 20,000 | ratio | peak MB, each |\n" + "| --- " * 5 + "|")
    for name, ((few, less), (many, more)) in rows.items():
        print(
            f"| {name} | {few:.2f} s | {many:.2f} s | {many / few:.1f} | {less:.0f}, {more:.0f} |"
        )


def lspi(clausa: str, folder: Path, essays: Path) -> None:
    from scipy.sparse import csr_matrix, hstack
    from sklearn.svm import SVC

    print("\n| clauses | `train` | the SVM's fit |\n" + "| --- " * 3 + "|")
    lines = essays.read_text().splitlines(keepends=True)
    for part in [4, 2, 1]:
        corpus, project = folder / f"essays-{part}.jsonl", folder / f"essays-{part}.clausa"
        corpus.write_text("".join(lines[: len(lines) // part]))
        run(clausa, "init", project, "--scheme", "essay")
        run(clausa, "import", project, corpus)
        own, _ = run(clausa, "train", project, "--no-encoder")
        features = subprocess.check_output([clausa, "study", "features", corpus], text=True)
        clauses = [c for line in features.splitlines()[1:] for c in json.loads(line)["clauses"]]
        cells = [(row, *term) for row, clause in enumerate(clauses) for term in clause["terms"]]
        rows, buckets, values = zip(*cells, strict=True)
        dense = csr_matrix([clause["dense"] for clause in clauses])
        matrix = hstack([csr_matrix((values, (rows, buckets))), dense]).tocsr()
        start = time.perf_counter()
        SVC(C=4, class_weight="balanced").fit(matrix, [clause["label"] for clause in clauses])
        print(
            f"| {len(clauses):,} | {own:.1f} s | {time.perf_counter() - start:.1f} s |", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clausa")
    parser.add_argument("--essays", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CLAUSA_HOME"] = folder
        commands(options.clausa, Path(folder))
        if options.essays:
            lspi(options.clausa, Path(folder), options.essays)


if __name__ == "__main__":
    main()
