"""The Arduino sketch, and the code that builds, flashes and emulates it."""
