"""Puts the units of one shelf in exact order while reading few of them.

Bitmaps split the candidates into groups of equal relevance. Inside a group the order is by confidence, then id, and
there are two ways to learn it: look up the group's members, which is cheap for a small group, or walk down the whole
shelf in that order, which soon meets members of a large one. Spending equally on both reads about the square root of
the shelf's size. A unit is released once no unread unit could come before it.
"""

from __future__ import annotations

from cq_client.core.index import layout
from cq_client.core.index.bitmaps import bitmap_of, members

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeAlias

    from cq_client.core.index.protocols import Database, Row

    Group: TypeAlias = tuple[float, int]  # relevance, and the set of slots that have it
    Ranked: TypeAlias = tuple[float, str, int]  # score, unit id, key: the higher, the better
    Score: TypeAlias = Callable[[float, float], float]  # rises strictly with confidence, and with relevance

STEP = 48  # rows that cost about as much as one more statement

_ENTRIES = "SELECT slot, confidence, id, key FROM index_entries WHERE "
_DOWNWARD = " ORDER BY confidence DESC, id DESC, key DESC LIMIT ?"


class ShelfRanking:
    def __init__(self, database: Database, shelf: int, groups: Iterator[Group], score: Score) -> None:
        """`groups` are disjoint, not empty, and come by falling relevance."""
        self._database = database
        self._shelf = shelf
        self._first_slot = layout.first_slot(shelf)
        self._groups = groups
        self._score = score
        self._upcoming = next(groups, None)
        self._open: list[Group] = []  # the groups before `_upcoming`, less the members that have been read
        self._found: list[Ranked] = []
        self._read: dict[int, Row] = {}
        self._walked_slots = 0
        self._top_confidence = 0.0  # of the units walked past
        self._frontier: Row | None = None  # (confidence, id, key) where the walk stands
        self._walked = self._looked_up = 0

    def __iter__(self) -> Iterator[Ranked]:
        while self._open or self._upcoming:
            if not self._open:
                self._open_next()
                continue
            relevance, slots = self._open[0]
            if self._frontier:
                confidence, unit_id, key = self._frontier
                yield from self._release((self._score(relevance, confidence), unit_id, key))
            if self._looked_up + slots.bit_count() <= self._walked + STEP:
                self._look_up()
            else:
                self._walk()
        yield from sorted(self._found, reverse=True)

    def _release(self, best_unread: Ranked) -> Iterator[Ranked]:
        # A less relevant unit that the walk has passed may still be better, by its confidence.
        while self._upcoming and self._score(self._upcoming[0], self._top_confidence) >= best_unread[0]:
            self._open_next()
        self._found.sort()
        while self._found and self._found[-1] >= best_unread:
            yield self._found.pop()

    def _open_next(self) -> None:
        assert self._upcoming
        self._open += self._collect([self._upcoming], self._walked_slots)
        self._upcoming = next(self._groups, None)

    def _collect(self, groups: list[Group], read: int) -> list[Group]:
        """Score the members of `groups` that are in `read`, and return what is left of the groups."""
        left = []
        for relevance, slots in groups:
            if known := slots & read:
                # A slot has no row if another transaction has just removed its unit.
                rows = filter(None, map(self._read.get, members(known)))
                self._found += [(self._score(relevance, row[1]), row[2], row[3]) for row in rows]
            if known != slots:
                left.append((relevance, slots ^ known))
        return left

    def _look_up(self) -> None:
        """Read the best open group, and the next ones while they are small."""
        unread, taken = self._open[0][1], 1
        while taken < len(self._open) or self._upcoming:
            if taken == len(self._open):
                self._open_next()
            elif (more := unread | self._open[taken][1]).bit_count() <= STEP:
                unread, taken = more, taken + 1
            else:
                break
        slots = [self._first_slot + slot for slot in members(unread)]
        self._looked_up += max(len(slots), STEP)
        self._remember(self._database.run(_ENTRIES + "slot IN ?", slots))
        self._open[:taken] = self._collect(self._open[:taken], unread)

    def _walk(self) -> None:
        """Go on down the shelf, as far again as so far."""
        count = max(self._walked, STEP)
        if self._frontier:
            sql = _ENTRIES + "shelf = ? AND (confidence, id, key) < (?, ?, ?)" + _DOWNWARD
            rows = self._database.run(sql, self._shelf, *self._frontier, count)
        else:
            rows = self._database.run(_ENTRIES + "shelf = ?" + _DOWNWARD, self._shelf, count)
        self._walked += count
        if rows:
            slots = self._remember(rows)
            self._walked_slots |= bitmap_of(slots, max(slots) + 1)
            self._open = self._collect(self._open, self._walked_slots)
            self._top_confidence = max(self._top_confidence, rows[0][1])
            self._frontier = rows[-1][1:]

    def _remember(self, rows: list[Row]) -> list[int]:
        slots = [row[0] - self._first_slot for row in rows]
        self._read.update(zip(slots, rows, strict=True))
        return slots
