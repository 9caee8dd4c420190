"""The job: the cube as it is now, and the runs that a robot makes on it. Every view shows this same job.

job.py          owns the cube, and cube_now.py says what is known of it
choosing.py     which robot a run is for
run.py          one run: plan, load, turn and check. staged_run.py makes a lesson, stage by stage.
closed_loop.py  checking with the rig's cameras, and trying again. holding.py compares one scan with the next.
notes.py        what another process needs to finish a run
view.py         what a run shows as it goes, and outcome.py what came of it
watching.py     keeps the cube up to date while a person turns it
"""
