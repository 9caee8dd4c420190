"""A machine, boiled down to one look-up for each letter.

A machine can make the same letters in many ways, and which is cheapest shows only later. So a state here is a short
list of the nodes that may still lie on the cheapest way, with how far each lags: the subset construction, with
weights. States that differ only by a rotation of the cube are stored once, each in a frame of its own.

Prices are then put in the same unit for every machine: one NAT more buys e times as many sequences.
"""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from ..facets import symmetry_products
from ..kernels import Array, kernel
from ..store import Record
from .letters import LETTERS, letter_conjugates, undoing
from .machine import NEVER, Machine

NAT = 8
FORBIDDEN = 255
BACKWARDS = 1  # of a guide's two tariffs, the one for the machine run backwards
MAX_STATES = 32768
_NO_AXIS = 3
_RIVALS = 16  # nodes in one state
_TICKS_PER_TURN = (16, 20)  # for the cheapest turn: whichever rounds the other costs better
_MOST_LAG, _LAG_STEP = 64, 4  # in ticks

# State 0 is the start. `reframe` takes a letter from the following state's frame to this one's.
TARIFF = {
    "price": (np.uint8, (MAX_STATES, LETTERS)),
    "following": (np.uint16, (MAX_STATES, LETTERS)),
    "reframe": (np.uint8, (MAX_STATES, LETTERS)),
    "closing": (np.int16, (MAX_STATES,)),  # the price of ending here
}


class _Hops(NamedTuple):
    """The machine from turn to turn. The last row of `prices` and `closing` is the start."""

    prices: np.ndarray  # [node, letter, node]
    images: np.ndarray  # [way, node]: the node once the cube is renamed, so that this way becomes the first
    outlook: np.ndarray  # [node]: how much dearer than usual the next few letters are
    handicap: np.ndarray  # [p, q]: the most that any letters can cost more from p than from q
    closing: np.ndarray  # [node]


def ticks_of(machine: Machine) -> np.ndarray:
    """Each edge's cost as a small whole number. No turn is free, or there would be no end to them."""
    cheapest_turn = max(machine.costs[machine.letters > 0].min(), machine.costs.max() / 100, 1e-6)
    shares = np.unique(machine.costs) / cheapest_turn
    scale = min(_TICKS_PER_TURN, key=lambda scale: round(abs(np.round(shares * scale) / scale - shares).max(), 2))
    ticks = np.round(machine.costs / cheapest_turn * scale).astype(np.int32)
    return np.where(machine.letters > 0, np.maximum(ticks, scale), ticks)


def fill_tariff(tariff: Record, machine: Machine, any_way: bool) -> None:
    """With `any_way`, the cube may be held in any way at the start."""
    _put_in_nats(tariff, *_subsets(tariff, _hops(machine, any_way), machine.ways))


def _hops(machine: Machine, any_way: bool) -> _Hops:
    # Hops are worked out for one way of holding the cube; the others follow by renaming its faces.
    ways, ticks = len(machine.ways), ticks_of(machine)
    nodes = np.flatnonzero(np.isin(machine.poses, machine.poses[machine.targets[machine.letters > 0]]))
    every = np.arange(len(machine.poses))
    start = np.isin(machine.poses, [*machine.starts]) & (any_way | (every % ways == 0))
    begins = np.where(np.column_stack([every[:, None] == nodes[::ways], start]), 0, NEVER)
    costs = np.concatenate([machine.spread(begins, axis + 15, ticks) for axis in range(0, LETTERS, 16)])
    closing = costs[0, np.isin(machine.poses, [*machine.ends])].min(axis=0)
    costs[::16] = NEVER
    *upright, opening = costs[:, nodes].transpose(2, 0, 1)

    renamed = machine.way_numbers[symmetry_products()[undoing()[machine.ways]][:, machine.ways]]
    poses, held = np.divmod(np.arange(len(nodes)), ways)
    images = poses * ways + renamed[:, held]
    seen = letter_conjugates()[machine.ways]
    prices = np.repeat(opening[None], len(nodes) + 1, axis=0)
    for node, (pose, way) in enumerate(zip(poses, held, strict=True)):
        prices[node] = upright[pose][seen[way]][:, images[way]]

    # Look four letters ahead. Nodes that have no handicap against each other are twins, and one stands for all.
    allowed = opening.min(axis=1) < NEVER
    outlook, handicap = np.zeros(len(nodes)), np.zeros((len(nodes), len(nodes)), np.int32)
    for _ in range(4):
        outlook = (np.array(upright)[:, allowed] + outlook).min(axis=2).mean(axis=1)[poses]
        most = np.zeros((len(upright), len(nodes)), np.int32)
        for pose, letter in np.ndindex(len(upright), LETTERS):
            if allowed[letter]:
                reply = (upright[pose][letter][:, None] + handicap).min(axis=0)
                np.maximum(most[pose], (reply - prices[:-1, letter]).max(axis=1), out=most[pose])
        handicap = most[poses[:, None], images[held]]
    twins = ((handicap == 0) & (handicap.T == 0)).argmax(axis=0)
    return _Hops(prices, twins[images], outlook.round().astype(int), handicap, np.append(closing[poses], closing[-1]))


def _subsets(tariff: Record, hops: _Hops, ways: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fill in how states follow each other, and give their prices and closing prices in ticks.

    States are made cheapest first. Once there are enough, a list is taken for the known one that begins most like it.
    """
    rivals = np.full((MAX_STATES, _RIVALS, 2), -1, np.int16)
    rivals[0, 0] = len(hops.handicap), 0
    last_axis = np.full(MAX_STATES, _NO_AXIS, np.uint8)  # of the letter that led to each state
    prices = np.full((MAX_STATES, LETTERS), NEVER)
    axes, back = letter_conjugates()[ways] >> 4, undoing()[ways]
    found, frames = np.zeros((LETTERS, _RIVALS, 2), np.int16), np.zeros(LETTERS, int)
    costs, entry = np.zeros(len(hops.handicap), np.int32), found[0, 0].nbytes
    known: list[dict[bytes, int]] = [{}, {}, {}]  # by axis: every beginning of every list
    waiting, count, enough = [(0, 0)], 1, MAX_STATES - len(known) * len(costs)
    while waiting:
        spent, state = heappop(waiting)
        _successors(rivals[state], last_axis[state], *hops[:4], costs, found, frames, prices[state])
        tariff["reframe"][state] = back[frames]
        letters = np.flatnonzero(prices[state] < NEVER)
        for letter, axis in zip(letters.tolist(), axes[frames[letters], letters].tolist(), strict=True):
            key, lists = found[letter].tobytes(), known[axis]
            if count >= enough and key not in lists:
                end = entry
                while key[: end + entry] in lists:
                    end += entry
                key = key[:end]
            if key not in lists:
                rivals[count], last_axis[count] = found[letter], axis
                for end in range(len(key), 0, -entry):
                    lists.setdefault(key[:end], count)
                heappush(waiting, (spent + int(prices[state, letter]), count))
                count += 1
            tariff["following"][state, letter] = lists[key]
    nodes, lags = rivals[:count].T
    return prices[:count], np.where(nodes < 0, NEVER, hops.closing[nodes] + lags).min(axis=0)


@kernel
def _successors(
    rivals: Array,
    axis: int,
    prices: Array,
    images: Array,
    outlook: Array,
    handicap: Array,
    costs: Array,
    found: Array,
    frames: Array,
    price: Array,
) -> None:
    """For each letter: its price, the rivals after it, best first, and the way that makes their frame."""
    for letter in range(LETTERS):
        for node in range(len(costs)):
            costs[node] = NEVER
        for rival in range(_RIVALS):
            found[letter, rival, 0] = found[letter, rival, 1] = -1
            if rivals[rival, 0] >= 0 and letter >> 4 != axis:
                offers, lag = prices[rivals[rival, 0], letter], rivals[rival, 1]
                for node in range(len(costs)):
                    costs[node] = min(costs[node], offers[node] + lag)
        limit, price[letter] = NEVER // 2, NEVER
        frame = 0
        for rival in range(_RIVALS):
            best = 0
            rank = NEVER << 16
            for node in range(len(costs)):
                this = (costs[node] + outlook[node] << 16) + images[frame, node]
                if this < rank:
                    best = node
                    rank = this
            cost = costs[best]
            if cost + outlook[best] > limit:
                break
            if rival == 0:
                limit, price[letter] = cost + outlook[best] + _MOST_LAG, cost
                for way in range(len(images)):
                    if images[way, best] < images[frame, best]:
                        frame = way
            found[letter, rival, 0] = images[frame, best]
            found[letter, rival, 1] = (cost - price[letter] + _LAG_STEP // 2) // _LAG_STEP * _LAG_STEP
            for node in range(len(costs)):
                if costs[node] >= cost + handicap[best, node]:
                    costs[node] = NEVER
        frames[letter] = frame


def _put_in_nats(tariff: Record, prices: np.ndarray, closing: np.ndarray) -> None:
    """Find the rate at which sequences multiply with their cost, and how many lead on from each state."""
    count = len(prices)
    following = np.where(prices < NEVER, tariff["following"][:count], 0)
    rate, plenty = 1 / _TICKS_PER_TURN[0], np.ones(count)
    for _ in range(60):
        shares = np.exp(-rate * prices) * plenty[following]
        growth = shares.sum() / plenty.sum()
        rate += np.log(growth) / np.average(prices, weights=shares) / 2
        plenty = shares.sum(axis=1) / shares.sum() + plenty / plenty.sum()
    worth = np.log(plenty)
    nats = rate * prices + worth[:, None] - worth[following]
    tariff["price"][:count] = np.clip(np.round(NAT * nats), 0, FORBIDDEN)
    ending = rate * closing + worth
    tariff["closing"][:count] = np.round(NAT * (ending - ending[1:].mean()))
