"""The points of each preset shape that a connector can be glued to, in the order of ECMA-376.

They are fractions of the box. A site that an adjustment moves is given near its usual place, which
is enough to tell which site is nearest to a connector's end.
"""

from ruleengine import Point

_TOP, _LEFT, _BOTTOM, _RIGHT = (0.5, 0), (0, 0.5), (0.5, 1), (1, 0.5)
_FROM_THE_TOP = _TOP, _LEFT, _BOTTOM, _RIGHT
_FROM_THE_RIGHT = _RIGHT, _BOTTOM, _LEFT, _TOP
# The diagonal points of an ellipse.
_TOP_LEFT, _TOP_RIGHT = (0.146, 0.146), (0.854, 0.146)
_BOTTOM_LEFT, _BOTTOM_RIGHT = (0.146, 0.854), (0.854, 0.854)

_BY_NAMES: dict[str, tuple[Point, ...]] = {
    "rect roundRect round1Rect diamond frame plaque foldedCorner trapezoid chevron homePlate "
    "rightArrow leftArrow downArrow upArrow notchedRightArrow stripedRightArrow "
    "rightArrowCallout leftArrowCallout downArrowCallout upArrowCallout "
    "wedgeRectCallout wedgeRoundRectCallout "
    "flowChartProcess flowChartAlternateProcess flowChartPredefinedProcess flowChartDecision "
    "flowChartSort flowChartTerminator flowChartInternalStorage flowChartOffpageConnector "
    "flowChartPreparation flowChartDocument flowChartMultidocument flowChartDisplay "
    "flowChartDelay flowChartPunchedCard flowChartPunchedTape flowChartManualInput "
    "flowChartManualOperation flowChartOnlineStorage flowChartExtract "
    "flowChartMerge": _FROM_THE_TOP,
    "snip1Rect snip2SameRect snip2DiagRect snipRoundRect round2SameRect round2DiagRect cloud "
    "callout1 callout2 callout3 borderCallout1 borderCallout2 borderCallout3 accentCallout1 "
    "accentCallout2 accentBorderCallout1 accentBorderCallout2": _FROM_THE_RIGHT,
    "ellipse flowChartConnector flowChartOr flowChartSummingJunction donut smileyFace noSmoking": (
        *(_TOP, _TOP_LEFT, _LEFT, _BOTTOM_LEFT),
        *(_BOTTOM, _BOTTOM_RIGHT, _RIGHT, _TOP_RIGHT),
    ),
    "wedgeEllipseCallout": (
        *(_TOP, _TOP_LEFT, _BOTTOM_LEFT, _BOTTOM),
        *(_BOTTOM_RIGHT, _RIGHT, _TOP_RIGHT),
    ),
    "teardrop": (_RIGHT, _BOTTOM_RIGHT, _BOTTOM, _BOTTOM_LEFT, _LEFT, _TOP_LEFT, _TOP, (1, 0)),
    "cloudCallout": (_LEFT, _BOTTOM, _RIGHT, _TOP),
    "can flowChartMagneticDisk": ((0.5, 0.3), *_FROM_THE_TOP),
    "flowChartMagneticDrum": (_TOP, _LEFT, _BOTTOM, (0.67, 0.5), _RIGHT),
    "bevel": (_RIGHT, (0.9, 0.5), _BOTTOM, (0.5, 0.9), _LEFT, (0.1, 0.5), _TOP, (0.5, 0.1)),
    "cube": ((0.6, 0), (0.4, 0.25), (0, 0.62), (0.4, 1), (0.8, 0.62), (1, 0.38)),
    "triangle": (_TOP, (0.25, 0.5), (0, 1), _BOTTOM, (1, 1), (0.75, 0.5)),
    "rtTriangle": ((0, 0), _LEFT, (0, 1), _BOTTOM, (1, 1), (0.5, 0.5)),
    "pentagon": (_TOP, (0, 0.38), (0.19, 1), _BOTTOM, (0.81, 1), (1, 0.38)),
    "hexagon leftRightArrow": (_RIGHT, (0.8, 1), (0.2, 1), _LEFT, (0.2, 0), (0.8, 0)),
    "octagon": ((1, 0.3), (1, 0.7), (0.8, 1), (0.2, 1), (0, 0.7), (0, 0.3), (0.2, 0), (0.8, 0)),
    "parallelogram": (_TOP, (0.6, 0), (0.9, 0.5), (0.4, 1), _BOTTOM, (0.1, 0.5)),
    "flowChartInputOutput": ((0.6, 0), _TOP, (0.1, 0.5), (0.4, 1), _BOTTOM, (0.9, 0.5)),
}
SITES = {name: sites for names, sites in _BY_NAMES.items() for name in names.split()}
