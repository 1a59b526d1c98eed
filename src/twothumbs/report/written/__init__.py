"""The written report: sentences that follow from the results, fitted to a word limit."""
