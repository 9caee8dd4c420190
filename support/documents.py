"""Commented TOML files with a format version: read with every key checked, and saved around a user's own edits."""

import os
import re
import sys
from collections.abc import Callable, Collection, Mapping, MutableMapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeGuard, TypeVar

import tomlkit
import tomlkit.items
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic_core import ErrorDetails
from tomlkit.exceptions import TOMLKitError

from .errors import InputError
from .files import atomic_write, read_text
from .folders import config_folder
from .settings import Settings, spelt

FORMAT = 1
MAX_CHARACTERS = 100_000
_NAME = re.compile(r"\w[\w .+-]{0,63}")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\..*)?", re.IGNORECASE)  # in any folder
_Model = TypeVar("_Model", bound=BaseModel)

Comment = Callable[[tuple[str, ...]], str | None]  # for a key, given with the tables that hold it


def locate(name_or_path: str | Path, kind: str) -> Path:
    """A name stands for a file in the config folder's subfolder `kind`."""
    text = str(name_or_path)
    if isinstance(name_or_path, Path) or re.search(r"[/\\]|\.toml$", text, re.IGNORECASE):
        return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's own fails on an unknown user
    if not _NAME.fullmatch(text):
        raise InputError(f"{text[:70]!r} cannot name a profile. Use up to 64 letters, digits and dashes, or a path.")
    if sys.platform == "win32" and _WINDOWS_DEVICE.fullmatch(text):
        raise InputError(f"{text} cannot name a profile, as Windows keeps that name for a device. Choose another.")
    return config_folder() / kind / f"{spelt(text, saved_names(kind))}.toml"


def saved_names(kind: str) -> list[str]:
    return sorted(path.stem for path in (config_folder() / kind).glob("*.toml") if _NAME.fullmatch(path.stem))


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


def checked(model: type[_Model], values: object, path: Path, within: str = "") -> _Model:
    """The values as this model. A mistake is reported with its file and its key."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and it is the misspelling that the user must see.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = ".".join(str(part) for part in (within, *first["loc"]) if part not in ("", "int", "str", "[key]"))
        raise InputError(f"{path}: {key + ': ' * bool(key)}{_in_words(first, model)}. Correct the file.") from None


def table_of(entries: Mapping[str, Any], *, open_ended: bool = False, optional: Collection[str] = ()) -> type[Settings]:
    """A model for a table that has just these keys, each with a value of the given type."""
    fields: dict[str, Any] = {
        f"key_{at}": (kind, Field(None if key in optional else ..., alias=key))
        for at, (key, kind) in enumerate(entries.items())
    }
    return create_model("Table", __base__=OpenSettings if open_ended else Settings, **fields)


class OpenSettings(Settings):
    """Its other keys are left to another model."""

    model_config = ConfigDict(extra="allow")


def _in_words(error: ErrorDetails, model: type[BaseModel]) -> str:
    problem = error["msg"].removeprefix("Value error, ").rstrip(".")
    match error["type"]:
        case "extra_forbidden":
            known = _keys_of(model, error["loc"][:-1])
            near = get_close_matches(str(error["loc"][-1]), known, 1)
            hint = f"did you mean {near[0]}?" if near else f"the keys here are {', '.join(known) or 'none'}"
            return f"no such key ({hint})"
        case "missing":
            return "it is missing"
        case "model_type" | "dict_type":
            return "it must be a table of keys and values"
        case "value_error":
            return problem
    return f"{re.sub('^Input', 'it', problem)}, not {error['input']!r:.40}"


def _keys_of(model: type[BaseModel], tables: Sequence[str | int]) -> list[str]:
    """The keys of a table within the model, from its JSON schema."""
    table = whole = model.model_json_schema()
    for name in tables:
        table = table.get("properties", {}).get(name) or table.get("additionalProperties") or {}
        if reference := table.get("$ref"):
            table = whole["$defs"][reference.rpartition("/")[2]]
    return list(table.get("properties", ()))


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
        elif _is_tables(value) and _is_tables(table.get(key)) and len(value) == len(table[key]):
            for old, new in zip(table[key], value, strict=True):
                _merge(old, {spelt(each, new): None for each in old} | dict(new), here, comment)
        elif _is_tables(value) or (_is_tables(table.get(key)) and isinstance(value, Mapping)):
            table.pop(key, None)
            table[key] = _item(value, here, comment)
        elif key not in table:
            if value == {}:
                continue
            table[key] = _item(value, here, None if isinstance(table, tomlkit.items.InlineTable) else comment)
        elif table[key] != value:
            table[key] = _item(value, here, None)  # tomlkit keeps the comment on the line


def _is_tables(value: object) -> TypeGuard[list[Any]]:
    """Whether it is what TOML writes as `[[name]]`, once for each."""
    return isinstance(value, list) and bool(value) and all(isinstance(each, Mapping) for each in value)


def _item(value: object, at: tuple[str, ...], comment: Comment | None) -> tomlkit.items.Item:
    if comment and _is_tables(value):
        tables = tomlkit.aot()
        tables.extend(_item(each, at, comment) for each in value)
        return tables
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
