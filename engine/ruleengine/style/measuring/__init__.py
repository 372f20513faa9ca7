"""Learning a house style from diagrams.

`looks` and `layout` take the readings, for the house style rules too, so a profile is enforced just
as it was measured. `population` picks the diagrams; `sizes`, `spacing` and `habits` sum them up;
`draft` writes the profile.
"""
