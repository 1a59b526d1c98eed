"""Run the command as `python -m twothumbs`."""

from twothumbs.cli.app import main

if __name__ == "__main__":
    main()
