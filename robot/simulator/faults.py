"""The options of a simulated port's URL, and the noise that they put on its cable."""

from random import Random
from typing import Annotated, Self
from urllib.parse import parse_qsl

from pydantic import Field, ValidationError

from ...support import InputError
from ...support.settings import Settings

Chance = Annotated[float, Field(ge=0, le=1)]
ActionNumber = Annotated[int | None, Field(ge=1)]
MISHAPS = ("reset", "unplug", "hang", "silent", "babble", "button", "slip")


class Options(Settings):
    rig: str | None = None
    state: str | None = None
    ask: bool = False  # the person gets every question, as at a real rig
    seed: int = Field(default=0, ge=0, lt=2**63)
    corrupt: Chance = 0  # of each byte, each way
    drop: Chance = 0
    repeat: Chance = 0  # of each burst of bytes: one of the last few comes again
    stall: float | None = Field(default=None, gt=0)
    backlash: float = Field(default=0, ge=0, le=30)  # degrees by which a layer falls short of its motor
    cut: float | None = Field(default=None, gt=0, le=45)  # degrees of overlap that the cube takes
    reverse_cut: float | None = Field(default=None, gt=0, le=45)
    reset: ActionNumber = None
    unplug: ActionNumber = None
    hang: ActionNumber = None
    silent: ActionNumber = None
    babble: ActionNumber = None
    button: ActionNumber = None
    slip: ActionNumber = None
    after: float = Field(default=0.03, ge=0, le=30)  # seconds into that action

    def mishaps(self) -> dict[str, int]:
        """The number of the action at which each strikes."""
        return {name: number for name in MISHAPS if (number := getattr(self, name))}

    @classmethod
    def of(cls, url: str) -> Self:
        address, _, query = url.partition("?")
        scheme, _, rest = address.partition("://")
        if rest.strip("/"):
            raise InputError(f"{url} needs a ? before its options, as in {scheme}://?drop=0.01&seed=1")
        pairs = [(key.lower(), value) for key, value in parse_qsl(query, keep_blank_values=True)]
        if len(dict(pairs)) < len(pairs):
            raise InputError(f"{url} has an option twice. Give each once.")
        try:
            return cls.model_validate(dict(pairs))
        except ValidationError as error:
            first = error.errors()[0]
            problem = "no such option" if first["type"] == "extra_forbidden" else first["msg"].lower()
            raise InputError(
                f"{first['loc'][0]} in {url}: {problem}. The options are {', '.join(cls.model_fields)}."
            ) from None


class Cable:
    """One direction of a link."""

    def __init__(self, options: Options, rng: Random) -> None:
        self._options, self._rng = options, rng
        self._recent: list[bytes] = []

    def carry(self, data: bytes) -> bytes:
        options, chance = self._options, self._rng.random
        if data and options.repeat:
            self._recent = [*self._recent[-3:], data]
            if chance() < options.repeat:
                data += self._rng.choice(self._recent)
        if options.drop:
            data = bytes(byte for byte in data if chance() >= options.drop)
        if options.corrupt:
            data = bytes(byte ^ self._rng.randrange(1, 256) if chance() < options.corrupt else byte for byte in data)
        return data
