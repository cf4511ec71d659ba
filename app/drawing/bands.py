"""On a large screen, a second core paints the lower half of whatever is large."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pygame

from app.drawing.raster.pixels import Clip
from physics.support import Array

_WORTH_SHARING = 1_000_000  # pixels of a plain fill or copy
_WORTH_SHARING_SHAPES = 500_000  # pixels of the area that they are in
_MANY = 6  # shapes
_HELPER = ThreadPoolExecutor(1)


def in_bands(area: pygame.Rect, paint: Callable[[Clip], object], heights: Array | None = None) -> None:
    """`paint` must touch only the rows that it is given, and let go of Python meanwhile.

    The `heights` (px) of shapes are for sharing the work evenly.
    """
    size = area.width * area.height
    has_many = heights is not None and len(heights) >= _MANY and size >= _WORTH_SHARING_SHAPES
    if not (has_many or (heights is None and size >= _WORTH_SHARING)):
        paint((area.left, area.top, area.right, area.bottom))
        return
    middle = area.centery if heights is None else heights[:: 1 + len(heights) // 500].clip(area.top, area.bottom).mean()
    cut = int(middle) if math.isfinite(middle) else area.centery
    lower = _HELPER.submit(paint, (area.left, cut, area.right, area.bottom))
    paint((area.left, area.top, area.right, cut))
    lower.result()
