"""The reference answers, one module per chapter. Each stands alone and needs only NumPy."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]


def __getattr__(name: str) -> Any:
    """`solutions.cost` is the `cost` of whichever module has one, so chapters need no listing."""
    for module in _MODULES:
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"no file in solutions/ defines {name}. Check its spelling, or add it.")
