"""The same as the installed `cubebot` command."""

import sys

from cubebot.app import main

if __name__ == "__main__":
    sys.exit(main())
