"""Nightdesk: a personal assistant whose mind is a folder of markdown under git."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nightdesk.assistant import Assistant
    from nightdesk.errors import NightdeskError, PrivacyRefusal, UsageError
    from nightdesk.stopping import Stopped, StopToken

# Before any library is imported: several report home unless told not to.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ANONYMIZED_TELEMETRY"] = "False"
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
# Our matrices are small, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__version__ = "0.1.0"
__all__ = ["Assistant", "NightdeskError", "PrivacyRefusal", "StopToken", "Stopped", "UsageError"]
_MODULES = {"Assistant": "assistant", "StopToken": "stopping", "Stopped": "stopping"}


def __getattr__(name: str) -> object:
    """On first use, so that importing the package stays instant."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"nightdesk.{_MODULES.get(name, 'errors')}"), name)
