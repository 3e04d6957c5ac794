"""A BattleSalvo player that fires at the cells in a fixed, scattered order."""

import json
import socket
import sys
from collections.abc import Iterable
from typing import Any

LENGTHS = {"CARRIER": 6, "BATTLESHIP": 5, "DESTROYER": 4, "SUBMARINE": 3}
Cell = tuple[int, int]
Json = dict[str, Any]


def volley(cells: Iterable[Cell]) -> Json:
    return {"coordinates": [{"x": x, "y": y} for x, y in cells]}


class Player:
    def __init__(self) -> None:
        self.intact: list[set[Cell]] = []
        self.targets: list[Cell] = []

    def setup(self, width: int, height: int, counts: dict[str, int]) -> Json:
        self.targets = [(x, y) for x in range(width) for y in range(height)]
        self.targets.sort(key=lambda cell: (cell[0] + cell[1]) % 3)
        # There are never more ships than rows, so each gets its own.
        lengths = [LENGTHS[name] for name in LENGTHS for _ in range(counts[name])]
        self.intact = [{(x, y) for x in range(n)} for y, n in enumerate(lengths)]
        fleet = [
            {"coord": {"x": 0, "y": y}, "length": n, "direction": "HORIZONTAL"}
            for y, n in enumerate(lengths)
        ]
        return {"fleet": fleet}

    def take_shots(self) -> Json:
        afloat = sum(1 for ship in self.intact if ship)
        salvo, self.targets = self.targets[:afloat], self.targets[afloat:]
        return volley(salvo)

    def report_damage(self, shots: set[Cell]) -> Json:
        hits = [cell for ship in self.intact for cell in ship & shots]
        self.intact = [ship - shots for ship in self.intact]
        return volley(hits)

    def answer(self, method: str, given: Json) -> Json:
        if method == "join":
            return {"name": "s01", "game-type": "SINGLE"}
        if method == "setup":
            return self.setup(given["width"], given["height"], given["fleet-spec"])
        if method == "take-shots":
            return self.take_shots()
        if method == "report-damage":
            return self.report_damage({(c["x"], c["y"]) for c in given["coordinates"]})
        return {}


def main() -> None:
    incoming, outgoing = sys.stdin, sys.stdout
    if len(sys.argv) == 3:
        connection = socket.create_connection((sys.argv[1], int(sys.argv[2])))
        incoming, outgoing = connection.makefile("r"), connection.makefile("w")
    player = Player()
    for line in incoming:
        request = json.loads(line)
        method = request["method-name"]
        if method == "end-game":
            return
        arguments = player.answer(method, request["arguments"])
        reply = json.dumps({"method-name": method, "arguments": arguments})
        outgoing.write(reply + "\n")
        outgoing.flush()


main()
