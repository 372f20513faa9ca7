"""Learning a house style from diagrams.

`population` picks the diagrams; `sizes`, `spacing` and `habits` sum them up; `draft` writes the
profile. They read a diagram through `inputs.looks` and `inputs.neighbours`, as the house style
rules do, so a profile is enforced just as it was measured.
"""
