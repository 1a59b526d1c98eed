"""A small network on a frozen encoder's tokens, in which each question has its own attention."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress
from twothumbs.systems.pretrained.network.loading import ONE_AT_A_TIME
from twothumbs.systems.pretrained.network.running import torch_threads
from twothumbs.systems.pretrained.settings import Wiring
from twothumbs.systems.pretrained.windows import TokenVectors

_RATE, _WEIGHT_DECAY, _BATCH, _FEWEST_STEPS = 3e-3, 1.0, 32, 200
_INPUT_DROPOUT, _DROPOUT, _NEIGHBOURS = 0.3, 0.25, 3
_TOKENS_TO_STANDARDISE = 30_000
_LENGTH_NOISE = 3
"""Texts of about one length share a batch, which then needs little padding."""
_NEVER_SEEN = -10.0


class _Network(nn.Module):
    def __init__(self, wiring: Wiring, inputs: int, width: int) -> None:
        super().__init__()
        self.leaders = torch.tensor(wiring.leaders)
        self.follows = self.leaders != torch.arange(len(self.leaders))
        self.values = torch.tensor([value for each in wiring.values for value in each])
        self.askers = torch.tensor([at for at, each in enumerate(wiring.values) for _ in each])
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("scale", torch.ones(inputs))
        self.hidden = nn.Linear(inputs, width)
        self.context = nn.Conv1d(width, width, 2 * _NEIGHBOURS + 1, 1, _NEIGHBOURS, groups=width)
        self.attention = nn.Linear(width, len(wiring.values))
        self.scores = nn.Linear(width, int(self.values.max()) + 1)
        self.bias = nn.Parameter(torch.zeros(len(self.values)))

    def forward(self, tokens: Tensor, real: Tensor) -> Tensor:
        """A logit for each class of each question. `real` is false for the padding."""
        kept = functional.dropout(torch.ones_like(tokens[:, :1]), _INPUT_DROPOUT, self.training)
        hidden = functional.gelu(self.hidden((tokens - self.mean) * (self.scale * kept)))
        hidden = hidden * real[..., None]
        hidden = hidden + self.context(hidden.mT).mT
        hidden = functional.dropout(hidden, _DROPOUT, self.training)
        looks = self.attention(hidden)
        looks = looks + looks[..., self.leaders] * self.follows
        weights = looks.masked_fill(~real[..., None], -torch.inf).softmax(dim=1)
        scores = self.scores(hidden)[..., self.values]
        return (weights[..., self.askers] * scores).sum(dim=1) + self.bias


def train(
    wiring: Wiring,
    tokens: TokenVectors,
    labels: np.ndarray,
    width: int,
    epochs: int,
    seed: int,
    progress: Progress,
) -> dict[str, np.ndarray]:
    """`labels` has a column for each question, with -1 for no answer."""
    random, sizes = np.random.default_rng(seed), list(map(len, wiring.values))
    epochs = max(epochs, math.ceil(_FEWEST_STEPS / math.ceil(len(tokens) / _BATCH)))
    batches = [batch for _ in range(epochs) for batch in _batches(tokens, random)]
    # On more threads the sums come in another order, and the result would depend on the cores.
    with ONE_AT_A_TIME, torch_threads(1), torch.random.fork_rng([]):
        torch.manual_seed(seed)
        network = _Network(wiring, tokens.shape[1], width)
        some = torch.from_numpy(tokens.sample(_TOKENS_TO_STANDARDISE)).float()
        network.mean, network.scale = some.mean(0), 1 / some.std(0, correction=0).clamp(1e-4)
        optimiser = torch.optim.AdamW(
            network.parameters(), _RATE, weight_decay=_WEIGHT_DECAY, fused=True
        )
        rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / len(batches))
        for done, rows in enumerate(batches, 1):
            logits, wanted = network(*_padded(tokens, rows)).split(sizes, 1), labels[rows].T
            losses = [
                functional.cross_entropy(its, torch.tensor(own), ignore_index=-1, reduction="sum")
                for its, own in zip(logits, wanted, strict=True)
            ]
            (torch.stack(losses).sum() / len(rows)).backward()
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
            progress("Training attention", done / len(batches))
    weights = {name: each.numpy() for name, each in network.state_dict().items()}
    seen = [np.isin(range(size), own) for size, own in zip(sizes, labels.T, strict=True)]
    weights["bias"][~np.concatenate(seen)] = _NEVER_SEEN
    return weights


def logits_of(weights: dict[str, np.ndarray], wiring: Wiring, tokens: TokenVectors) -> np.ndarray:
    """Each text is read alone, so that its logits do not depend on the others."""
    with ONE_AT_A_TIME, torch_threads(1), torch.random.fork_rng([]), torch.no_grad():
        try:
            network = _Network(wiring, tokens.shape[1], len(weights["hidden.bias"])).eval()
            network.load_state_dict({name: torch.tensor(each) for name, each in weights.items()})
        except (KeyError, RuntimeError) as error:
            raise InputError(
                "The model's weights do not fit its encoder. Train it again."
            ) from error
        rows = [network(*_padded(tokens, np.array([row]))) for row in range(len(tokens))]
    return torch.cat(rows).numpy() if rows else np.zeros((0, len(network.bias)))


def _batches(tokens: TokenVectors, random: np.random.Generator) -> Iterator[np.ndarray]:
    order = np.argsort(tokens.lengths + random.normal(0, _LENGTH_NOISE, len(tokens)))
    batches = np.array_split(order, math.ceil(len(order) / _BATCH))
    return (batches[at] for at in random.permutation(len(batches)))


def _padded(tokens: TokenVectors, rows: np.ndarray) -> tuple[Tensor, Tensor]:
    lengths = tokens.lengths[rows]
    places = np.arange(lengths.max())
    real = places < lengths[:, None]
    vectors = tokens.values[tokens.starts[rows, None] + places * real]
    return torch.from_numpy(vectors).float(), torch.from_numpy(real)
