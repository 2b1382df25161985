"""The linear assignment problem, solved inside compiled code, where scipy cannot be called."""

import numpy as np

from quasiphrase.graphs.compiled import Floats, Ints, compiled


@compiled
def assign(profit: Floats, partner: Ints) -> float:
    """Give each row its own column, in *partner*, for the greatest total, which is returned.

    There must be no more rows than columns. The method is shortest augmenting paths.
    """
    rows, columns = profit.shape
    reals, integers = np.empty((3, columns), np.float64), np.empty(3 * columns, np.int64)
    price, distance, surplus = reals[0], reals[1], reals[2]
    owner = integers[0:columns]
    previous, waiting = integers[columns : 2 * columns], integers[2 * columns : 3 * columns]
    for column in range(columns):
        price[column], owner[column] = 0.0, -1
    for new in range(rows):
        for column in range(columns):
            waiting[column], distance[column] = column, np.inf
        surplus[new] = 0.0
        row, left, reach, end = new, columns, 0.0, -1
        while row >= 0:
            nearest, lowest, base = 0, np.inf, reach + surplus[row]
            for place in range(left):
                column = waiting[place]
                through = base + price[column] - profit[row, column]
                if through < distance[column]:
                    distance[column], previous[column] = through, row
                if distance[column] < lowest or (distance[column] == lowest and owner[column] < 0):
                    nearest, lowest = place, distance[column]
            reach, end, left = lowest, waiting[nearest], left - 1
            waiting[nearest], waiting[left] = waiting[left], end
            row = owner[end]
        surplus[new] -= reach
        for place in range(left + 1, columns):
            column = waiting[place]
            price[column] += reach - distance[column]
            surplus[owner[column]] -= reach - distance[column]
        while row != new:
            row = previous[end]
            owner[end] = row
            partner[row], end = end, partner[row]
    total = 0.0
    for row in range(rows):
        total += profit[row, partner[row]]
    return total
