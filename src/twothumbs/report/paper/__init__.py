"""The written report, fitted to a word limit."""
