"""Commented TOML files with a format version: read with every key checked, and saved around a user's own edits."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import tomlkit
import tomlkit.items
from pydantic import ValidationError
from tomlkit.exceptions import TOMLKitError

from ..support import InputError, atomic_write, config_folder, read_text

FORMAT = 1
MAX_CHARACTERS = 100_000
_NAME = re.compile(r"\w[\w .+-]{0,63}")
_T = TypeVar("_T")

Comment = Callable[[tuple[str, ...]], str | None]  # for a key, given with the tables that hold it


class BadKey(InputError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")


def locate(name_or_path: str | Path, kind: str) -> Path:
    """A name stands for a file in the config folder's subfolder `kind`."""
    text = str(name_or_path)
    if isinstance(name_or_path, Path) or re.search(r"[/\\]|\.toml$", text, re.IGNORECASE):
        return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's own fails on an unknown user
    if not _NAME.fullmatch(text):
        raise InputError(f"{text[:70]!r} cannot name a profile. Use up to 64 letters, digits and dashes, or a path.")
    return config_folder() / kind / f"{spelt(text, saved_names(kind))}.toml"


def saved_names(kind: str) -> list[str]:
    return sorted(path.stem for path in (config_folder() / kind).glob("*.toml") if _NAME.fullmatch(path.stem))


def spelt(word: _T, known: Collection[str]) -> _T | str:
    """The known word that this is in another letter case, or else itself."""
    if not isinstance(word, str) or word in known:
        return word
    return next((each for each in known if each.lower() == word.lower()), word)


def read(path: Path) -> dict[str, Any]:
    """The file's values, without its format."""
    values = _parse(path).unwrap()
    version = values.pop(spelt("format", values), None)
    if type(version) is not int or version < 1:
        problem = "it is missing" if version is None else f"it must be a version number, not {version!r:.40}"
        raise InputError(f"{path}: format: {problem}. Begin the file with `format = {FORMAT}`.")
    if version > FORMAT:
        raise InputError(f"{path}: format: {version} is newer than this cubebot's {FORMAT}. Upgrade cubebot.")
    return values


def _parse(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(read_text(path, MAX_CHARACTERS))
    except (TOMLKitError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {str(error).rstrip('.')}. Correct the file.") from None


def check_keys(table: object, known: Collection[str], within: str = "", required: Collection[str] = ()) -> None:
    """Put each key into its own letter case. Refuse a misspelt one by name, before it is reported as missing."""
    if not isinstance(table, dict):
        raise BadKey(within, "it must be a table of keys and values")
    prefix = within + "." * bool(within)
    for given, value in [(given, table.pop(given)) for given in list(table)]:
        if (key := spelt(given, known)) not in known:
            near = get_close_matches(key, known, 1)
            hint = f"did you mean {near[0]}?" if near else f"the keys here are {', '.join(known) or 'none'}"
            raise BadKey(prefix + key, f"no such key ({hint})")
        if key in table:
            raise BadKey(prefix + key, "it is there twice")
        table[key] = value
    for key in required:
        if key not in table:
            raise BadKey(prefix + key, "it is missing")


@contextmanager
def checking(path: Path, within: str = "") -> Iterator[None]:
    """Report a bad value with its file and key."""
    try:
        yield
    except BadKey as error:
        raise InputError(f"{path}: {error}. Correct the file.") from None
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in (within, *first["loc"]) if part not in ("", "int", "str", "[key]"))
        problem = first["msg"].removeprefix("Value error, ").rstrip(".")
        if first["type"] != "value_error":
            given = "it is missing" if first["type"] == "missing" else f"not {first['input']!r:.40}"
            problem = given if first["type"] == "missing" else f"{re.sub('^Input', 'it', problem)}, {given}"
        raise InputError(f"{path}: {key + ': ' * bool(key)}{problem}. Correct the file.") from None


def write(path: Path, values: Mapping[str, Any], heading: str, comment: Comment) -> None:
    """Set these top-level keys, or remove those that are None. All else in the file stays as it is."""
    if path.exists():
        read(path)
        document = _parse(path)
    else:
        document = tomlkit.document()
        for line in heading.splitlines():
            document.add(tomlkit.comment(line))
    _merge(document, {"format": FORMAT, **values}, (), comment)
    with atomic_write(path.resolve()) as file:  # through a link, not over it
        file.write(tomlkit.dumps(document).encode())


def _merge(table: MutableMapping[str, Any], values: Mapping[str, Any], at: tuple[str, ...], comment: Comment) -> None:
    for name, value in values.items():
        here, key = (*at, name), spelt(name, table)
        if value is None:
            table.pop(key, None)
        elif isinstance(value, Mapping) and isinstance(table.get(key), MutableMapping):
            _merge(table[key], {spelt(old, value): None for old in table[key]} | dict(value), here, comment)
        elif key not in table:
            if value == {}:
                continue
            table[key] = _item(value, here, None if isinstance(table, tomlkit.items.InlineTable) else comment)
        elif table[key] != value:
            table[key] = _item(value, here, None)  # tomlkit keeps the comment on the line


def _item(value: object, at: tuple[str, ...], comment: Comment | None) -> tomlkit.items.Item:
    if not isinstance(value, Mapping):
        item = tomlkit.item(int(value) if isinstance(value, float) and value.is_integer() else value)
        if isinstance(item, tomlkit.items.Array) and len(item.as_string()) > 60:
            item.multiline(True)
    elif len(at) > 2 or comment is None:
        item = tomlkit.inline_table()
        item.update({key: _item(each, (*at, key), None) for key, each in value.items() if each is not None})
    else:
        item = tomlkit.table(bool(value) and all(isinstance(each, Mapping) for each in value.values()))
        _merge(item, value, at, comment)
    if comment and (text := comment(at)):
        item.trivia.comment_ws, item.trivia.comment = "  ", f"# {text}"
    return item
