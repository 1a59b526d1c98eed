"""Tables of plain text, for the page, the paper and LaTeX."""
