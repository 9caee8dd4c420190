"""The page's "I'm lost": it asks for the colours of a few stickers, and leads back to the solution."""

from ...cube import FACES
from ...support import InputError
from ..guide.lost import Lost
from .session import Session


class Learning:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._lost: Lost | None = None
        session.on_change.append(self.end)
        self.end()

    def get_lost(self, made: int) -> None:
        with self._session.unless_running():
            self._ask(Lost.at(self._session.guide_at(made), made))

    def answer(self, answer: str) -> None:
        """A colour for the sticker that was asked, "yes" or "no" for the cube that was found, or "cancel"."""
        with self._session.unless_running():
            lost = self._lost
            if answer == "cancel":
                self.end()
            elif lost and lost.sticker is not None and answer in lost.guide.scheme.colours:
                self._ask(lost.answered(answer))
            elif lost and lost.found and answer == "no":
                self._ask(lost.denied())
            elif lost and lost.found and answer == "yes":
                self._session.go_on(lost.guide.after(lost.found.slip))
            else:
                raise InputError("That question is no longer open. Answer the one that the page shows now.")

    def end(self) -> None:
        self._ask(None)

    def _ask(self, lost: Lost | None) -> None:
        self._lost = lost
        self._session.store.post(lost=lost and _lost_view(lost))


def _lost_view(lost: Lost) -> dict[str, object]:
    """With a question, the cube shows only the stickers that are beyond doubt."""
    shown: dict[str, object] = {"hold": lost.hold.words, "asked": lost.asked}
    if lost.found:
        return shown | {"colours": lost.found.colours}
    if lost.sticker is None:
        return shown
    by_sticker = zip(*(each.colours for each in lost.candidates), strict=True)
    return shown | {
        "colours": [seen[0] if len(set(seen)) == 1 else None for seen in by_sticker],
        "question": lost.question,
        "sticker": lost.sticker,
        "seen_from": FACES[lost.sticker // lost.guide.state.size**2],
    }
