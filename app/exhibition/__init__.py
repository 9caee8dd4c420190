"""An exhibition: a robot that solves cubes for visitors all day, with nobody to look after it.

rounds.py     when the robot solves and scrambles, and what it does after a fault
waiting.py    waiting for the start button, for a visitor's cube, or for nobody to come
records.py    the file of solves, and the day's best
view.py       what the terminal and the page show of it
"""
