"""A network's weights on disk, as safetensors: loading them runs no code."""

from pathlib import Path

from safetensors.torch import save
from torch import nn


def save_weights(network: nn.Module, path: Path) -> None:
    """Write a network's weights as safetensors."""
    tensors = {name: value.cpu().contiguous() for name, value in network.state_dict().items()}
    # `save_file` would make the file private to its owner.
    path.write_bytes(save(tensors))
