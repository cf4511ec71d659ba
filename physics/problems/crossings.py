"""Where a costly function of one number takes a value. It may have gaps (NaN), jumps and infinite stretches."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise

_EXACT = 1e-10  # share of the goal within which a search ends
_ACCEPTED = 1e-4  # and within which its best try counts; ticks make an outcome slightly rough
_ROUGH = 0.02  # a smaller jump counts too, since a ball that hops down a slope is never smoother
_MOST_TRIES, _EDGE_TRIES, _TURN_TRIES, _MOST_DECADES = 40, 24, 20, 24
_BLIND_DECADES = 6  # that are tried although nothing has changed so far
_FLAT = 1e-6  # share of a value within which another is the same
_REACH = 8  # times its last gain that a function may still gain before a gap; a square root gains 2.4
_GOLDEN = (3 - math.sqrt(5)) / 2


class Crossings:
    def __init__(self, function: Callable[[float], float], goal: float) -> None:
        self._function, self._goal = function, goal
        self.tried: dict[float, float] = {}

    def _miss(self, x: float) -> float:
        """As a share of the goal, which is positive."""
        if x not in self.tried:
            self.tried[x] = self._function(x)
        return self.tried[x] / self._goal - 1

    def _nears(self, far: float, near: float) -> bool:
        """Whether the function comes nearer to the goal from one place to the other, without passing it."""
        before, after = self._miss(far), self._miss(near)
        is_flat = math.isclose(self.tried[far], self.tried[near], rel_tol=_FLAT)
        return before * after > 0 and abs(after) <= abs(before) and not is_flat

    @property
    def _is_flat(self) -> bool:
        known = [value for value in self.tried.values() if not math.isnan(value)]
        return bool(known) and math.isclose(min(known), max(known), rel_tol=_FLAT)

    def scan(self, places: Iterable[float]) -> None:
        for x in places:
            self._miss(x)

    def extend(self, factor: float) -> None:
        """Beyond the greatest place, or with a factor under 1 the least, while that may bring the goal nearer."""
        places = sorted((x for x in self.tried if x > 0), reverse=factor < 1)
        far, near = places[-2:]
        for decade in range(_MOST_DECADES):
            if not (self._nears(far, near) or (self._is_flat and decade < _BLIND_DECADES)):
                return
            far, near = near, near * factor
            self._miss(near)

    def _probe_edge(self, inside: float, outside: float) -> None:
        """The goal may lie between the last value and a gap."""
        for _try in range(_EDGE_TRIES):
            middle = (inside + outside) / 2
            if math.isnan(self._miss(middle)):
                outside = middle
                continue
            gained = abs(self._miss(inside) - self._miss(middle))
            if not self._nears(inside, middle) or abs(self._miss(middle)) > _REACH * gained:
                return
            inside = middle

    def _probe_turn(self, low: float, best: float, high: float) -> None:
        """Two crossings may lie close together, around a turning point."""
        for _try in range(_TURN_TRIES):
            wide = high if high - best > best - low else low
            x = best + _GOLDEN * (wide - best)
            if not self._miss(x) * self._miss(best) > 0:
                return
            if abs(self._miss(x)) < abs(self._miss(best)):
                low, high = sorted((best, wide))
                best = x
            else:
                low, high = (low, x) if x > best else (x, high)
            if max(abs(self._miss(end) - self._miss(best)) for end in (low, high)) < abs(self._miss(best)) / 4:
                return

    def _root(self, kept: float, latest: float) -> float | None:
        """By the Illinois method. None if the function only jumps over the goal."""
        weight, best = self._miss(kept), kept
        for _try in range(_MOST_TRIES):
            miss = self._miss(latest)
            x = (kept + latest) / 2 if math.isinf(weight - miss) else latest - miss * (latest - kept) / (miss - weight)
            if math.isnan(self._miss(x)):
                break
            best = min(best, x, key=lambda each: abs(self._miss(each)))
            if abs(self._miss(x)) <= _EXACT or math.isclose(x, latest, rel_tol=_EXACT):
                break
            kept, weight = (latest, miss) if self._miss(x) * miss < 0 else (kept, weight / 2)
            latest = x
        is_rough = abs(self._miss(kept) - self._miss(latest)) <= _ROUGH
        return best if is_rough or abs(self._miss(best)) <= _ACCEPTED else None

    @property
    def exact(self) -> list[float]:
        """The places tried so far that give the goal itself."""
        return [x for x in sorted(self.tried) if abs(self._miss(x)) <= _EXACT]

    def roots(self) -> list[float]:
        """In rising order."""
        found = self.exact
        for one, other in pairwise(sorted(self.tried)):
            for inside, outside in ((one, other), (other, one)):
                if math.isnan(self._miss(outside)) and not math.isnan(self._miss(inside)) and inside not in found:
                    self._probe_edge(inside, outside)
        places = sorted(self.tried)
        for low, middle, high in zip(places, places[1:], places[2:], strict=False):
            if self._nears(low, middle) and self._nears(high, middle) and middle not in found:
                self._probe_turn(low, middle, high)
        for low, high in pairwise(sorted(self.tried)):
            crosses = self._miss(low) * self._miss(high) < 0 and low not in found and high not in found
            if crosses and (root := self._root(low, high)) is not None:
                found.append(root)
        return sorted(found)
