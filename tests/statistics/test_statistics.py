"""Checks Clausa's coefficients and Dawid-Skene against other libraries, on seeded random data."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import krippendorff
import numpy as np
import pandas as pd
import pytest
from numpy.typing import NDArray
from scipy.stats import bootstrap
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import fleiss_kappa

# The references divide zero by zero, and say so, where a coefficient is undefined.
pytestmark = pytest.mark.filterwarnings("ignore")

LABELS = ["l0", "l1", "l2", "l3"]
MISSING = -1

# A review is an array of labels' numbers, [clause, annotator].
Table = NDArray[np.int64]


def simulate(seed: int, reviews: int, annotators: int, missing: float = 0.0) -> list[Table]:
    """With `missing`, an annotator leaves out whole reviews, and single clauses too."""
    random = np.random.default_rng(seed)
    shares = random.dirichlet([2.0] * len(LABELS))
    skills = random.uniform(0.4, 0.9, annotators)
    tables = []
    for _ in range(reviews):
        shape = (int(random.integers(1, 14)), annotators)
        truth = random.choice(len(LABELS), (shape[0], 1), p=shares)
        is_known = random.random(shape) < skills * random.uniform(0.5, 1.2)
        table = np.where(is_known, truth, random.integers(len(LABELS), size=shape))
        table[:, random.random(annotators) < missing] = MISSING
        table[random.random(shape) < missing / 2] = MISSING
        tables.append(table)
    return tables


def clausa(reviews: list[Table], folder: Path) -> Any:
    def record(table: Table) -> dict[str, Any]:
        rounds = [
            {
                "annotator": f"a{annotator}",
                "status": "finished",
                "labels": [None if label == MISSING else LABELS[label] for label in labels],
            }
            for annotator, labels in enumerate(table.T)
            if (labels != MISSING).any()
        ]
        clauses = [{"start": 2 * index, "end": 2 * index + 1} for index in range(len(table))]
        return {"text": "x " * len(table), "clauses": clauses, "annotations": rounds}

    return measure([record(table) for table in reviews], folder)


def measure(records: list[dict[str, Any]], folder: Path) -> Any:
    corpus, scheme = folder / "corpus.jsonl", folder / "scheme.json"
    corpus.write_text("\n".join(map(json.dumps, records)))
    scheme.write_text(json.dumps({"name": "free", "labels": [{"id": name} for name in LABELS]}))
    program = Path(os.environ["CLAUSA_EXAMPLES"]) / "agreement-json"
    return json.loads(subprocess.check_output([program, corpus, scheme]))


def count(clauses: Table) -> Table:
    """[clause, label]: how many annotators gave it."""
    return np.stack([(clauses == label).sum(axis=1) for label in range(len(LABELS))], axis=1)


def assert_equal(figure: dict[str, Any], expected: float) -> None:
    if np.isnan(expected):
        assert figure["value"] is None and figure["undefined"]
    else:
        assert figure["value"] == pytest.approx(expected, abs=1e-9, rel=0)


def assert_fleiss(found: dict[str, Any], counts: Table) -> None:
    assert_equal(found["fleiss_kappa"], fleiss_kappa(counts))
    for label, given in zip(found["labels"], counts.T, strict=True):
        against_rest = np.stack([given, counts.sum(axis=1) - given], axis=1)
        assert_equal(label["kappa"], fleiss_kappa(against_rest))


COMPLETE = {
    **{f"seed {seed}": simulate(seed, 30, 2 + seed) for seed in range(6)},
    "perfect": [np.array([[0, 0, 0], [1, 1, 1]])],
    "opposed": [np.array([[0, 1], [1, 0]])],
    "one clause": [np.array([[0, 0, 1]])],
    "one label": [np.array([[2, 2, 2], [2, 2, 2]])],
    "one annotator never varies": [np.array([[0, 0], [0, 1], [0, 2]])],
    "one stray rating": [np.array([[0, 0]] * 500 + [[0, 1]])],
}
INCOMPLETE = {
    **{f"missing, seed {seed}": simulate(seed, 40, 2 + seed, 0.1 * seed) for seed in range(1, 7)},
    "a pair never meets": [np.array([[0, 1, -1], [1, 1, -1]]), np.array([[-1, 2, 2]])],
    "a label only in single ratings": [np.array([[0, 0], [1, 0], [3, -1]])],
}
EVERY = COMPLETE | INCOMPLETE


@pytest.mark.parametrize("case", COMPLETE)
def test_fleiss_kappa_equals_statsmodels(case: str, tmp_path: Path) -> None:
    found = clausa(COMPLETE[case], tmp_path)["agreement"]
    assert_fleiss(found, count(np.vstack(COMPLETE[case])))


def test_fleiss_kappa_with_changing_raters_and_single_ratings(tmp_path: Path) -> None:
    random = np.random.default_rng(0)
    reviews = simulate(0, 60, 5)
    for number, table in enumerate(reviews):
        table[:, random.permutation(5)[: 2 if number % 4 else 4]] = MISSING
    counts = count(np.vstack(reviews))
    assert_fleiss(clausa(reviews, tmp_path)["agreement"], counts[counts.sum(axis=1) == 3])


def assert_unequal_fleiss(found: dict[str, Any], clauses: Table) -> None:
    counts = count(clauses)
    counts = counts[counts.sum(axis=1) > 1]
    raters = counts.sum(axis=1)
    observed = np.mean((counts * (counts - 1)).sum(axis=1) / (raters * (raters - 1)))
    chance = np.sum(np.mean(counts / raters[:, None], axis=0) ** 2)
    assert_equal(found["observed"], observed)
    assert_equal(found["fleiss_kappa"], (observed - chance) / (1 - chance))


@pytest.mark.parametrize("case", INCOMPLETE)
def test_fleiss_kappa_with_unequal_raters_is_as_documented(case: str, tmp_path: Path) -> None:
    found = clausa(INCOMPLETE[case], tmp_path)["agreement"]
    assert_unequal_fleiss(found, np.vstack(INCOMPLETE[case]))


def assert_alpha(found: dict[str, Any], clauses: Table) -> None:
    expected = krippendorff.alpha(
        reliability_data=np.where(clauses == MISSING, np.nan, clauses).T,
        value_domain=range(len(LABELS)),
        level_of_measurement="nominal",
    )
    assert_equal(found["krippendorff_alpha"], expected)


@pytest.mark.parametrize("case", EVERY)
def test_alpha_equals_krippendorff(case: str, tmp_path: Path) -> None:
    assert_alpha(clausa(EVERY[case], tmp_path)["agreement"], np.vstack(EVERY[case]))


def assert_pairs(found: dict[str, Any], clauses: Table) -> None:
    pooled = np.zeros((len(LABELS), len(LABELS)), dtype=np.int64)
    pairs = {tuple(pair["annotators"]): pair for pair in found["pairs"]}
    for first, second in itertools.combinations(range(clauses.shape[1]), 2):
        both = clauses[:, [first, second]]
        both = both[(both != MISSING).all(axis=1)]
        if len(both):
            pair = pairs.pop((f"a{first}", f"a{second}"))
            assert_equal(pair["cohen_kappa"], cohen_kappa_score(*both.T))
            assert pair["confusion"] == confusion_matrix(*both.T, labels=range(4)).tolist()
            assert pair["clauses"] == len(both)
            pooled += pair["confusion"]
    assert not pairs
    assert found["confusion"] == (pooled + pooled.T).tolist()


@pytest.mark.parametrize("case", EVERY)
def test_pairs_equal_scikit_learn(case: str, tmp_path: Path) -> None:
    assert_pairs(clausa(EVERY[case], tmp_path)["agreement"], np.vstack(EVERY[case]))


def marked_apart(seed: int) -> tuple[list[dict[str, Any]], Table]:
    """Reviews in which each annotator lists only the spans that they marked, some with other ends.

    A review's own clauses are a few of those spans. The table has a row for every span.
    """
    random = np.random.default_rng(seed)
    tables = simulate(seed, 40, 3 + seed % 3, missing=0.3)

    def span(row: int, is_exact: bool = False) -> dict[str, int]:
        start, end = (0, 9) if is_exact else random.integers([0, 7], [3, 10]).tolist()
        return {"start": 10 * row + start, "end": 10 * row + end}

    def record(table: Table) -> dict[str, Any]:
        rounds = [
            {
                "annotator": f"a{annotator}",
                "clauses": [span(row) for row in np.flatnonzero(labels != MISSING).tolist()],
                "labels": [LABELS[label] for label in labels[labels != MISSING]],
            }
            for annotator, labels in enumerate(table.T)
            if (labels != MISSING).any()
        ]
        own = [span(row, is_exact=True) for row in range(len(table)) if random.random() < 0.3]
        return {"text": "some text " * len(table), "clauses": own, "annotations": rounds}

    return [record(table) for table in tables], np.vstack(tables)


@pytest.mark.parametrize("seed", range(6))
def test_every_marked_span_counts_and_an_unmarked_one_is_missing(seed: int, tmp_path: Path) -> None:
    records, spans = marked_apart(seed)
    found = measure(records, tmp_path)["agreement"]
    raters = (spans != MISSING).sum(axis=1)
    assert (found["clauses"], found["single_clauses"]) == ((raters > 1).sum(), (raters == 1).sum())
    assert_alpha(found, spans)
    assert_unequal_fleiss(found, spans)
    assert_pairs(found, spans)


def test_the_interval_is_scipys_bootstrap_over_reviews(tmp_path: Path) -> None:
    reviews = simulate(0, 80, 3)
    counts = [count(table) for table in reviews]
    low, high = bootstrap(
        (np.arange(len(reviews)),),
        lambda drawn: fleiss_kappa(np.vstack([counts[review] for review in drawn])),
        n_resamples=4000,
        method="percentile",
        rng=0,
    ).confidence_interval
    found = clausa(reviews, tmp_path)["agreement"]["fleiss_kappa"]["interval"]
    # The two draw different resamples. This is about three standard errors of that noise.
    assert found == pytest.approx([low, high], abs=0.07 * (high - low))


def crowd_kit(answers: pd.DataFrame, known: dict[int, int] | None = None) -> Any:
    # crowd-kit imports NLTK for its text methods. Dawid-Skene does not use it.
    for name in ["nltk", "nltk.translate", "nltk.translate.gleu_score"]:
        sys.modules.setdefault(name, MagicMock())
    from crowdkit.aggregation import DawidSkene

    model = DawidSkene(n_iter=150, tol=-np.inf)
    return model.fit_predict_proba(answers, pd.Series(known) if known else None)


def shared_answers(reviews: list[Table]) -> pd.DataFrame:
    clauses = np.vstack(reviews)
    is_given = clauses != MISSING
    task, worker = np.nonzero(is_given & (is_given.sum(axis=1, keepdims=True) > 1))
    return pd.DataFrame({"task": task, "worker": worker, "label": clauses[task, worker]})


def voted(reviews: list[Table], folder: Path) -> list[Any]:
    """Each clause's label and confidence, or `None` where nobody gave it one."""
    golds = zip(reviews, clausa(reviews, folder)["dawid_skene"], strict=True)
    return [
        gold and gold["provenance"][clause] and gold["provenance"][clause]["shown"]
        for table, gold in golds
        for clause in range(len(table))
    ]


def test_dawid_skene_equals_crowd_kit_given_the_same_imagined_clauses(tmp_path: Path) -> None:
    """Clausa imagines, for each annotator and label, 2 right answers and 1/3 of each wrong one.

    crowd-kit gets those as tasks of known truth, with everything tripled to make whole numbers.
    """
    reviews = simulate(1, 60, 5, missing=0.15)
    real = shared_answers(reviews)
    size = sum(map(len, reviews))
    imagined = [
        (worker, truth, given)
        for worker, truth, given in itertools.product(range(5), range(4), range(4))
        for _ in range(6 if given == truth else 1)
    ]
    extra = pd.DataFrame(imagined, columns=["worker", "truth", "label"])
    extra["task"] = extra.index + 3 * size
    copies = [real.assign(task=real["task"] + copy * size) for copy in range(3)]
    answers = pd.concat([*copies, extra.drop(columns="truth")], ignore_index=True)
    expected = crowd_kit(answers, dict(zip(extra["task"], extra["truth"], strict=True)))
    found = voted(reviews, tmp_path)
    for task, given in real.groupby("task")["label"]:
        label = LABELS.index(found[task]["value"])
        assert found[task]["confidence"] == pytest.approx(expected.loc[task, label], abs=1e-6)
        assert label == expected.loc[task, given.unique()].idxmax()


def test_dawid_skene_picks_plain_crowd_kits_labels(tmp_path: Path) -> None:
    """The imagined clauses tip close calls in a small corpus, and wash out in a large one."""
    reviews = simulate(2, 2000, 5, missing=0.1)
    expected = crowd_kit(shared_answers(reviews)).idxmax(axis=1)
    found = voted(reviews, tmp_path)
    assert np.mean([found[task]["value"] == LABELS[best] for task, best in expected.items()]) > 0.98
