"""The public kit for repairs: placing boxes, routing links and placing labels.

Start at `tidying`, which runs three steps on a `Board`:

1. `room` moves and grows boxes to meet some `needs`. It keeps the author's `arrangement`, solves
   with `placement` (a `linear` program), and carries the routes along by `stretching` them.
2. `routing` finds new routes. They are `right_angled` (by a `grid_search`) or `slanted`, and end at
   `terminals`. Parallel segments are then spread out into `tracks`.
3. `labels` slides labels along their links. Free text beside a link follows it (`remarks`).

`nudging` is the cheap alternative, which moves one box. `blemishes` picks the links and labels to
work on, `surroundings` lists the obstacles, and `shapes` has the plane geometry.

An axis is 0 for x and 1 for y, so `box[axis]` is a box's start and `box[axis + 2]` its size.
Lengths are in pixels. A constant named `_WORK_...` is in the units of `Board.spend`.
"""
