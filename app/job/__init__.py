"""The scan-solve-turn-check job, once for every view."""
