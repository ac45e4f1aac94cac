"""xval's own networks against those of transformers, on small models with random weights."""

import json
import os
import subprocess
import sys

import pytest

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")

from tokenizers import Tokenizer, models, pre_tokenizers  # noqa: E402

from xval.checkers.ondevice import deberta, entailment, linear, meaning  # noqa: E402
from xval.core.errors import SetupError  # noqa: E402

SIZE = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4, "num_hidden_layers": 3}
SIZE |= {"vocab_size": 99, "initializer_range": 0.15}
LABELS = {"id2label": {0: "contradiction", 1: "neutral", 2: "entailment"}}


def saved(folder, network_type, config):
    """Its words are the numbers from 0 to 98."""
    torch.manual_seed(1)
    network = network_type(config).eval().requires_grad_(False)
    for name, weight in network.named_parameters():
        if name.endswith("bias"):
            weight.normal_(std=0.1)
    network.save_pretrained(folder)
    tokenizer = Tokenizer(models.WordLevel({str(number): number for number in range(99)}, "0"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return network


@pytest.mark.parametrize(("integers", "tolerance"), [(False, 1e-4), (True, 0.1)])
def test_the_quick_network_computes_what_transformers_does(tmp_path, monkeypatch, integers, tolerance):
    if not integers:
        monkeypatch.setattr(deberta, "in_integers", lambda *given: linear.in_floats(*given[:3]))
    design = {key: value for key, value in deberta._DESIGN.items() if key != "model_type"}
    design |= {"pooler_hidden_size": 64, "pos_att_type": ["p2c", "c2p"]}
    config = transformers.DebertaV2Config(**design, **SIZE, **LABELS)
    stock = saved(tmp_path, transformers.DebertaV2ForSequenceClassification, config)
    config = json.loads((tmp_path / "config.json").read_text())
    assert deberta.is_deberta_v3(config)
    quick = deberta.Deberta(tmp_path / "model.safetensors", config, list(range(1, 99)))
    for length in (3, 60, 512):
        tokens = torch.randint(1, 99, (1, length))
        assert quick(tokens[0].tolist()) == pytest.approx(stock(tokens).logits[0].numpy(), abs=tolerance)


def test_search_by_meaning_computes_what_transformers_does(tmp_path):
    stock = saved(tmp_path, transformers.BertModel, transformers.BertConfig(**SIZE))
    one, other = (stock(torch.tensor([ids])).last_hidden_state[0].mean(0) for ids in ([5, 7, 9], [8, 1]))
    expected = [1, torch.cosine_similarity(one, other, 0).item()]
    assert meaning.Meaning(tmp_path).closeness("5 7 9", ["5 7 9", "8 1"]) == pytest.approx(expected, abs=1e-5)


def test_another_design_runs_through_transformers_and_says_so_without_it(tmp_path, monkeypatch):
    config = transformers.BertConfig(**SIZE, **LABELS, type_vocab_size=1)
    stock = saved(tmp_path, transformers.BertForSequenceClassification, config)
    expected = stock(torch.tensor([[5, 7, 9]])).logits[0].softmax(0).flip(0).tolist()
    assert entailment.Entailment(tmp_path)("5 7", "9") == pytest.approx(expected, abs=1e-5)
    monkeypatch.setattr(entailment, "find_spec", lambda _: None)
    with pytest.raises(SetupError, match="needs PyTorch"):
        entailment.Entailment(tmp_path)


def test_the_usual_models_need_no_torch_and_report_to_nobody():
    code = (
        "import os, sys; from xval.checkers.ondevice import entailment, meaning; "
        "assert not {'torch', 'transformers'} & set(sys.modules); print(os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip() == "1"
