"""Independent readers find the same spans and links in the formats that only go out."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import arguebuf
import datasets
import openpyxl
from openpyxl.utils.escape import unescape
from seqeval.metrics.sequence_labeling import get_entities

from corpus import EXPECTED, REVIEWS, TEXTS, Arguments, Link, Span

Export = Callable[[str, str], Path]


def quote(review: str, span: Span) -> str:
    return TEXTS[review][span.start : span.end]


def test_arguebuf_reads_aif(export: Export) -> None:
    out = export("aif", "aif")
    kinds = {arguebuf.Support: "support", arguebuf.Attack: "attack"}
    for (review, annotator), (spans, links) in EXPECTED.items():
        graph = arguebuf.load.file(out / annotator / f"{review}.json")
        statements = {node.plain_text for node in graph.atom_nodes.values()}
        assert statements >= {quote(review, span) for span in spans}
        found = Counter[tuple[str, str, str]]()
        for node in graph.scheme_nodes.values():
            (source,), (target,) = graph.incoming_atom_nodes(node), graph.outgoing_atom_nodes(node)
            assert node.scheme
            found[source.plain_text, target.plain_text, kinds[type(node.scheme)]] += 1
        assert found == Counter((quote(review, s), quote(review, t), kind) for s, t, kind in links)


def test_seqeval_reads_conll(export: Export) -> None:
    found: Arguments = {}
    for block in export("conll", "out.conll").read_text(encoding="utf-8").strip().split("\n\n"):
        rows = [line.split() for line in block.splitlines()]
        assert [(len(row), int(row[0])) for row in rows] == [(5, n + 1) for n in range(len(rows))]
        review, annotator = rows[0][2:4]
        offsets, end = [], 0
        for row in rows:
            start = TEXTS[review].index(row[1], end)
            assert not TEXTS[review][end:start].strip()
            end = start + len(row[1])
            offsets.append((start, end))
        entities = [(tag.split(":"), a, b) for tag, a, b in get_entities([row[4] for row in rows])]
        spans = [
            Span(offsets[a][0], offsets[b][1], tag[0].replace("rC", "r_C").lower())
            for tag, a, b in entities
        ]
        links = {
            Link(spans[n], spans[n + int(tag[1])], tag[2].lower())
            for n, (tag, _, _) in enumerate(entities)
            if len(tag) > 1
        }
        found[review, annotator] = set(spans), links
    assert found == EXPECTED | {("r3", "_"): (set(), set())}


def test_datasets_loads_every_config_and_split(export: Export, tmp_path: Path) -> None:
    out, cache = str(export("huggingface", "dataset")), str(tmp_path / "cache")
    reviews = datasets.load_dataset(out, cache_dir=cache)
    assert {s: list(rows["id"]) for s, rows in reviews.items()} == {
        review.split: [review.id] for review in REVIEWS
    }
    found: Arguments = {}
    for row in datasets.concatenate_datasets(list(reviews.values())):
        assert row["text"] == TEXTS[row["id"]]
        for annotation in row["annotations"]:
            spans = [Span(**clause) for clause in annotation["clauses"]]
            links = {
                Link(spans[link["source"]], spans[link["target"]], link["type"])
                for link in annotation["links"]
            }
            found[row["id"], annotation["annotator"]] = {s for s in spans if s.label}, links
    assert found == EXPECTED

    clauses = datasets.load_dataset(out, "clauses", split="train+test", cache_dir=cache)
    assert {
        (row["review_id"], row["annotator"], row["text"], row["label"])
        for row in clauses
        if row["label"]
    } == {(*key, quote(key[0], s), s.label) for key, (spans, _) in EXPECTED.items() for s in spans}
    pairs = datasets.load_dataset(out, "links", split="train+test", cache_dir=cache)
    assert Counter((row["source"], row["target"], row["type"]) for row in pairs) == Counter(
        (quote(review, source), quote(review, target), kind)
        for (review, _), (_, links) in EXPECTED.items()
        for source, target, kind in links
    )


def arguments_of(rows: Iterable[Mapping[str, Any]]) -> Arguments:
    labelled = [row for row in rows if row["label"]]
    spans = {
        (r["review_id"], r["annotator"], int(r["clause"])): Span(
            int(r["start"]), int(r["end"]), r["label"]
        )
        for r in labelled
    }
    found: Arguments = {}
    for row in labelled:
        key = row["review_id"], row["annotator"]
        span = spans[*key, int(row["clause"])]
        assert row["text"] == quote(row["review_id"], span)
        own_spans, own_links = found.setdefault(key, (set(), set()))
        own_spans.add(span)
        if row["link_type"]:
            own_links.add(Link(span, spans[*key, int(row["link_target"])], row["link_type"]))
    return found


def test_python_reads_csv_with_no_formula_in_it(export: Export) -> None:
    with export("csv", "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())
    unguarded = ({name: cell.removeprefix("'") for name, cell in row.items()} for row in rows)
    assert arguments_of(unguarded) == EXPECTED


def test_openpyxl_reads_excel_with_no_formula_in_it(export: Export) -> None:
    sheet = openpyxl.load_workbook(export("xlsx", "out.xlsx"))["clauses"]
    assert not any(cell.data_type == "f" for row in sheet.rows for cell in row)
    header, *body = [
        [unescape(cell) if isinstance(cell, str) else cell for cell in row] for row in sheet.values
    ]
    assert arguments_of(dict(zip(map(str, header), row, strict=True)) for row in body) == EXPECTED
