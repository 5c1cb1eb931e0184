"""From one labelled file to a model folder."""

import resource
import shutil
import sys

import pytest
import tiny
from typer.testing import CliRunner

import umbrage
from umbrage import UmbrageError
from umbrage.cli.app import app


@pytest.fixture
def train(write, toy, tiny_encoder, tmp_path):
    def train(name="model", rows=toy, encoder=tiny_encoder, **options):
        return umbrage.train_model(
            write(rows), "removed", tmp_path / name, encoder=encoder, **options
        )

    return train


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_the_command_trains_a_model_that_works(write, toy, tiny_encoder, tmp_path):
    arguments = [write(toy), "--label-column", "removed", "--encoder", tiny_encoder]
    done = CliRunner().invoke(app, ["train", *map(str, arguments), "-o", str(tmp_path / "model")])
    assert done.exit_code == 0, done.exception
    for part in ("Data check", " s left", "Macro-F1 on 20 test rows", "The bundled model"):
        assert part in done.output
    detector = umbrage.load(tmp_path / "model")
    assert detector.check("you are a idiot").labels == ["removed"]
    assert detector.check("you are good").flagged is False
    assert sorted(path.name for path in tmp_path.iterdir()) == ["decisions.csv", "model"]


def test_the_default_starts_from_the_bundled_model(train, detector):
    rows = [
        (template.format(thing), label)
        for template, label in [
            ("Buy a cheap {} at my shop", "yes"),
            ("I mended my {} today", "no"),
        ]
        for thing in (
            "bike",
            "watch",
            "coat",
            "lamp",
            "phone",
            "chair",
            "radio",
            "tent",
            "bag",
            "pen",
        )
    ]
    own = umbrage.load(train(rows=rows, encoder="bundled", epochs=1).path)
    assert own.check("Buy a cheap kettle at my shop").flagged
    assert not own.check("I mended my kettle today").flagged
    (ours,), (bundled,) = (each.model.manifest.members for each in (own, detector))
    assert (ours.windows, ours.normaliser) == (bundled.windows, bundled.normaliser)
    assert b"QAttention" in own.model.member_files(ours.name).graph.read_bytes()


def test_classes_and_paths_are_learned(train):
    rows = [(text, label or "fine") for text, label in tiny.toy_rows(300)]
    detector = umbrage.load(train(rows=rows).path)
    assert detector.check("click here today").labels == ["spam", "spam/links"]
    assert detector.check("good post today").labels == []


def test_the_same_seed_gives_the_same_files(train):
    assert contents(train("one", epochs=2).path) == contents(train("two", epochs=2).path)


def test_the_folder_holds_no_texts_and_no_paths(train, toy, tmp_path, tiny_encoder):
    folder = train(rows=[*toy, ("a reply from Ottoline Marsh", "no")], epochs=1).path
    everything = b"".join(contents(folder).values()).lower()
    for private in ("ottoline", toy[0][0], tmp_path, tiny_encoder.parent, "decisions.csv"):
        assert str(private).lower().encode() not in everything
    assert "Macro-F1 on 20 test rows" in (folder / "README.md").read_text()


def test_an_existing_folder_is_left_alone(train, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "notes.txt").write_text("mine")
    with pytest.raises(UmbrageError, match="already exists"):
        train()
    assert (tmp_path / "model" / "notes.txt").read_text() == "mine"


def test_a_disk_without_room_is_refused_before_training(train, monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage)
    with pytest.raises(UmbrageError, match="disk space"):
        train()


def test_a_disk_that_fills_up_is_explained_and_leaves_no_half_model(train, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(UmbrageError, match="no space left"):
            train()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.name for path in tmp_path.iterdir()] == ["decisions.csv"]


def test_a_missing_extra_says_how_to_get_it(train, monkeypatch):
    monkeypatch.delitem(sys.modules, "umbrage.train.encoders", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(UmbrageError, match=r"pip install '\.\[train\]'"):
        train()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "new"], "either a labelled file or a recipe"),
        (["FILE", "--label-column", "removed"], "-o DIR"),
        (["FILE", "--label-column", "banned", "-o", "new"], "banned"),
        (["FILE", "-o", "new", "--seeds", "3"], "--seeds works only with --recipe"),
        (["--recipe", "bundled", "-o", "new", "--epochs", "3"], "--epochs works only with"),
    ],
)
def test_a_wrong_command_is_explained(write, toy, arguments, message):
    arguments = [str(write(toy)) if each == "FILE" else each for each in arguments]
    error = CliRunner().invoke(app, ["train", *arguments]).exception
    assert isinstance(error, UmbrageError)
    assert message in str(error)
