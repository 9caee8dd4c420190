"""The Arduino sketch, its twin in Python for other boards, and the code that builds, flashes and emulates them."""
