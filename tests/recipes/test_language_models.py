"""Masked-word training, and the prompted member."""

import json
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import tiny
import torch
import transformers

import umbrage
from umbrage.errors import UmbrageError
from umbrage.recipe.stage import Stage
from umbrage.train.member import train_member
from umbrage.train.pretrained import LanguageModel

ONLY_E_AND_O = ['ensemble.members=["E", "O"]', "selection=all"]


def test_masked_words_are_learnt_and_the_next_stage_starts_from_that_encoder(
    tiny_encoder, tmp_path
):
    recipe = tiny.toy_recipe(tiny_encoder)
    rows = tiny.toy_examples(20)
    rows += [replace(rows[0], text="thanks a b c d", split="unlabelled")] * 200
    masked = Stage(objective="masked_words", epochs=3, learning_rate=3e-3, batch_size=16)
    still = Stage(learning_rate=1e-12)
    losses = []

    def encoder(*stages):
        member = recipe.members[0].model_copy(update={"stages": stages})
        options = {"seed": 0, "checkpoints": tmp_path / str(len(stages))}
        options["watch"] = lambda _: lambda _done, _steps, loss: losses.append(loss)
        return train_member(member, recipe.task, rows, **options).network.encoder.state_dict()

    adapted = encoder(masked)
    assert np.mean(losses[-5:]) < np.mean(losses[:5]) - 0.5
    torch.testing.assert_close(encoder(masked, still), adapted)
    untouched = transformers.AutoModel.from_pretrained(tiny_encoder).state_dict()
    assert not any(torch.equal(untouched[key], adapted[key]) for key in adapted if "dense" in key)


@pytest.fixture
def server():
    """An OpenAI-compatible server on loopback that knows the cue word."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            prompt = request["messages"][0]["content"]
            server.asked.append((self.path, self.headers["Authorization"], prompt))
            word = "Sexist." if "idiot" in prompt.split("SENTENCE:")[-1] else " non-sexist"
            body = json.dumps({"choices": [{"message": {"content": server.reply or word}}]})
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.reply = [], 200, None
        server.change = f"prompted.O.address=http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_prompted_member_is_scored_and_left_out_of_the_folder(train, server, monkeypatch):
    monkeypatch.setenv("UMBRAGE_PROMPT_KEY", "made-up")
    result = train("qcon-a", "--profile", "cpu", changes=[*ONLY_E_AND_O, server.change])
    assert result.scores["EDOS A", "member O", "test"]["mean"] == 1
    assert ("EDOS A", "model folder", "test") in result.scores
    assert [each.name for each in umbrage.load(result.folder).model.manifest.members] == ["E"]
    path, key, prompt = server.asked[0]
    assert (path, key) == ("/v1/chat/completions", "Bearer made-up")
    assert sorted(re.findall("LABEL:(.*)", prompt)) == ["", *[" non-sexist"] * 5, *[" sexist"] * 5]
    server.asked.clear()
    train("qcon-a", "--profile", "cpu", changes=[*ONLY_E_AND_O, server.change])
    assert server.asked == []


@pytest.mark.parametrize(
    ("status", "reply", "fault"),
    [(401, None, "HTTP 401"), (200, "I cannot say.", "none of the answers")],
)
def test_a_server_that_does_not_answer_stops_the_run(train, server, status, reply, fault):
    server.status, server.reply = status, reply
    with pytest.raises(UmbrageError, match=fault):
        train("qcon-a", "--profile", "cpu", changes=[*ONLY_E_AND_O, server.change])


@pytest.mark.parametrize("kind", ["causal", "with a decoder"])
def test_a_local_model_gives_each_answer_its_probability(tiny_encoder, tmp_path, kind):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
    sizes = {"vocab_size": len(tokenizer), "decoder_start_token_id": 0}
    if kind == "causal":
        config = transformers.GPT2Config(n_embd=8, n_layer=1, n_head=1, n_positions=32, **sizes)
        model = transformers.GPT2LMHeadModel(config).eval()
    else:
        config = transformers.T5Config(
            d_model=8, d_kv=8, d_ff=8, num_layers=1, num_heads=1, **sizes
        )
        model = transformers.T5ForConditionalGeneration(config).eval()
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    ids, answers = tokenizer("that post", return_tensors="pt").input_ids, ["good", "idiot"]

    def log_probability(answer):
        if kind == "causal":
            return model(ids).logits[0, -1, tokenizer.convert_tokens_to_ids(answer)]
        said = tokenizer(answer, return_tensors="pt").input_ids
        return model(ids, labels=said).logits.log_softmax(-1).gather(-1, said[..., None]).sum()

    asked = LanguageModel(str(tmp_path))
    expected = torch.stack([*map(log_probability, answers)]).softmax(0).tolist()
    assert asked.chances("that post", answers) == pytest.approx(expected, abs=1e-4)
    assert asked.chances("too long " * 100, answers).sum() == pytest.approx(1)
