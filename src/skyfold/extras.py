"""Whether the optional libraries are there, told without importing them."""

from importlib.util import find_spec

_NETS = ("torch", "safetensors", "huggingface_hub")
_SATELLITE = ("dask", "h5py", "netCDF4", "pyorbital", "pyresample", "satpy", "xarray")


def missing_nets() -> str | None:
    """What to install, if networks cannot run."""
    if all(map(find_spec, _NETS)):
        return None
    return "networks need PyTorch; run pip install 'PATH[nets]' on Skyfold's checkout or wheel"


def missing_satellite() -> str | None:
    """What to install, if satellite files cannot be read."""
    if all(map(find_spec, _SATELLITE)):
        return None
    return (
        "satellite files need more libraries; "
        "run pip install 'PATH[satellite]' on Skyfold's checkout or wheel"
    )
