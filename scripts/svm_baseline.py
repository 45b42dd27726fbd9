"""An RBF SVM on the features and folds of `clausa study`, as a rival for `clausa study table`.

Usage: clausa study features CORPUS | python3 scripts/svm_baseline.py > svm.json

It needs scikit-learn, and memory for two matrices of clauses by clauses. As in the LSPI paper, its
settings are chosen by five-fold cross-validation on a random quarter of the documents.
"""

import itertools
import json
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.metrics import f1_score
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

Matrix = NDArray[np.float64]
Numbers = NDArray[np.int64]

# The numeric features' weight beside the terms, gamma times the mean squared distance, and C.
DENSE_WEIGHTS, SHARPNESSES, COSTS = [0.1, 1.0], [0.25, 1.0], [1.0, 4.0, 16.0]
UNLABELLED = -1


def kernel(terms: Any, dense: Matrix, weight: float, sharpness: float) -> Matrix:
    distances: Matrix = euclidean_distances(terms, squared=True)
    distances += weight * euclidean_distances(dense, squared=True)
    distances *= -sharpness / max(distances.mean(), 1e-9)
    return np.exp(distances, out=distances)


def cross_predict(similarity: Matrix, labels: Numbers, folds: Numbers, cost: float) -> Numbers:
    predicted = np.zeros_like(labels)
    for fold in np.unique(folds):
        seen, unseen = (folds != fold) & (labels != UNLABELLED), folds == fold
        if len(np.unique(labels[seen])) > 1:
            svm = SVC(C=cost, kernel="precomputed", class_weight="balanced")
            svm.fit(similarity[np.ix_(seen, seen)], labels[seen])
            predicted[unseen] = svm.predict(similarity[np.ix_(unseen, seen)])
    return predicted


def main() -> None:
    header, *documents = map(json.loads, sys.stdin)
    clauses = [clause for document in documents for clause in document["clauses"]]
    sizes = [len(document["clauses"]) for document in documents]
    labels = np.array([UNLABELLED if c["label"] is None else c["label"] for c in clauses])
    dense = np.array([clause["dense"] for clause in clauses])
    cells = [(row, *term) for row, clause in enumerate(clauses) for term in clause["terms"]]
    rows, buckets, values = zip(*cells, strict=True)
    terms = csr_matrix((values, (rows, buckets)), shape=(len(clauses), 1 << 16))

    places = np.repeat(np.random.default_rng(0).permutation(len(documents)), sizes)
    quarter = (places < max(len(documents) // 4, 5)) & (labels != UNLABELLED)

    def tuning_score(settings: tuple[float, float, float]) -> float:
        similarity = kernel(terms[quarter], dense[quarter], *settings[:2])
        predicted = cross_predict(similarity, labels[quarter], places[quarter] % 5, settings[2])
        return float(f1_score(labels[quarter], predicted, average="macro"))

    grid = itertools.product(DENSE_WEIGHTS, SHARPNESSES, COSTS)
    weight, sharpness, cost = max(grid, key=tuning_score)
    print(f"dense weight {weight}, sharpness {sharpness}, C {cost}", file=sys.stderr)

    similarity, predictions = kernel(terms, dense, weight, sharpness), []
    for repeat, folds in enumerate(zip(*(d["folds"] for d in documents), strict=True), 1):
        print(f"repeat {repeat}", file=sys.stderr)
        predicted = cross_predict(similarity, labels, np.repeat(folds, sizes), cost)
        predictions.append([part.tolist() for part in np.split(predicted, np.cumsum(sizes)[:-1])])
    json.dump(
        {"name": "RBF SVM", "digest": header["digest"], "predictions": predictions}, sys.stdout
    )


if __name__ == "__main__":
    main()
