"""The hands-free scan."""
