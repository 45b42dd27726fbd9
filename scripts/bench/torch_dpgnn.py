"""The full DPGNN in batched PyTorch, on weights that Clausa trained, as a peer for its speed."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

BATCH, MAX_TOKENS, CLASSES, DROPOUT = 32, 128, ["support", "attack"], 0.1


@dataclass
class Batch:
    places: list[int]
    inputs: dict[str, Tensor]
    # [pairs, 2, tokens]: which tokens are the source's vertices, and which the target's.
    sides: Tensor
    edges: Tensor
    classes: Tensor


def make_batches(tokenizer: Any, pairs: list[Any], device: str) -> list[Batch]:
    """Sorted by length. This is not timed, though Clausa's own share of it is."""
    texts = [[end["text"] for end in pair["ends"]] for pair in pairs]
    order = sorted(range(len(pairs)), key=lambda at: len(tokenizer(*texts[at])["input_ids"]))
    batches = []
    for start in range(0, len(order), BATCH):
        places = order[start : start + BATCH]
        sources, targets = ([texts[at][side] for at in places] for side in (0, 1))
        given = tokenizer(
            sources,
            targets,
            padding=True,
            truncation=True,
            max_length=MAX_TOKENS,
            return_tensors="pt",
        )
        graphs = [graph(given[row], pairs[at]["ends"]) for row, at in enumerate(places)]
        sides, edges = (torch.stack(part).to(device) for part in zip(*graphs, strict=True))
        classes = torch.tensor([pairs[at]["class"] for at in places], device=device)
        batches.append(Batch(places, dict(given.to(device)), sides, edges, classes))
    return batches


def graph(pieces: Any, ends: list[Any]) -> tuple[Tensor, Tensor]:
    """A piece belongs to the word that it overlaps most, and is joined to its neighbours."""
    count = len(pieces.ids)
    sides, edges = torch.zeros(2, count, dtype=torch.bool), torch.eye(count, dtype=torch.bool)
    for side, end in enumerate(ends):
        owners = {}
        for at, (start, stop) in enumerate(pieces.offsets):
            if pieces.sequence_ids[at] == side:
                sides[side, at] = True
                overlaps = [min(stop, last) - max(start, first) for first, last, _ in end["words"]]
                if max(overlaps) > 0:
                    owners[at] = overlaps.index(max(overlaps))
        for at, word in owners.items():
            for other, its in owners.items():
                if its in (word, end["words"][word][2]):
                    edges[at, other] = edges[other, at] = True
    return sides, edges


def attend(scores: Tensor, allowed: Tensor) -> Tensor:
    return scores.masked_fill(~allowed, -1e9).softmax(-1)


class Dpgnn:
    def __init__(self, encoder: str, file: Path, device: str) -> None:
        stored = load_file(file)
        self.bert = AutoModel.from_pretrained(
            encoder, add_pooling_layer=False, attn_implementation="eager"
        )
        self.bert.load_state_dict(stored, strict=False)
        self.bert.to(device).embeddings.requires_grad_(False)
        head = {name: w for name, w in stored.items() if not name.startswith("encoder.")}
        self.weights = {name: w.to(device).requires_grad_() for name, w in head.items()}

    def probe(self, name: str, layers: Tensor, real: Tensor) -> Tensor:
        weight, bias, score = (
            self.weights[f"{name}.{part}"] for part in ["weight", "bias", "score"]
        )
        means = torch.einsum("bltw,bt->blw", layers, real / real.sum(1, keepdim=True))
        shares = (torch.tanh(means @ weight[: layers.shape[3]] + bias) @ score).softmax(1)
        return torch.einsum("bltw,bl->btw", layers, shares[:, :, 0])

    def align(self, name: str, own: Tensor, other: Tensor, sides: Tensor) -> Tensor:
        rows = torch.cat([own, other, own - other, own * other], 2)
        return (sides / sides.sum(2, keepdim=True)) @ rows @ self.weights[name]

    def logits(self, batch: Batch) -> Tensor:
        weights, sides, is_training = self.weights, batch.sides.float(), self.bert.training
        output = self.bert(**batch.inputs, output_hidden_states=True, output_attentions=True)
        real, source = sides.sum(1), batch.sides[:, 0]
        within, across = sides.mT @ sides > 0, sides.mT @ sides.flip(1) > 0
        states = self.probe("state_probe", torch.stack(output.hidden_states[1:], 1), real)
        states = functional.dropout(states, DROPOUT, is_training)
        if "projection.weight" in weights:
            states = (states @ weights["projection.weight"] + weights["projection.bias"]).relu()
        attention = torch.stack([layer.mean(1) for layer in output.attentions], 1)
        attention = self.probe("attention_probe", attention, real)
        own = attend(attention, within) @ states
        probing = self.align("probing.alignment", own, attend(attention, across) @ own, sides)

        values = states @ weights["gat.weight"]
        ends = values @ weights["gat.score"]
        scores = functional.leaky_relu(ends[:, :, :1] + ends[:, :, 1:].mT, 0.2)
        own = functional.elu(attend(scores, batch.edges) @ values)
        beta = (own @ weights["mutual.source"]) @ (own @ weights["mutual.target"]).mT
        beta = torch.where(source[:, :, None], beta, beta.mT) / math.sqrt(own.shape[2])
        mutual = self.align("dependency.alignment", own, attend(beta, across) @ own, sides)

        vectors = functional.dropout(torch.cat([probing, mutual], 2), DROPOUT, is_training)
        first, second = functional.pad(vectors[:, 0], (0, 1), value=1.0), vectors[:, 1]
        return torch.stack([(first @ weights[f"biaffine.{c}"] * second).sum(1) for c in CLASSES], 1)

    def score(self, batches: list[Batch]) -> list[list[float]]:
        self.bert.eval()
        scores: dict[int, list[float]] = {}
        with torch.inference_mode():
            for batch in batches:
                scores.update(
                    zip(batch.places, self.logits(batch).softmax(1).tolist(), strict=True)
                )
        return [scores[at] for at in range(len(scores))]

    def train(self, batches: list[Batch]) -> float:
        """One epoch. Returns the last loss, which waits for a GPU to finish."""
        self.bert.train()
        trained = [*self.bert.encoder.parameters(), *self.weights.values()]
        optimiser = torch.optim.AdamW(trained, lr=3e-5, fused=True)
        for batch in batches:
            optimiser.zero_grad()
            loss = functional.cross_entropy(self.logits(batch), batch.classes)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
        return float(loss.item())
