"""Listing, showing and changing recipes, and the faults that stop one."""

import tomllib
from typing import get_args

import pytest
from recipe_files import load_recipe

from umbrage.bundle.ensemble import Ensemble
from umbrage.data.corpora import READERS
from umbrage.data.sampling import SAMPLERS
from umbrage.errors import UmbrageError
from umbrage.recipe.architecture import Architecture, Head
from umbrage.recipe.corpus import Corpus
from umbrage.recipe.loading import built_in_recipes, read_settings
from umbrage.recipe.stage import Loss, Sampler
from umbrage.runtime.ensemble import RULES
from umbrage.train.heads import HEADS, POOLINGS
from umbrage.train.losses import LOSSES
from umbrage.workflow.recipes.preparing import prepare


@pytest.mark.parametrize("name", built_in_recipes())
def test_a_shown_recipe_is_the_same_recipe_anywhere(umbrage_command, name, tmp_path):
    assert name in umbrage_command("recipes").stdout.split()
    copy = tmp_path / "copy.toml"
    copy.write_text(umbrage_command("recipes", "show", name).stdout, "utf-8")
    for profile in ["full", *read_settings(copy).get("profiles", ())]:
        assert load_recipe(str(copy), [profile]) == load_recipe(name, [profile])


@pytest.mark.parametrize(
    ("settings", "key", "registry"),
    [
        (Corpus, "corpus", READERS),
        (Sampler, "name", SAMPLERS),
        (Loss, "name", LOSSES),
        (Head, "name", HEADS),
        (Architecture, "pooling", POOLINGS),
        (Ensemble, "rule", RULES),
    ],
)
def test_every_name_has_its_part(settings, key, registry):
    assert {*get_args(settings.model_fields[key].annotation)} == {*registry}


def test_set_reaches_every_member_or_one(umbrage_command):
    changes = ("--set", "loss.gamma=1", "--set", "members.bert.network.encoder=my/bert")
    shown = tomllib.loads(umbrage_command("recipes", "show", "just-one-b", *changes).stdout)
    assert [member["stages"][0]["loss"]["gamma"] for member in shown["members"]] == [1, 1]
    encoders = [member["network"]["encoder"] for member in shown["members"]]
    assert encoders == ["my/bert", "FacebookAI/roberta-large"]


def test_all_faults_come_at_once_before_training(run, tmp_path):
    changes = ["epoks=3", "batch_size=-1", "loss.name=focl", "members.Z.hold_out=0", "oops"]
    changes += ['ensemble.members=["E", "Y"]', "mix.edoss=1"]
    result = run(
        *("train", "--recipe", "qcon-a", "--profile", "gpu", "--data", tmp_path),
        *("-o", tmp_path / "model", *(word for change in changes for word in ("--set", change))),
    )
    assert result.returncode == 1
    assert [*tmp_path.iterdir()] == []
    for words in ("epoks: unknown key", "'focal'", "'Z' is not", "'Y' is not", "'edoss' is not"):
        assert words in result.stderr
    for words in (
        "key=value",
        "--profile gpu",
        "rewire-online/edos",
        "doi.org",
        "labelled.parquet",
    ):
        assert words in result.stderr
    assert result.stderr.count("batch_size") == 1
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("recipe", "change", "fault"),
    [
        ("qcon-c", "silver.silver.classifier=C", "learn from its own labels"),
        ("qcon-a", 'ensemble.members=["O"]', "not prompted"),
        ("just-one-a", "objective=masked_words", "last stage must teach labels"),
        ("aliedalat-1", "ensemble.weights=[1]", "one weight for each member"),
        ("aliedalat-1", "wordnet=nowhere", "wordnet-base"),
        ("aliedalat-2", "selection=power_set", "by_label needs all"),
        ("ablimet-en", "measures.0.depth=2", "no labels 2 deep"),
        ("ablimet-en", "teacher.model=nowhere", "not a model folder"),
        ("ablimet-en", "encoder=/no/such/folder", "could not be loaded"),
        ("ablimet-en", "data=7", "data: "),
        ("ablimet-en", "layers=4", "less than or equal to 1"),
    ],
)
def test_a_fault_is_named(data, recipe, change, fault):
    with pytest.raises(UmbrageError, match=fault):
        prepare(recipe, data, changes=[change])


@pytest.mark.parametrize(
    ("change", "fault"),
    [("layers=[0, 2]", "has only layers 0 to 1"), ("exits={2=0.5}", "before the last")],
)
def test_a_layer_that_the_encoder_lacks_is_named(data, tiny_encoder, change, fault):
    with pytest.raises(UmbrageError, match=fault):
        prepare("ablimet-en", data, changes=[f"encoder={tiny_encoder}", change])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("name = ", "not valid TOML"),
        ('extends = "own.toml"', "extends itself"),
        ('members = [{ like = "a" }]\ntemplates.a.like = "a"', "'a' is like itself"),
        ("profiles = 3", "should be a table"),
    ],
)
def test_a_broken_file_is_named(tmp_path, text, fault):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(UmbrageError, match=fault):
        load_recipe(str(tmp_path / "own.toml"))


def test_a_profile_starts_from_the_one_it_is_like(tmp_path):
    own = tmp_path / "own.toml"
    own.write_text(
        'extends = "just-one-a"\n'
        'profiles = { mine = { like = "cpu", seed = 7 }, lost.like = "nowhere" }'
    )
    assert load_recipe(str(own), ["mine"]) == load_recipe("just-one-a", ["cpu"], ["seed=7"])
    with pytest.raises(UmbrageError, match="'nowhere' is not among the profiles"):
        load_recipe(str(own), ["lost"])
