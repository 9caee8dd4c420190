"""The OpenCV windows. Everything here runs on the main thread, for macOS."""
