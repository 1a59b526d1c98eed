"""The command line: one short file for each command, which imports its work only when run."""
