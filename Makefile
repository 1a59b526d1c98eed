# dev.py does the work, so that it can be done without make.
PYTHON ?= python3

.PHONY: demo test lint setup wheel-check lowest-check

demo test lint setup wheel-check lowest-check:
	$(PYTHON) dev.py $@

test lint wheel-check lowest-check: setup
