"""A project made by the real binary, and what its exports have to say."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from corpus import REVIEWS

# Nothing here needs the network, and `datasets` reads these when it is imported.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_DATASETS_OFFLINE"] = "1"


def clausa(*arguments: str | Path) -> str:
    done = subprocess.run(
        [os.environ["CLAUSA_BIN"], *arguments], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def project(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("project")
    lines = [json.dumps(review.line()) + "\n" for review in REVIEWS]
    (folder / "in.jsonl").write_text("".join(lines), encoding="utf-8")
    clausa("init", folder / "p.clausa")
    clausa("import", folder / "p.clausa", folder / "in.jsonl")
    return folder / "p.clausa"


@pytest.fixture
def export(project: Path, tmp_path: Path) -> Callable[[str, str], Path]:
    def run(format_name: str, name: str) -> Path:
        clausa("export", project, tmp_path / name, "--format", format_name)
        return tmp_path / name

    return run
