"""Goes once likeness/ takes `plain` from `_wording`."""

from ._wording import plain as plain
