"""Sets of slots as Python integers, so that one operator handles a whole shelf at the speed of C."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_ANY_BIT = b"\0" + b"\1" * 255


def bitmap_of(slots: Iterable[int], size: int) -> int:
    """The set of `slots`, each below `size`."""
    data = bytearray(size // 8 + 1)
    for slot in slots:
        data[slot >> 3] |= 1 << (slot & 7)
    return int.from_bytes(data, "little")


def members(bitmap: int) -> Iterator[int]:
    """The slots of a set, lowest first."""
    data = bitmap.to_bytes(bitmap.bit_length() // 8 + 1, "little")
    find = data.translate(_ANY_BIT).find
    position = find(1)
    while position >= 0:
        byte = data[position]
        while byte:
            yield position * 8 + (byte & -byte).bit_length() - 1
            byte &= byte - 1
        position = find(1, position + 1)


def tally(weighted: Iterable[tuple[int, int]]) -> list[int]:
    """Add up (set, weight) pairs for every slot at once. Set i of the result has the slots whose total has bit i."""
    planes: list[int] = []
    for bitmap, weight in weighted:
        for bit in range(weight.bit_length()):
            carry = bitmap if weight >> bit & 1 else 0
            place = bit
            while carry:
                planes += [0] * (place + 1 - len(planes))
                planes[place], carry = planes[place] ^ carry, planes[place] & carry
                place += 1
    return planes


def by_total(bitmap: int, planes: list[int]) -> Iterator[tuple[int, int]]:
    """Split a set by the totals of a `tally`, into (total, set) pairs, highest first. No set is empty."""
    waiting = [(len(planes), 0, bitmap)] if bitmap else []
    while waiting:
        place, total, bitmap = waiting.pop()
        for bit in reversed(range(place)):
            if higher := bitmap & planes[bit]:
                if higher != bitmap:
                    waiting.append((bit, total, bitmap ^ higher))
                total, bitmap = total | 1 << bit, higher
        yield total, bitmap
