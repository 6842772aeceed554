"""The `ccubes` command, which is the core's own."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would leave Ctrl-C unheard until the command sets its own, as while it waits for its input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["ccubes", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
