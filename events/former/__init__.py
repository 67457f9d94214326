"""Keeps released import paths and names working, with a DeprecationWarning.

Nothing in Tablelog itself uses a former name. To move or rename something, add it to `table.py`.
"""

import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from events.former.table import MOVED, RENAMED


def _places(module: str, name: str) -> Iterator[tuple[ModuleType, str]]:
    """Where a former name may be now, as a module and a name in it."""
    if now := RENAMED.get(f"{module}:{name}"):
        home, _, name = now.partition(":")
        yield import_module(home), name
    else:
        yield from ((import_module(home), name) for home in MOVED.get(module, "").split())


def _place_of(module: str, name: str) -> tuple[ModuleType, str] | None:
    places = () if name.startswith("__") else _places(module, name)
    return next(((home, now) for home, now in places if now in vars(home)), None)


class _WithFormerNames(ModuleType):
    """Getting or setting a name that it no longer has goes to that name's new home."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__" and self.__spec__ and not self.__spec__.origin:
            return [one for one in dir(self) if not one.startswith("_")]
        if f"{self.__name__}.{name}" in MOVED:
            return import_module(f"{self.__name__}.{name}")
        if not (place := _place_of(self.__name__, name)):
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        home, now = place
        _warn(f"{self.__name__}.{name}", f"{home.__name__}.{now}")
        return getattr(home, now)

    def __setattr__(self, name: str, value: object) -> None:
        own = name in vars(self) or isinstance(value, ModuleType)
        if place := None if own else _place_of(self.__name__, name):
            _REPLACED.setdefault((self.__name__, name), []).append(getattr(*place))
            setattr(*place, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        """`mock.patch` ends by deleting what it set, and expects the original to show again."""
        if (earlier := _REPLACED.get((self.__name__, name))) and (
            place := _place_of(self.__name__, name)
        ):
            setattr(*place, earlier.pop())
        else:
            super().__delattr__(name)


class _Moved(_WithFormerNames):
    """Stands in for a module that is gone."""

    def __dir__(self) -> list[str]:
        homes = map(import_module, MOVED[self.__name__].split())
        renamed = (old.partition(":") for old in RENAMED)
        own = [name for module, _, name in renamed if module == self.__name__]
        return [*own, *(name for home in homes for name in vars(home))]


class _Finder:
    """It is its own loader. Importing importlib.abc would add 30 ms to every command."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname not in _MODULES:
            return None
        # A folder that is left with only bytecode would pass for a package, with no origin.
        if (spec := PathFinder.find_spec(fullname, path)) and spec.origin and spec.loader:
            spec.loader.create_module = lambda spec: _WithFormerNames(spec.name)  # type: ignore[method-assign]
            return spec
        return ModuleSpec(fullname, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        _warn(spec.name, MOVED[spec.name].split()[0])
        return _Moved(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It has no code of its own."""


def _warn(old: str, now: str) -> None:
    """Names the caller's own line, or Python would hide the warning as a library's."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith((__name__, "importlib")):
        level += not frame.f_code.co_filename.startswith("<frozen importlib._bootstrap")
        frame = frame.f_back
    warnings.warn(f"{old} is now {now}", DeprecationWarning, stacklevel=level)


_MODULES = {
    *MOVED,
    *(old.partition(":")[0] for old in RENAMED),
    *(old.rpartition(".")[0] for old in MOVED),
}
_REPLACED: dict[tuple[str, str], list[object]] = {}
sys.meta_path.insert(0, _Finder())
