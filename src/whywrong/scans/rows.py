"""Marks -> rows of maths, with each fraction, power and limit kept in the row that it belongs to."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from whywrong.scans.marks import Patch

Bond = Callable[[Patch, Patch], bool]


def rows_of(marks: Sequence[Patch], bars: Sequence[Patch], size: float) -> list[Patch]:
    """In reading order. `bars` are the marks that may divide a fraction, and `size` is the height of a symbol."""
    patches = _merged(
        _with_fractions(marks, bars, size), size, lambda a, b: _level(a, b) and a.gap_across(b) < 1.2 * size
    )
    patches = _with_satellites(patches, size)
    rows = []
    for column in _columns(patches, size):
        joined = _with_satellites(_merged(column, float("inf"), _level), size)
        rows += sorted((row for row in joined if _says_something(row, size)), key=lambda row: row.middle)
    return rows


def _fractions(
    marks: Sequence[Patch], bars: Sequence[Patch], size: float
) -> Iterator[tuple[Patch, list[Patch], list[Patch]]]:
    """Each fraction's bar, and the marks just above it and just below it."""
    for bar in bars:
        slack = 0.15 * size
        stack = [mark for mark in marks if mark is not bar and bar.left - slack < mark.centre < bar.right + slack]
        # A minus sign has whole lines above and below it, and they are further off than a fraction's parts.
        reach = min(0.55 * size + 0.2 * bar.width, 1.4 * size)
        near = [mark for mark in stack if bar.gap_down(mark) < reach and mark.width < bar.width + size]
        above = [mark for mark in near if mark.middle < bar.middle and mark.bottom < bar.bottom + slack]
        below = [mark for mark in near if mark.middle > bar.middle and mark.top > bar.top - slack]
        if all(any(mark.height > 0.3 * size for mark in side) for side in (above, below)):
            yield bar, above, below


def _with_fractions(marks: Sequence[Patch], bars: Sequence[Patch], size: float) -> list[Patch]:
    owners = {mark: mark for mark in marks}
    for bar, above, below in _fractions(marks, bars, size):
        parts = {owners[mark] for mark in (bar, *_nearest(bar, above, size), *_nearest(bar, below, size))}
        whole = Patch.around(parts)
        owners = {mark: whole if owner in parts else owner for mark, owner in owners.items()}
    return list(dict.fromkeys(owners.values()))


def _nearest(bar: Patch, side: Sequence[Patch], size: float) -> list[Patch]:
    """Without the edge of the next line, which a long bar's reach may take in."""
    first = min((mark for mark in side if mark.height > 0.3 * size), key=bar.gap_down)
    return [mark for mark in side if mark.gap_down(first) < 0 or bar.gap_down(mark) < bar.gap_down(first)]


def _level(a: Patch, b: Patch) -> bool:
    return -a.gap_down(b) > 0.45 * min(a.height, b.height)


def _merged(patches: Sequence[Patch], reach: float, bond: Bond) -> list[Patch]:
    """Each patch joined to those bonded to it. Bonds are between the patches as given, so a row does not swell."""
    ordered = sorted(patches, key=lambda patch: patch.left)
    groups = {index: [index] for index in range(len(ordered))}
    for index, patch in enumerate(ordered):
        for later in range(index + 1, len(ordered)):
            if ordered[later].left > patch.right + 2 * reach:
                break
            if groups[index] is not groups[later] and bond(patch, ordered[later]):
                groups[index] += groups[later]
                groups |= dict.fromkeys(groups[later], groups[index])
    return [Patch.around(ordered[i] for i in group) for index, group in groups.items() if group[0] == index]


def _with_satellites(patches: Sequence[Patch], size: float) -> list[Patch]:
    """Dots, powers and limits, each joined to the larger patch that it is nearest to."""
    kept = sorted(patches, key=lambda patch: patch.width * patch.height)
    for small in list(kept):
        if small not in kept:
            continue
        slight = small.height < 0.5 * size and small.width < 2 * size
        reach = size * (0.9 if slight else 0.45 if small.width < 3.5 * size else 0)
        hosts = [
            host
            for host in kept
            if host.width * host.height > small.width * small.height
            and host.gap_across(small) < size
            and host.gap_down(small) < reach
            and (reach or _level(host, small))
        ]
        if hosts:
            host = min(hosts, key=lambda host: max(host.gap_down(small), 0) + max(host.gap_across(small), 0) / 4)
            kept.remove(small)
            kept[kept.index(host)] = Patch.around((host, small))
    return kept


def _columns(patches: Sequence[Patch], size: float) -> list[Sequence[Patch]]:
    """Split at a gutter that has lines of work on both sides. Numbers in a margin, or a note or two, make no column."""
    ordered, edge = sorted(patches, key=lambda patch: patch.left), 0.0
    for index, (patch, following) in enumerate(pairwise(ordered), 1):
        edge = max(edge, patch.right)
        sides = ordered[:index], ordered[index:]
        if following.left - edge > 3 * size:
            counts = [sum(row.width > 4 * size for row in _merged(side, float("inf"), _level)) for side in sides]
            if min(counts) >= 3:
                return [sides[0], *_columns(sides[1], size)]
    return [patches]


def _says_something(row: Patch, size: float) -> bool:
    """Not dirt, nor a line ruled under the work or left for an answer."""
    return row.height > 0.4 * size and row.width < 25 * row.height * len(row.marks) and row.height < 60 * row.width


def pieces_of(row: Patch, marks: Sequence[Patch], size: float) -> list[Patch]:
    """A row cut where a reader would lose something: after a question's number, at wide gaps, and if it is too long."""
    words = _merged([m for m in marks if m.marks[0] in row.marks], size, lambda a, b: a.gap_across(b) <= 0)
    words.sort(key=lambda word: word.left)
    gaps = [b.left - a.right for a, b in pairwise(words)]
    cuts = {index for index, gap in enumerate(gaps, 1) if gap > 2.5 * size}
    cuts |= {index for index in range(1, min(len(words), 4)) if _ends_number(words, gaps, index, size)}
    edges = [0, *sorted(cuts), len(words)]
    return [piece for start, end in pairwise(edges) for piece in _short_enough(words[start:end], size)]


def _ends_number(words: Sequence[Patch], gaps: Sequence[float], count: int, size: float) -> bool:
    """Whether the first few words may be `1.`, `1)` or `Q1`. Read with its line, `1) 3x` can come out as `13x`."""
    last, gap, following = words[count - 1], gaps[count - 1], words[count]
    if last.right - words[0].left > 3 * size or last.height > 1.8 * size:
        return False
    is_stop = max(last.width, last.height) < 0.35 * size and last.top > words[0].middle > last.middle - 0.75 * size
    if count > 1 and is_stop:
        return gap > 0.55 * size
    if following.height < 0.7 * size and following.width > following.height:
        return False
    is_bracket = count > 1 and last.height > max(1.1 * words[count - 2].height, 2.2 * last.width)
    stands_out = gap > size and all(gap > 1.5 * other for other in (*gaps[: count - 1], *gaps[count:]))
    return stands_out or (is_bracket and gap > 0.6 * size)


def _short_enough(words: Sequence[Patch], size: float) -> list[Patch]:
    whole = Patch.around(words)
    if whole.width < 30 * size or len(words) < 6:
        return [whole]
    middle = range(len(words) // 3, 2 * len(words) // 3 + 1)
    cut = max(middle, key=lambda index: words[index].left - words[index - 1].right)
    return [*_short_enough(words[:cut], size), *_short_enough(words[cut:], size)]
