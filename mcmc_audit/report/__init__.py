"""How a verdict is shown.

`outline` chooses the words once, as `blocks`, and `panels` the numbers to plot. The
other files each write those in one form, and decide nothing.
"""
