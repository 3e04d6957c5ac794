"""The pieces of a program, with their links and uses. `languages/reading.rs` explains these words."""

from __future__ import annotations

from typing import Sequence

ENTRY, ORDINARY, SPARE = "entry", "ordinary", "spare"
CALLS, MAY_CALL, NEEDS = "calls", "may-call", "needs"
OUTSIDE, OWN, UNCLEAR, UNLIKELY, HIDING = "outside", "own", "unclear", "unlikely", "hiding"


class Piece:
    def __init__(self, index: int, role: str, file: str) -> None:
        self.index = index
        self.role = role
        self.file = file
        self.links: list[dict[str, object]] = []
        self.uses: list[dict[str, object]] = []

    def link(self, target: Piece, kind: str, line: int | None = None) -> None:
        place = {"file": self.file, "line": line} if line else None
        self.links.append({"target": target.index, "kind": kind, "place": place})

    def use(self, name: str, line: int, meaning: str, qualifiers: Sequence[str] = ()) -> None:
        place = {"file": self.file, "line": line}
        self.uses.append({"name": name, "qualifiers": qualifiers, "place": place, "meaning": meaning})


class Reading:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []

    def add(self, role: str, file: str = "") -> Piece:
        self.pieces.append(Piece(len(self.pieces), role, file))
        return self.pieces[-1]

    def as_json(self) -> object:
        return {"pieces": [{"role": piece.role, "links": piece.links, "uses": piece.uses} for piece in self.pieces]}
