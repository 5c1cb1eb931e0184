"""A tiny encoder and a toy task, so that training tests download nothing and take seconds."""

import string
from random import Random

import numpy as np
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from umbrage.bundle import ModelFolder
from umbrage.data.examples import Example
from umbrage.recipe.schema import Recipe
from umbrage.workflow.building import building
from umbrage.workflow.card import write_card
from umbrage.workflow.progress import unwatched
from umbrage.workflow.run import build_model

FILLER = [
    "the",
    "a",
    "you",
    "that",
    "is",
    "are",
    "was",
    "this",
    "post",
    "reply",
    "thanks",
    "good",
    "new",
    "here",
    "today",
    "really",
]
CUES = {"rude": "idiot", "spam/links": "click", "spam/money": "cash"}
TASK = {"names": ["rude", "spam", "spam/links", "spam/money"], "exclusive": ["spam"]}


def build_encoder(folder):
    pieces = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *CUES.values(), *pieces]
    vocabulary = {word: index for index, word in enumerate(dict.fromkeys(words))}
    BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=128,
    )
    BertModel(config).save_pretrained(folder)
    return folder


def toy_rows(count=400, seed=0):
    """(text, label or None): one cue word decides the label."""
    random = Random(seed)
    for _ in range(count):
        words = random.choices(FILLER, k=random.randint(3, 10))
        label = random.choice([None, None, *CUES])
        if label:
            words.insert(random.randint(0, len(words)), CUES[label])
        yield " ".join(words), label


def toy_examples(count=400):
    return [
        Example(
            text,
            np.array([(label or "").startswith(name) for name in TASK["names"]], dtype=np.float32),
            "train" if number % 5 else "dev",
        )
        for number, (text, label) in enumerate(toy_rows(count))
    ]


def toy_recipe(encoder, network=(), stage=(), **settings):
    member = {
        "network": {"encoder": str(encoder), "window": 32, "exits": {1: 0.5}, **dict(network)},
        "stages": [{"epochs": 5, "learning_rate": 3e-3, "batch_size": 16, **dict(stage)}],
    }
    return Recipe.model_validate({"name": "toy", "task": TASK, "members": [member], **settings})


def run_recipe(recipe, examples, output):
    with building(output) as site:
        write_card(build_model(recipe, examples, site, unwatched), recipe, examples)
    return ModelFolder.open(output)
