"""Exact optimal transport between two sets of equally heavy nodes."""

import numpy as np

from quasiphrase.graphs.compiled import Floats, compiled


@compiled
def transport(profit: Floats, flow: Floats) -> None:
    """Fill *flow*, which starts at zero, with the plan of greatest profit.

    Each row sends as many units as there are columns, and each column takes as many as there are
    rows, so that every amount is a whole number. The method is successive shortest paths.
    """
    rows, columns = profit.shape
    most = rows if rows > columns else columns
    reals, integers = np.empty((5, most), np.float64), np.empty(4 * most, np.int64)
    price, distance, room, surplus, row_distance = reals[0], reals[1], reals[2], reals[3], reals[4]
    previous, waiting = integers[0:most], integers[most : 2 * most]
    via, reached = integers[2 * most : 3 * most], integers[3 * most : 4 * most]
    for place in range(most):
        price[place], surplus[place], room[place], via[place] = 0.0, 0.0, rows, -1
    for new in range(rows):
        supply = 1.0 * columns
        while supply > 0:
            for column in range(columns):
                waiting[column], distance[column] = column, np.inf
            reached[0], via[new], row_distance[new] = new, columns, 0.0
            scanned, found, left = 0, 1, columns
            while True:
                while scanned < found:
                    row = reached[scanned]
                    base, scanned = row_distance[row] + surplus[row], scanned + 1
                    for place in range(left):
                        column = waiting[place]
                        through = base + price[column] - profit[row, column]
                        if through < distance[column]:
                            distance[column], previous[column] = through, row
                nearest, reach = 0, np.inf
                for place in range(left):
                    column = waiting[place]
                    if distance[column] < reach or (distance[column] == reach and room[column] > 0):
                        nearest, reach = place, distance[column]
                end, left = waiting[nearest], left - 1
                waiting[nearest], waiting[left] = waiting[left], end
                if room[end] > 0:
                    break
                for row in range(new):
                    if flow[row, end] > 0 and via[row] < 0:
                        reached[found], via[row], row_distance[row] = row, end, reach
                        found += 1

            amount, row = supply if supply < room[end] else room[end], previous[end]
            while row != new:
                amount = amount if amount < flow[row, via[row]] else flow[row, via[row]]
                row = previous[via[row]]
            supply, room[end], row = supply - amount, room[end] - amount, previous[end]
            flow[row, end] += amount
            while row != new:
                column = via[row]
                flow[row, column] -= amount
                row = previous[column]
                flow[row, column] += amount

            for place in range(left + 1, columns):
                price[waiting[place]] += reach - distance[waiting[place]]
            for place in range(found):
                surplus[reached[place]] -= reach - row_distance[reached[place]]
                via[reached[place]] = -1
