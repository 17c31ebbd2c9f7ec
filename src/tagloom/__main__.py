"""`tagloom`, and `python -m tagloom`."""

import sys


def main() -> None:
    try:
        from tagloom.cli.main import main as run_command
    except KeyboardInterrupt:  # The imports take long enough for a Ctrl-C.
        sys.exit(130)
    run_command()


if __name__ == "__main__":
    main()
