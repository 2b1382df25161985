"""The search for the pairing of nodes that matches most triples, by Lagrangian relaxation.

A matched edge is worth 1, shared between the node pairs at its two ends. If each node pair may
claim its shares whatever happens at the far ends, the best pairing is a linear assignment, and its
value bounds the true optimum from above. Each round moves shares from the ends that claimed them to
those that did not, which lowers the bound, and tries the round's pairing as an answer. The search
usually stops because the answer has met the bound, which proves it optimal.
"""

from typing import cast

import numpy as np

from quasiphrase.graphs.assignment import assign
from quasiphrase.graphs.compiled import Floats, Ints, inner
from quasiphrase.graphs.packing import Packed

_EPSILON = 1e-9
_PATIENCE = 8  # Rounds without a lower bound before the step shrinks.
_SHRINK = 0.7
# Passing a plain literal would make numba compile the callee a second time.
_NONE, _ZERO = cast(int, np.int64(-1)), cast(int, np.int64(0))


@inner
def _claim(
    one: Packed, two: Packed, node: int, other: int, shift: Floats, claims: Ints, count: int
) -> tuple[float, int]:
    """Return the shares that a node pair can claim. If *count* >= 0, add their arms to *claims*.

    Among arms of one role, each arm of the node with fewer takes its best counterpart.
    """
    arm, end = one.first_arm[node], one.first_arm[node + 1]
    rival, rival_end = two.first_arm[other], two.first_arm[other + 1]
    total = 0.0
    while arm < end and rival < rival_end:
        role = one.roles[arm]
        if role != two.roles[rival]:
            if role < two.roles[rival]:
                arm += 1
            else:
                rival += 1
            continue
        arms, rivals = 1, 1
        while arm + arms < end and one.roles[arm + arms] == role:
            arms += 1
        while rival + rivals < rival_end and two.roles[rival + rivals] == role:
            rivals += 1
        sign, choices = 1 - 2 * (role & 1), arms if arms > rivals else rivals
        for chooser in range(arms + rivals - choices):
            best, best_arm, best_rival = -1.0, arm, rival
            for step in range(choices):
                # Starting from a different counterpart spreads equal choices out.
                choice = chooser + step if chooser + step < choices else chooser + step - choices
                mine = arm + (choice if arms > rivals else chooser)
                theirs = rival + (chooser if arms > rivals else choice)
                share = 0.5 + sign * shift[one.edges[mine], two.edges[theirs]]
                if share > best:
                    best, best_arm, best_rival = share, mine, theirs
            total += best
            if count >= 0 and best > 0:
                claims[count], claims[count + 1], claims[count + 2] = node, best_arm, best_rival
                count += 3
        arm, rival = arm + arms, rival + rivals
    return total, count


@inner
def arm_matches(one: Packed, two: Packed, node: int, arm: int, partner: Ints) -> bool:
    """Whether the pairing carries this arm of *node* onto an arm of its partner."""
    target = partner[one.targets[arm]]
    for rival in range(two.first_arm[partner[node]], two.first_arm[partner[node] + 1]):
        if two.targets[rival] == target and two.roles[rival] == one.roles[arm]:
            return True
    return False


@inner
def _worth(one: Packed, two: Packed, gain: Floats, node: int, beside: int, partner: Ints) -> float:
    """Return what *node* earns with its partner, an edge to *beside* counting half."""
    total = gain[node, partner[node]]
    for arm in range(one.first_arm[node], one.first_arm[node + 1]):
        if arm_matches(one, two, node, arm, partner):
            total += 0.5 if beside < 0 or one.targets[arm] == beside else 1.0
    return total


@inner
def _climb(one: Packed, two: Packed, gain: Floats, partner: Ints) -> None:
    """Move and swap partners while that matches more."""
    nodes, others = gain.shape
    owner, offer = np.empty(others, np.int64), np.empty((1, others), np.float64)[0]
    for other in range(others):
        owner[other] = nodes
    for node in range(nodes):
        owner[partner[node]] = node
    improved = True
    while improved:
        improved = False
        for node in range(nodes):
            for other in range(others):
                offer[other] = gain[node, other]
            for arm in range(one.first_arm[node], one.first_arm[node + 1]):
                anchor = partner[one.targets[arm]]
                for rival in range(two.first_arm[anchor], two.first_arm[anchor + 1]):
                    if two.roles[rival] == one.roles[arm] ^ 1:
                        offer[two.targets[rival]] += 1.0
            for other in range(others):
                held, ousted = partner[node], owner[other]
                if offer[other] <= offer[held] + _EPSILON:
                    continue
                change = 0.0
                for sign in range(-1, 2, 2):
                    change += sign * _worth(one, two, gain, node, ousted, partner)
                    if ousted < nodes:
                        change += sign * _worth(one, two, gain, ousted, node, partner)
                        partner[ousted] = held if sign < 0 else other
                    partner[node] = other if sign < 0 else held
                if change > _EPSILON:
                    partner[node], owner[other], owner[held] = other, node, ousted
                    if ousted < nodes:
                        partner[ousted] = held
                    improved = True
                    break


@inner
def _value(one: Packed, two: Packed, gain: Floats, partner: Ints) -> float:
    total = 0.0
    for node in range(len(partner)):
        total += _worth(one, two, gain, node, _NONE, partner)
    return total


@inner
def best_pairing(
    one: Packed, two: Packed, gain: Floats, rounds: int, gap: float
) -> tuple[Ints, float, float]:
    """Return each node's partner, the pairing's value, and a bound on any pairing's value.

    *one* has no more nodes than *two*. *gain* is what a node pair earns apart from its edges.
    The search ends after *rounds*, or once the bound is less than *gap* above the value.
    """
    nodes, others = gain.shape
    best, partner = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    claims = np.empty(3 * len(one.roles), np.int64)
    profit = np.empty((nodes, others), np.float64)
    shift = np.empty((len(one.roles) // 2, len(two.roles) // 2), np.float64)
    slope = np.empty((len(one.roles) // 2, len(two.roles) // 2), np.float64)
    for edge in range(shift.shape[0]):
        for rival in range(shift.shape[1]):
            shift[edge, rival] = 0.0
    for node in range(nodes):
        best[node] = node  # Right at once for two equal graphs, whose nodes are in one order.
        for other in range(others):
            shares, _ = _claim(one, two, node, other, shift, claims, _NONE)
            profit[node, other] = gain[node, other] + shares
    value, bound, pace, stalled = _value(one, two, gain, best), np.inf, 1.0, 0

    for _ in range(rounds):
        relaxed = assign(profit, partner)
        stalled = 0 if relaxed < bound - _EPSILON else stalled + 1
        bound = relaxed if relaxed < bound else bound
        if stalled == _PATIENCE:
            pace, stalled = pace * _SHRINK, 0
        count = _ZERO
        for node in range(nodes):
            _, count = _claim(one, two, node, partner[node], shift, claims, count)
        _climb(one, two, gain, partner)
        found = _value(one, two, gain, partner)
        if found > value + _EPSILON:
            value = found
            for node in range(nodes):
                best[node] = partner[node]
        if bound - value < gap:
            break

        for at in range(0, count, 3):
            slope[one.edges[claims[at + 1]], two.edges[claims[at + 2]]] = 0.0
        disputed = count // 3
        for at in range(0, count, 3):
            edge, rival = one.edges[claims[at + 1]], two.edges[claims[at + 2]]
            disputed -= 2 * (slope[edge, rival] != 0)
            slope[edge, rival] += 1 - 2 * (one.roles[claims[at + 1]] & 1)
        step = pace * (relaxed - value) / (disputed + _EPSILON)
        for at in range(0, count, 3):
            arm, counterpart = claims[at + 1], claims[at + 2]
            edge, rival = one.edges[arm], two.edges[counterpart]
            if slope[edge, rival] == 0:
                continue
            moved = shift[edge, rival] - step * slope[edge, rival]
            shift[edge, rival] = 0.5 if moved > 0.5 else moved if moved > -0.5 else -0.5
            node, other = claims[at], 0
            while two.first_arm[other + 1] <= counterpart:
                other += 1
            for _ in range(2):
                shares, _ = _claim(one, two, node, other, shift, claims, _NONE)
                profit[node, other] = gain[node, other] + shares
                node, other = one.targets[arm], two.targets[counterpart]
    return best, value, bound
