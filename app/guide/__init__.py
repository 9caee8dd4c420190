"""Leading a person through a solution by hand, for the terminal and the page alike.

guide.py           the turns and holds, and the way back after a slip
slips.py           what the person may have done instead
lost.py            "I'm lost": the questions that tell which slip it was
followed_guide.py  a camera that sees the turns, and moves the guide on
"""
