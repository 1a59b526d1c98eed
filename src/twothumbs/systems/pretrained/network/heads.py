"""Networks that give one row for each window: its vector, or a score for each label."""

import torch
from safetensors.torch import load_file
from torch import Tensor

from twothumbs.systems.pretrained.network.loading import load_classifier, load_encoder
from twothumbs.systems.pretrained.recipe import Projection, read_recipe
from twothumbs.systems.pretrained.snapshot import Snapshot


class WindowEncoder(torch.nn.Module):
    """An encoder, followed by its own pooling and whatever comes after that."""

    def __init__(self, snapshot: Snapshot, layers: int | None) -> None:
        super().__init__()
        self.recipe = read_recipe(snapshot)
        self.body = load_encoder(snapshot, layers)
        dense = [part for each in self.recipe.projections for part in _dense(snapshot, each)]
        self.projections = torch.nn.Sequential(*dense)

    def forward(self, ids: Tensor, lead: int, mask: Tensor | None = None) -> Tensor:
        pooled = self.projections(self.pooled(ids, lead, mask))
        return torch.nn.functional.normalize(pooled) if self.recipe.normalize else pooled

    def pooled(self, ids: Tensor, lead: int, mask: Tensor | None = None) -> Tensor:
        """`lead` tokens come before the text. `mask` is 0 for the padding after it."""
        states = self.body(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        counted = torch.ones_like(ids) if mask is None else mask.clone()
        if not self.recipe.pools_prefix:
            counted[:, : min(lead, ids.shape[1] - 1)] = 0
        return torch.cat([_pool(mode, states, counted) for mode in self.recipe.pooling], dim=1)


class WindowTokens(torch.nn.Module):
    """An encoder's vector for each token after the opening mark and the prefix."""

    def __init__(self, encoder: torch.nn.Module) -> None:
        super().__init__()
        self.body = encoder.body

    def forward(self, ids: Tensor, lead: int) -> Tensor:
        return self.body(input_ids=ids).last_hidden_state[:, min(lead, ids.shape[1] - 1) :]


class WindowClassifier(torch.nn.Module):
    """A classifier as it was published."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.body = load_classifier(snapshot)
        if self.body.config.pad_token_id is None:
            self.body.config.pad_token_id = -1  # GPT-2 refuses a batch without one. None is padded.

    def forward(self, ids: Tensor, lead: int) -> Tensor:
        return self.body(input_ids=ids).logits


class TunableClassifier(torch.nn.Module):
    """An encoder, with a new linear layer on its pooled vector."""

    def __init__(self, snapshot: Snapshot, layers: int | None, classes: int) -> None:
        super().__init__()
        self.encoder = WindowEncoder(snapshot, layers)
        self.encoder.projections.requires_grad_(False)
        # The table of tokens holds many of the weights, and a small corpus meets few of its rows.
        self.encoder.body.get_input_embeddings().requires_grad_(False)
        width = self.encoder.body.config.hidden_size * len(self.encoder.recipe.pooling)
        self.head = torch.nn.utils.skip_init(torch.nn.Linear, width, classes)
        for weights in self.head.parameters():
            torch.nn.init.zeros_(weights)

    def forward(self, ids: Tensor, lead: int, mask: Tensor | None = None) -> Tensor:
        pooled = self.encoder.pooled(ids, lead, mask)
        # Encoders' vectors differ widely in length, and one rate of learning must suit them all.
        return self.head(torch.nn.functional.layer_norm(pooled, pooled.shape[1:]))

    def trainable(self) -> dict[str, Tensor]:
        return {name: each for name, each in self.named_parameters() if each.requires_grad}


def _pool(mode: str, states: Tensor, counted: Tensor) -> Tensor:
    """One vector from those of the counted tokens, as sentence-transformers defines each mode."""
    places = counted * torch.arange(1, counted.shape[1] + 1, device=counted.device)
    rows = torch.arange(len(states), device=states.device)
    match mode:
        case "cls":
            return states[rows, counted.argmax(dim=1)]
        case "lasttoken":
            return states[rows, places.argmax(dim=1)]
        case "max":
            return states.masked_fill(counted[..., None] == 0, -torch.inf).amax(dim=1)
    weights = (places if mode == "weightedmean" else counted)[..., None].float()
    total = weights.sum(dim=1)
    return (states * weights).sum(dim=1) / (total.sqrt() if "sqrt" in mode else total)


def _dense(snapshot: Snapshot, projection: Projection) -> list[torch.nn.Module]:
    stored = load_file(snapshot.folder() / projection.weights_file)
    weights = {name.removeprefix("linear."): each.float() for name, each in stored.items()}
    outputs, inputs = weights["weight"].shape
    layer = torch.nn.Linear(inputs, outputs, bias="bias" in weights, device="meta")
    layer.load_state_dict(weights, assign=True)
    return [layer, getattr(torch.nn, projection.activation)()]
