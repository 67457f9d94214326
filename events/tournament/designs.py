"""Plans all rounds at once. Taking the best round each time would spoil the later ones."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product

from events.tournament.lots import Lots
from events.tournament.meetings import Meetings, Tables, Untangler


@lru_cache(maxsize=32)
def design(players: int, tables: int, rounds: int) -> list[Tables]:
    """Players stand in a grid with a row for each table, and each round's tables are its lines
    of one slope. In a finite field two lines cross only once, so nobody meets twice.

    Where there is no such field, or it has too few slopes, a search does what it can.
    """
    columns, line = -(-players // tables), _lines(tables)
    planned = [
        [
            [p for c in range(columns) if (p := c * tables + line(row, slope, c)) < players]
            for row in range(tables)
        ]
        for slope in range(rounds)
    ]
    if columns == tables < rounds and players >= tables**2 - 1:
        planned[tables] = [list(range(players))[c * tables :][:tables] for c in range(columns)]
    return Untangler(planned, Meetings(players), Lots("design")).run(patience=2_000)


def _lines(size: int) -> Callable[[int, int, int], int]:
    """Gives row + slope * column, in the field of this size or else modulo the size."""
    prime = next((n for n in range(2, size + 1) if size % n == 0), size)
    degree = next((n for n in range(2, size) if prime**n == size), 1)
    if degree == 1:
        return lambda row, slope, column: (row + slope * column) % size
    elements = [(0,) * degree, *_powers_of_a_generator(prime, degree)]
    numbers = {element: number for number, element in enumerate(elements)}

    def line(row: int, slope: int, column: int) -> int:
        slope, column = slope % size, column % size
        rise = elements[(slope + column - 2) % (size - 1) + 1 if slope and column else 0]
        return numbers[tuple((a + b) % prime for a, b in zip(elements[row], rise, strict=True))]

    return line


def _powers_of_a_generator(prime: int, degree: int) -> list[tuple[int, ...]]:
    """Lists 1, x, x² and so on, modulo the first polynomial under which they are all but zero."""
    for polynomial in product(range(prime), repeat=degree):
        powers = [(1,) + (0,) * (degree - 1)]
        while len(powers) < prime**degree:
            *lower, top = powers[-1]
            shifted = zip((0, *lower), polynomial, strict=True)
            powers.append(tuple((digit + top * term) % prime for digit, term in shifted))
        if powers.pop() == powers[0] and len(set(powers)) == len(powers):
            return powers
    raise AssertionError("Every finite field has a generator")
