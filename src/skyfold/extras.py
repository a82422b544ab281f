"""Whether the optional libraries are there, told without importing them."""

from importlib.util import find_spec

_NETS = ("torch", "safetensors", "huggingface_hub")


def missing_nets() -> str | None:
    """What to install, if networks cannot run."""
    if all(map(find_spec, _NETS)):
        return None
    return "networks need PyTorch; run pip install 'PATH[nets]' on Skyfold's checkout or wheel"
