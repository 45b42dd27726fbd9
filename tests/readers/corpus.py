"""Invented reviews with emoji, combining marks, CJK and CRLF, and the spans and links in them."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    label: str


class Link(NamedTuple):
    source: Span
    target: Span
    type: str


@dataclass(frozen=True)
class Review:
    id: str
    text: str
    clauses: list[str]
    split: str
    # By annotator: a label for each clause, and links as source, target and type.
    work: dict[str, tuple[list[str | None], list[tuple[int, int, str]]]] = field(
        default_factory=dict
    )

    def offsets(self) -> list[tuple[int, int]]:
        return [(self.text.index(c), self.text.index(c) + len(c)) for c in self.clauses]

    def argument(self, annotator: str) -> tuple[set[Span], set[Link]]:
        labels, links = self.work[annotator]
        spans = {
            clause: Span(start, end, label)
            for clause, ((start, end), label) in enumerate(zip(self.offsets(), labels, strict=True))
            if label
        }
        return set(spans.values()), {Link(spans[s], spans[t], kind) for s, t, kind in links}

    def line(self) -> dict[str, object]:
        return {
            "id": self.id,
            "text": self.text,
            "meta": {"split": self.split, "hotel": "=Alder & <Birch>"},
            "clauses": [{"start": start, "end": end} for start, end in self.offsets()],
            "annotations": [
                {
                    "annotator": annotator,
                    "labels": labels,
                    "links": [{"source": s, "target": t, "type": kind} for s, t, kind in links],
                }
                for annotator, (labels, links) in self.work.items()
            ],
        }


FIRST = [
    "👩\u200d👩\u200d👧🙂 A fine stay!",
    "The cafe\u0301 was good,",
    "房间很干净，",
    "though the\r\nlift\twas slow 🐌.",
]
SECOND = ["=1+1 stars <b>&amp;</b>", '"Quiet" it\u2028was not.', "We came by train."]

REVIEWS = [
    Review(
        "r1",
        f"{FIRST[0]}\r\n\r\n{FIRST[1]} {FIRST[2]}{FIRST[3]}\r\n",
        FIRST,
        "train",
        {
            "ana": (
                ["major_claim", "claim", "premise", "premise"],
                [(1, 0, "support"), (2, 1, "support"), (3, 1, "attack")],
            ),
            "bo": (["claim", None, "premise", "other"], [(2, 0, "support")]),
        },
    ),
    Review(
        "r2",
        " ".join(SECOND),
        SECOND,
        "test",
        {"ana": (["claim", "premise", "background"], [(1, 0, "support")])},
    ),
    Review("r3", "Nobody has read this 🙈", ["Nobody has read this 🙈"], "dev"),
]

TEXTS = {review.id: review.text for review in REVIEWS}
IDS = {review.text: review.id for review in REVIEWS}

Arguments = dict[tuple[str, str], tuple[set[Span], set[Link]]]

# By review and annotator.
EXPECTED: Arguments = {
    (review.id, annotator): review.argument(annotator)
    for review in REVIEWS
    for annotator in review.work
}
