"""A row's kernel with every other row, worked out in the loop when that row first updates.

Rows that never update take no memory. Each sum has one fixed order, so compiling changes no digit.
"""

from perceptron_repl.learn.task import Task


def decay(distance: float) -> float:
    """exp(-distance) to within 1e-13, in plain arithmetic: compiled, that is five times as fast as exp."""
    part = -min(distance, 45.0) / 128
    value = 1.0
    for order in range(7, 0, -1):  # Taylor's series
        value = 1.0 + value * (part * (1.0 / order))
    for _ in range(7):  # to the power of 128
        value *= value
    return value


def power(value: float, degree: int) -> float:
    """By multiplying in turn: ** may round otherwise when compiled."""
    result = 1.0
    for _ in range(degree):
        result *= value
    return result


def fill(task: Task, row: int) -> None:
    columns, products, slot = task.columns, task.rows, task.slots[-1]
    task.slots[-1] += 1
    for other in range(task.width):
        products[slot, other] = 0.0
    for term in range(len(columns)):
        own = columns[term, row]
        if task.gamma:
            for other in range(task.width):
                products[slot, other] += (columns[term, other] - own) * (columns[term, other] - own)
        else:
            for other in range(task.width):
                products[slot, other] += columns[term, other] * own
    if task.gamma:
        for other in range(task.width):
            products[slot, other] = decay(task.gamma * products[slot, other])
    else:
        for other in range(task.width):
            products[slot, other] = power(products[slot, other], task.degree)
    for other in range(task.width):
        if task.twins[other] == task.twins[row]:
            task.slots[other] = slot
