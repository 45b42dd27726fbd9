"""DPGNN in PyTorch, written from the paper's equations: one pair at a time, with no masks.

It writes `output/`: a tiny random encoder, some pairs, and for each variant of the network its
random weights, its probabilities and its gradients. `tests/neural/parity.rs` checks Clausa against
them. To write them again:

    pip install torch transformers
    python reference.py
"""

import hashlib
import json
import math
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.nn import functional
from transformers import BertConfig, BertModel

OUTPUT = Path(__file__).parent / "output"
WIDTH, LAYERS, MAX_TOKENS, PROBE_WIDTH, RANK = 8, 3, 16, 32, 2
CLASSES = ["support", "attack", "neither"]
WORDS = "[PAD] [CLS] [SEP] [UNK] the bed room was very clean dirty ##s ##ness a pool".split()  # noqa: SIM905
PAIRS = [
    (("the beds was very clean", [1, 4, 4, 4, None]), ("a clean room", [2, 2, None]), 0),
    (("dirty", [None]), ("the cleanness was a pools", [1, 2, None, 4, 2]), 1),
    (("very dirty rooms", [1, 2, None]), ("pool", [None]), 2),
]
CASES = {
    "full": {},
    "projected": {"width": 6},
    "component": {"probe": "component"},
    "word": {"probe": "word"},
    "no_dependency_graph": {"variant": "no_dependency_graph"},
    "no_trees": {"variant": "no_trees"},
    "no_probing_graph": {"variant": "no_probing_graph"},
    "no_probed_states": {"variant": "no_probed_states"},
    "plain": {"variant": "plain"},
    "adapters": {},
}


def make_encoder():
    tokenizer = Tokenizer(models.WordPiece({w: i for i, w in enumerate(WORDS)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    config = BertConfig(
        vocab_size=len(WORDS),
        hidden_size=WIDTH,
        num_hidden_layers=LAYERS,
        num_attention_heads=2,
        intermediate_size=12,
        max_position_embeddings=MAX_TOKENS,
        attn_implementation="eager",
    )
    bert = BertModel(config, add_pooling_layer=False).eval()
    with torch.no_grad():
        for name, weight in bert.named_parameters():
            weight.normal_(1.0 if name.endswith("LayerNorm.weight") else 0.0, 0.4)
    folder = OUTPUT / "encoder"
    folder.mkdir(parents=True, exist_ok=True)
    config.to_json_file(folder / "config.json")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    save_file({n: w.detach() for n, w in bert.named_parameters()}, folder / "model.safetensors")
    fingerprint = hashlib.sha256((folder / "model.safetensors").read_bytes()).hexdigest()[:16]
    return tokenizer, bert.double(), fingerprint


class Dpgnn:
    def __init__(self, bert, shape, adapted):
        self.bert, self.shape, self.adapted = bert, shape, adapted
        self.weights = {} if adapted else dict(bert.named_parameters())

    def weight(self, name, *size):
        """Drawn the first time that it is needed."""
        if name not in self.weights:
            drawn = torch.randn(*size) / math.sqrt(size[0])
            self.weights[name] = drawn.double().requires_grad_()
        return self.weights[name]

    def encode(self, pieces):
        weights = dict(self.bert.named_parameters())
        for layer in range(LAYERS if self.adapted else 0):
            for part in ["query", "value"]:
                name = f"encoder.layer.{layer}.attention.self.{part}"
                down = self.weight(f"{name}.down", WIDTH, RANK)
                change = down @ self.weight(f"{name}.up", RANK, WIDTH)
                weights[f"{name}.weight"] = weights[f"{name}.weight"] + change.T
        given = {
            "input_ids": torch.tensor([pieces.ids]),
            "token_type_ids": torch.tensor([pieces.type_ids]),
            "output_hidden_states": True,
            "output_attentions": True,
        }
        output = torch.func.functional_call(self.bert, weights, (), given)
        return torch.cat(output.hidden_states[1:]), torch.cat(output.attentions).mean(1)

    def probe(self, name, layers, sides):
        """Equations 1 and 2. `layers` is [layers, tokens, width]."""
        units = {
            "pair": [sides[0] + sides[1]],
            "component": sides,
            "word": [[token] for token in sides[0] + sides[1]],
        }[self.shape["probe"]]
        weight = self.weight(f"{name}.weight", layers.shape[2], PROBE_WIDTH)
        bias = self.weight(f"{name}.bias", PROBE_WIDTH)
        score = self.weight(f"{name}.score", PROBE_WIDTH, 1)
        mixed = torch.zeros_like(layers[0])
        for unit in units:
            alpha = (torch.tanh(layers[:, unit].mean(1) @ weight + bias) @ score).softmax(0)
            mixed[unit] = (alpha[:, :, None] * layers[:, unit]).sum(0)
        return mixed

    def align(self, name, own, other):
        """Equations 5 and 6."""
        width = own.shape[1]
        rows = torch.cat([own, other, own - other, own * other], 1)
        return (rows @ self.weight(name, 4 * width, width)).mean(0)

    def probing_graph(self, states, attention, sides):
        """Equations 3 and 4."""
        own = [attention[side][:, side].softmax(1) @ states[side] for side in sides]
        other = [attention[sides[i]][:, sides[1 - i]].softmax(1) @ own[1 - i] for i in (0, 1)]
        return [self.align("probing.alignment", own[i], other[i]) for i in (0, 1)]

    def graph_attention(self, states, words, heads):
        width = states.shape[1]
        values = states @ self.weight("gat.weight", width, width)
        score = self.weight("gat.score", width, 2).T.flatten()
        rows = []
        for vertex, word in enumerate(words):
            near = [
                at
                for at, other in enumerate(words)
                if word in (other, heads[other])
                or heads[word] == other
                or self.shape["variant"] == "no_trees"
            ]
            edges = torch.stack([torch.cat([values[vertex], values[at]]) @ score for at in near])
            rows.append(functional.leaky_relu(edges, 0.2).softmax(0) @ values[near])
        return functional.elu(torch.stack(rows))

    def mutual_graph(self, own):
        """Equation 7."""
        width = own[0].shape[1]
        source = own[0] @ self.weight("mutual.source", width, width)
        target = own[1] @ self.weight("mutual.target", width, width)
        beta = source @ target.T / math.sqrt(width)
        other = [beta.softmax(1) @ own[1], beta.T.softmax(1) @ own[0]]
        return [self.align("dependency.alignment", own[i], other[i]) for i in (0, 1)]

    def logits(self, pieces, heads):
        variant, one = self.shape["variant"], torch.ones(1).double()
        layers, attentions = self.encode(pieces)
        if variant == "plain":
            first = torch.cat([layers[-1, 0], one])
            return torch.cat([first @ self.weight(f"plain.{c}", WIDTH + 1, 1) for c in CLASSES])

        real = [at for at, special in enumerate(pieces.special_tokens_mask) if not special]
        sides = [[at for at in real if pieces.type_ids[at] == side] for side in (0, 1)]
        probed = variant != "no_probed_states"
        states = self.probe("state_probe", layers, sides) if probed else layers[-1]
        if width := self.shape["width"]:
            states = states @ self.weight("projection.weight", WIDTH, width)
            states = (states + self.weight("projection.bias", width)).relu()
        graphs = []
        if variant != "no_probing_graph":
            padded = functional.pad(attentions, (0, MAX_TOKENS - len(pieces.ids)))
            attention = self.probe("attention_probe", padded, sides)
            graphs.append(self.probing_graph(states, attention, sides))
        if variant != "no_dependency_graph":
            words = [[pieces.word_ids[at] for at in side] for side in sides]
            own = [self.graph_attention(states[sides[i]], words[i], heads[i]) for i in (0, 1)]
            graphs.append(self.mutual_graph(own))

        # Equations 8 and 9.
        source, target = (torch.cat([graph[i] for graph in graphs]) for i in (0, 1))
        size, source = len(target), torch.cat([source, one])
        matrices = [self.weight(f"biaffine.{c}", size + 1, size) for c in CLASSES]
        return torch.stack([source @ matrix @ target for matrix in matrices])


def main():
    torch.manual_seed(0)
    tokenizer, bert, fingerprint = make_encoder()
    pairs = [
        {
            "source": {"text": s[0], "heads": s[1]},
            "target": {"text": t[0], "heads": t[1]},
            "class": c,
        }
        for s, t, c in PAIRS
    ]
    (OUTPUT / "pairs.json").write_text(json.dumps(pairs) + "\n")
    usual = {"width": None, "reading": "together", "max_tokens": MAX_TOKENS}
    for case, changes in CASES.items():
        shape = usual | {"probe": "pair", "variant": "full"} | changes
        model = Dpgnn(bert, shape, adapted=case == "adapters")
        rows = [model.logits(tokenizer.encode(s[0], t[0]), (s[1], t[1])) for s, t, _ in PAIRS]
        logits = torch.stack(rows)
        loss = functional.cross_entropy(logits, torch.tensor([c for _, _, c in PAIRS]))
        gradients = torch.autograd.grad(loss, list(model.weights.values()))
        tensors = model.weights | {"probabilities": logits.softmax(1)}
        tensors |= {f"gradient.{name}": g for name, g in zip(model.weights, gradients, strict=True)}
        header = {
            "version": 1,
            "classes": CLASSES,
            "shape": shape,
            "tuning": {"adapters": RANK} if model.adapted else "whole",
            "encoder": fingerprint,
        }
        save_file(
            {name: tensor.detach().float().contiguous() for name, tensor in tensors.items()},
            OUTPUT / f"{case}.safetensors",
            {"clausa.dpgnn": json.dumps(header)},
        )
        print(case, logits.softmax(1).max(1).values.tolist())


if __name__ == "__main__":
    main()
