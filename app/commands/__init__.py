"""One module for each command. They import numba and OpenCV only once they run, so that `--help` is quick."""
