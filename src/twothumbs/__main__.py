"""Run the command as `python -m twothumbs`."""

from twothumbs.cli.app import main

if __name__ == "__main__":
    try:
        main()
    finally:
        # Python takes a Ctrl-C inside `exec`, as when an import builds a dataclass, to have gone
        # unhandled. Under -m it then kills itself and loses the exit status. This clears its mark.
        exec("")
