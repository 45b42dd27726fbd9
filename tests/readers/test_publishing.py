"""A lead's whole path from a CSV file to a second release, and what other tools make of it."""

import csv
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import datasets
import pytest
from huggingface_hub import DatasetCard

from conftest import clausa

INVENTED = Path(__file__).parents[2] / "assets/starter/invented-reviews.jsonl"
HOTELS = ["Alder", "Birch", "Cedar", "Dune"]
CARD = {
    "title": 'Arguments: 100% "hotel" <reviews> #1',
    "authors": ["Lena Müller", "de Vries, Ben", "{The Hotel Lab}"],
    "licence": "CC BY 4.0",
    "source": "Invented reviews, labelled by a program.",
    "description": "A corpus for a test.\n\n---\n\nIts second paragraph.",
}


def write_pool(path: Path, numbers: range) -> Path:
    lines = INVENTED.read_text(encoding="utf-8").splitlines()
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "hotel", "text"])
        for number in numbers:
            contact = " Write to jo@example.org." if number == 81 else ""
            text = json.loads(lines[number])["text"][:300] + contact
            rows.writerow([f"r{number}", HOTELS[number % 4], text])
    return path


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def annotate(project: Path, name: str, slip_every: int) -> None:
    """Has `name` label what is new in their packet by a rule, and hand it in."""
    packet, work = project.with_name(f"{name}.clausa"), project.with_name("work.jsonl")
    clausa("packet", project, packet, "--annotator", name)
    clausa("export", packet, work, "--overwrite", "--no-card")
    reviews = [review for review in read_lines(work) if not review["annotations"]]
    for number, review in enumerate(reviews):
        count = len(review["clauses"])
        labels = (["major_claim", "claim", "premise"] + ["background", "other"] * count)[:count]
        if number % slip_every == 0 and count > 3:
            labels[3] = "other"
        links = [{"source": n, "target": n - 1, "type": "support"} for n in (1, 2) if n < count]
        stage = "pilot" if int(review["id"][1:]) < 80 else "main & more"
        review["annotations"] = [
            {"annotator": name, "labels": labels, "links": links, "conditions": {"stage": stage}}
        ]
    work.write_text("".join(json.dumps(review) + "\n" for review in reviews), encoding="utf-8")
    clausa("import", packet, work)
    clausa("merge", project, packet)


def work(project: Path, stage: str, *choice: str) -> None:
    clausa(
        "assign", project, "--annotators=ana,bo,cy", "--per-review=3", f"--stage={stage}", *choice
    )
    for name, slip_every in [("ana", 99), ("bo", 5), ("cy", 2)]:
        annotate(project, name, slip_every)
    clausa("gold", project)


def export(project: Path, release: str, name: str) -> Path:
    out = project.with_name(name)
    clausa("export", project, out, "--release", release, "--format", "huggingface")
    return out


def contents(folder: Path) -> dict[Path, bytes]:
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


@pytest.fixture(scope="module")
def published(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with the project, releases 1 and 2, and release 1 as it was exported after 2."""
    folder = tmp_path_factory.mktemp("published")
    project = folder / "p.clausa"
    clausa("init", project)
    clausa("import", project, write_pool(folder / "first.csv", range(80)), "--id-column=id")
    work(project, "pilot", "--limit=24", "--stratify=hotel")
    (folder / "card.json").write_text(json.dumps(CARD), encoding="utf-8")
    clausa("release", project, "--set-card", folder / "card.json")
    clausa("release", project, "1.0", "--split=60,10,30")
    export(project, "1.0", "first")

    clausa("import", project, write_pool(folder / "second.csv", range(80, 96)), "--id-column=id")
    work(project, "main & more", "--ids", ",".join(f"r{number}" for number in range(80, 96)))
    scheme = json.loads(clausa("scheme", project))
    scheme["labels"][3]["name"] = "[Con_text] 50% 背景 ~{x}"
    (folder / "scheme.json").write_text(json.dumps(scheme), encoding="utf-8")
    clausa("scheme", project, "--set", folder / "scheme.json")
    clausa("rename", project, "ana", "Anna")
    clausa("release", project, "2.0")
    export(project, "2.0", "second")
    export(project, "1.0", "again")
    return folder


def test_a_corpus_is_released_grows_and_stays_citable(published: Path, tmp_path: Path) -> None:
    assert contents(published / "again") == contents(published / "first")
    first, second = (
        {
            row["id"]: (split, json.loads(row["meta"])["hotel"])
            for split, rows in datasets.load_dataset(
                str(published / name), cache_dir=str(tmp_path / name)
            ).items()
            for row in rows
        }
        for name in ["first", "second"]
    )
    assert Counter(hotel for _, hotel in first.values()) == dict.fromkeys(HOTELS, 6)
    assert first.items() < second.items()
    assert second.keys() - first.keys() == {f"r{n}" for n in range(80, 96) if n != 81}
    assert (published / "second/CHANGES.md").read_text(encoding="utf-8").count("| added |") == 15
    clauses = datasets.load_dataset(
        str(published / "second"), "clauses", split="train", cache_dir=str(tmp_path / "clauses")
    )
    assert {row["reached"] for row in clauses if row["kind"] == "gold"} == {"unanimous", "majority"}


@pytest.mark.parametrize(("name", "version"), [("first", "1.0"), ("second", "2.0")])
def test_the_card_and_the_citation_are_valid(published: Path, name: str, version: str) -> None:
    card = DatasetCard.load(published / name / "README.md")
    assert (card.data.pretty_name, card.data.license) == (CARD["title"], "cc-by-4.0")
    assert str(CARD["description"]) in card.text
    assert "A random sample of 24 from the 80 unassigned reviews" in card.text

    command: list[str | Path] = [
        Path(sys.executable).with_name("cffconvert"),
        "-i",
        published / name / "CITATION.cff",
    ]
    assert "are valid" in subprocess.check_output([*command, "--validate"], text=True)
    entry = json.loads(subprocess.check_output([*command, "--format", "zenodo"]))
    assert (entry["title"], entry["version"]) == (CARD["title"], version)
    assert [author["name"] for author in entry["creators"]][:2] == ["Müller, Lena", "de Vries, Ben"]


def test_the_tables_compile(published: Path, tmp_path: Path) -> None:
    out = tmp_path / "tables"
    clausa("report", published / "p.clausa", out, "--tables", "--no-encoder")
    names = {"splits", "labels", "links", "agreement", "stages", "baselines"}
    assert {file.stem for file in out.glob("*.csv")} == names
    with (out / "splits.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file))[-1]["Reviews"] == "39"
    charts = [ElementTree.parse(file).getroot() for file in out.glob("*.svg")]
    assert [chart.tag for chart in charts] == ["{http://www.w3.org/2000/svg}svg"] * 5

    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "tables.tex"]
    done = subprocess.run(command, cwd=out, capture_output=True, check=False)
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout.decode()
    assert (out / "tables.pdf").stat().st_size > 0
