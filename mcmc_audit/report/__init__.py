"""From findings to words and pictures.

`explanation` words the findings, and `methods` writes the paragraph for a paper.
`outline` puts a report in order once, as blocks, which `text`, `html` and `svg` only
render. `report` is what a user holds, and `supplement` what a reviewer gets.
"""
