"""The neural models. All that imports PyTorch is here."""

from skyfold.errors import InputError
from skyfold.extras import missing_nets

if _missing := missing_nets():
    raise InputError(_missing)
