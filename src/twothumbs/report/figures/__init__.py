"""Charts as SVG, and the plots of intervals that a page sets itself."""
