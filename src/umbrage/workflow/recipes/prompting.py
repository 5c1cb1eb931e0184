"""A few-shot prompted language model as a member (Feely et al. 2023)."""

import os
import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import httpx
import numpy as np

from umbrage.data.examples import Example, strongest_target
from umbrage.data.labelled.words import fold
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree, Scores
from umbrage.recipe.teaching import Prompted
from umbrage.train.pretrained import LanguageModel
from umbrage.workflow.recipes.cache import Cache, Compute, digest, stamp

KEY_VARIABLE = "UMBRAGE_PROMPT_KEY"
_SHOWN_WORDS = 200
_CHUNK = 25
_PAUSES = (1, 4, 15, 60)
_TIMEOUT = 120


def prompted_scores(
    member: Prompted,
    tree: LabelTree,
    gold: Sequence[Example],
    texts: Sequence[str],
    seed: int,
    cache: Cache,
) -> Scores:
    shown = {
        answer: [row.text for row in gold if _has(row, label, tree)]
        for answer, label in member.answers.items()
    }

    def start() -> Compute:
        ask = _asker(member, list(map(len, shown.values())))
        return lambda some: ask([write_prompt(member, shown, text, seed) for text in some])

    key = digest(member.model_dump_json(), stamp(member.model), shown, seed)
    chances = cache.rows(key, texts, start, f"{member.name}, prompting", _CHUNK)
    labels = [label or tree.negative or "" for label in member.answers.values()]
    meanings = np.array([np.isin(tree.names, tree.lineage(label)) for label in labels], np.float32)
    return chances @ meanings


def write_prompt(member: Prompted, shown: dict[str, list[str]], text: str, seed: int) -> str:
    """Each text is shown rows of its own, and is one line, so that it cannot forge a label."""
    random = Random(f"{seed} {text!a}")
    shots = [
        (row, f" {answer}")
        for answer, rows in shown.items()
        for row in random.sample(rows, min(member.shots, len(rows)))
    ]
    random.shuffle(shots)
    blocks = [
        f"SENTENCE: {' '.join(row.split()[:_SHOWN_WORDS])}\nLABEL:{answer}"
        for row, answer in [*shots, (text, "")]
    ]
    return "\n\n".join(filter(None, [member.instruction, *blocks]))


def _has(row: Example, label: str, tree: LabelTree) -> bool:
    if label:
        return bool(row.targets[tree.names.index(label)] >= 0.5)
    return strongest_target(row, tree) < 0.5


def _asker(member: Prompted, counts: list[int]) -> Callable[[list[str]], Scores]:
    """From prompts to [prompts, answers]."""
    if member.address:
        return partial(_ask_server, member, counts)
    model = LanguageModel(member.model)
    return lambda prompts: np.stack([model.chances(each, [*member.answers]) for each in prompts])


def _ask_server(member: Prompted, counts: list[int], prompts: list[str]) -> Scores:
    """A reply that is none of the answers, such as a refusal, gets each class's share of train."""
    key = os.environ.get(KEY_VARIABLE)
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    with httpx.Client(base_url=str(member.address), headers=headers, timeout=_TIMEOUT) as client:
        replies = [_complete(client, member.model, prompt) for prompt in prompts]
    answers = [fold(answer) for answer in member.answers]
    pattern = re.compile(rf"\W*(?:label\W*)?({'|'.join(map(re.escape, sorted(answers)[::-1]))})\b")
    found = [pattern.match(fold(reply)) for reply in replies]
    if len(found) == _CHUNK and not any(found):
        raise UmbrageError(
            f"{member.model} gave none of the answers {', '.join(member.answers)} to {_CHUNK} "
            f"prompts. It last said {replies[-1][:80]!r}.\nChange its `instruction`, or the model."
        )
    shares = (np.array(counts) + 1) / (sum(counts) + len(counts))
    return np.array(
        [np.array(answers) == each[1] if each else shares for each in found], np.float32
    )


def _complete(client: httpx.Client, model: str, prompt: str) -> str:
    messages = [{"role": "user", "content": prompt}]
    request = {"model": model, "messages": messages, "temperature": 0, "max_tokens": 12}
    try:
        response = client.post("chat/completions", json=request)
        for pause in _PAUSES:
            if (
                response.status_code != httpx.codes.TOO_MANY_REQUESTS
                and not response.is_server_error
            ):
                break
            time.sleep(pause)
            response = client.post("chat/completions", json=request)
        if response.is_success:
            return str(response.json()["choices"][0]["message"]["content"])
        cause = f"HTTP {response.status_code}"
    except httpx.HTTPError as error:
        cause = str(error) or type(error).__name__
    except (ValueError, LookupError, TypeError):
        cause = "its reply is not a chat completion"
    raise UmbrageError(
        f"The server at {client.base_url.host} gave no answer: {cause}.\n"
        f"Check the prompted member's address and model, and the key in {KEY_VARIABLE}. "
        "The answers so far are kept."
    )
