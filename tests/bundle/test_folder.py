import json
import shutil

import pytest

import umbrage


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "model.json").read_text())
    change(manifest)
    (folder / "model.json").write_text(json.dumps(manifest))


def test_a_folder_is_data_only_and_can_be_moved(folder):
    assert {file.suffix for file in folder.rglob("*.*")} == {".json", ".onnx", ".md"}
    assert umbrage.load(folder).check("you are a idiot").labels == ["rude"]


@pytest.mark.parametrize(
    "name", ["members/main/model.onnx", "members/main/tokenizer.json", "model.json"]
)
def test_a_cut_or_missing_file_is_named(folder, name):
    file = folder / name
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(umbrage.UmbrageError, match=f"damaged: {name}"):
        umbrage.load(folder)
    file.unlink()
    with pytest.raises(umbrage.UmbrageError, match=name):
        umbrage.load(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest: manifest.update(format=99), "Upgrade Umbrage"),
        (lambda manifest: manifest["thresholds"].pop("rude"), "thresholds are needed"),
        (lambda manifest: manifest["members"][0].update(name="../x"), "members.0.name"),
        (
            lambda manifest: manifest["members"][0]["references"][0].update(scores=[0.5] * 4),
            "cannot be trusted",
        ),
    ],
)
def test_a_manifest_that_does_not_fit_is_refused(folder, change, cause):
    edit_manifest(folder, change)
    with pytest.raises(umbrage.UmbrageError, match=cause):
        umbrage.load(folder)
