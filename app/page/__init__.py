"""The page behind `cubebot ui`. Python holds every fact and rule; the browser shows them and sends back clicks.

    a click --guard.py--> routes.py --> the step's module --> state_store.py --WebSocket--> static/js/

server.py listens, startup.py holds the options, and session.py what all the steps share. The steps:

    Scan     scanner.py, pasting.py
    Check    editable_cube.py
    Solve    solving.py and guide_view.py; lost.py for "I'm lost", and following.py for the camera
    Robot    runner.py, run_view.py and questions.py; exhibition_view.py
    Set up   set_up.py, set_up_questions.py

drawing.py turns cubes and pictures into data for the browser, and wording.py words faults and doubts.
"""
