"""The `sinew` command, which is the program that comes with the package."""

import os
import subprocess
import sys

from ._declarations import NATIVE


def main() -> int:
    words = [str(NATIVE / "sinew"), *sys.argv[1:]]
    if os.name == "posix":
        os.execv(words[0], words)
    return subprocess.call(words)


if __name__ == "__main__":
    sys.exit(main())
