"""Each annotation tool's own reader finds the spans and links that went in."""

import importlib.util
import json
import sys
from collections.abc import Callable
from pathlib import Path

import cassis
import django
from bioc import brat
from django.conf import settings
from django.core.management import call_command
from label_studio_sdk.label_interface import LabelInterface

from corpus import EXPECTED, IDS, TEXTS, Arguments, Link, Span

Export = Callable[[str, str], Path]


def test_bioc_reads_brat(export: Export) -> None:
    out = export("brat", "brat")
    found: Arguments = {}
    for path in out.glob("*/*.ann"):
        text = path.with_suffix(".txt").read_bytes().decode()
        assert text == TEXTS[path.stem]
        document = brat.loads(text, path.read_bytes().decode())
        spans = {}
        for entity in document.entities:
            pieces = sorted((piece.begin, piece.end) for piece in entity.locations)
            assert entity.text == " ".join(text[start:end] for start, end in pieces)
            spans[entity.id] = Span(pieces[0][0], pieces[-1][1], entity.type)
        links = {
            Link(spans[r.arguments["Arg1"]], spans[r.arguments["Arg2"]], r.type)
            for r in document.relations
        }
        found[path.stem, path.parent.name] = set(spans.values()), links
    assert found == EXPECTED
    assert (out / "r3.ann").read_bytes() == b""
    assert "major_claim" in (out / "annotation.conf").read_text().split("[relations]")[0]


def test_cassis_reads_cas_json(export: Export) -> None:
    found: Arguments = {}
    for path in export("cas-json", "cas").glob("*/*.json"):
        cas = cassis.load_cas_from_json(path.read_bytes().decode())
        assert cas.sofa_string == TEXTS[path.stem]
        spans = {s.xmiID: Span(s.begin, s.end, s.label) for s in cas.select("custom.Span")}
        relations = cas.select("custom.Relation")
        assert all((r.begin, r.end) == (r.Dependent.begin, r.Dependent.end) for r in relations)
        links = {
            Link(spans[r.Governor.xmiID], spans[r.Dependent.xmiID], r.label) for r in relations
        }
        found[path.stem, path.parent.name] = set(spans.values()), links
    assert found == EXPECTED


def test_label_studio_accepts_the_tasks_under_their_config(export: Export) -> None:
    out = export("label-studio", "tasks.json")
    interface = LabelInterface(out.with_suffix(".xml").read_text(encoding="utf-8"))
    interface.validate()
    found: Arguments = {}
    for task in json.loads(out.read_bytes()):
        text = task["data"][interface.get_object("text").value_name]
        for annotation in task["annotations"]:
            assert interface.validate_annotation(annotation)
            spans, links = {}, set()
            for result in annotation["result"]:
                if value := result.get("value"):
                    assert text[value["start"] : value["end"]] == value["text"]
                    spans[result["id"]] = Span(value["start"], value["end"], *value["labels"])
                else:
                    assert result["direction"] == "right"
                    ends = spans[result["from_id"]], spans[result["to_id"]]
                    links.add(Link(*ends, *result["labels"]))
            found[IDS[text], annotation["created_username"]] = set(spans.values()), links
            annotation["result"][0]["value"]["labels"] = ["not_in_the_config"]
            assert not interface.validate_annotation(annotation)
    assert found == EXPECTED


def start_doccano(folder: Path) -> None:
    """Sets up the parts of doccano's server that an import needs, on an empty database."""
    backend = importlib.util.find_spec("backend")
    assert backend and backend.submodule_search_locations
    sys.path.append(backend.submodule_search_locations[0])
    apps = ["roles", "projects", "label_types", "examples", "labels", "data_import"]
    settings.configure(
        INSTALLED_APPS=[
            "django.contrib.auth",
            "django.contrib.contenttypes",
            "django_drf_filepond",
            *apps,
        ],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        MIGRATION_MODULES=dict.fromkeys(apps),
        BASE_DIR=str(folder),
        DJANGO_DRF_FILEPOND_UPLOAD_TMP=str(folder / "uploads"),
        DJANGO_DRF_FILEPOND_FILE_STORE_PATH=str(folder / "store"),
        USE_TZ=True,
    )
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)


def test_doccano_imports_its_format(export: Export, tmp_path: Path) -> None:
    out = export("doccano", "out.jsonl")
    start_doccano(tmp_path)
    from data_import.datasets import load_dataset
    from data_import.pipeline.catalog import JSONL, RELATION_EXTRACTION
    from data_import.pipeline.readers import FileName
    from django.contrib.auth.models import User
    from projects.models import SequenceLabelingProject

    user = User.objects.create(username="lead")
    project = SequenceLabelingProject.objects.create(
        name="hotels", project_type="SequenceLabeling", use_relation=True
    )
    files = [FileName(str(out), out.name, out.name)]
    dataset = load_dataset(RELATION_EXTRACTION, JSONL(), files, project, encoding="utf_8")
    dataset.save(user)
    assert not dataset.errors

    found: Arguments = {}
    for example in project.examples.all():
        spans = {
            s.id: Span(s.start_offset, s.end_offset, s.label.text) for s in example.spans.all()
        }
        links = {
            Link(spans[r.from_id_id], spans[r.to_id_id], r.type.text)
            for r in example.relations.all()
        }
        found[IDS[example.text], example.meta["annotator"]] = set(spans.values()), links
    assert found == EXPECTED | {("r3", ""): (set(), set())}
