"""Prints the label macro-F1 of an RBF SVM on an encoder's frozen states.

Usage: python3 scripts/bench/frozen_svm.py NEURAL_EMBED TRAIN.jsonl TEST.jsonl ENCODER

NEURAL_EMBED is the example of that name, built. It needs scikit-learn.
"""

import json
import subprocess
import sys
from pathlib import Path

from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def clauses(embed: str, corpus: str, encoder: str) -> tuple[list[list[float]], list[str]]:
    lines = subprocess.check_output([embed, corpus, encoder], text=True).splitlines()
    reviews = [json.loads(line) for line in Path(corpus).read_text(encoding="utf-8").splitlines()]
    labels = [label for review in reviews for label in review["annotations"][0]["labels"]]
    return [state for line in lines for state in json.loads(line)], labels


def main(embed: str, train: str, test: str, encoder: str) -> None:
    svm = make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
    search = GridSearchCV(svm, {"svc__C": [1, 4, 16]}, scoring="f1_macro", cv=3)
    search.fit(*clauses(embed, train, encoder))
    states, labels = clauses(embed, test, encoder)
    print(f"{f1_score(labels, search.predict(states), average='macro'):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
