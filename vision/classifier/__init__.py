"""From readings of faces to the likeliest cube, and how far it can be trusted.

No colour has a fixed range here: under a warm lamp, red can look just as orange does by daylight. Instead each
possible cube is asked how well it explains all the pictures together, given that the light is unknown too. This is
Bayesian classification, and docs/how-scanning-works.md goes through it with pictures.

Start with decision.py, which runs the steps in this order:

    grouping.py        which readings show the same face, by similarity.py
    sightings.py       what follows from faces that were seen together
    labelling.py       a first colour for every sticker, such that each colour occurs as often as on a cube
    colour_model.py    how well any labelling explains the pictures. It fits the light, by EM, and rests on
                       colour_priors.py, observations.py, likelihood.py and log_colour.py.
    sticker_costs.py   from such a fit, the cost of each colour for each sticker
    assembly.py        the cheapest real cubes for those costs, in the best of arrangements.py and symmetry.py
    inner_pieces.py    the part of that which only a big cube has: its wings and centres
    cube_priors.py     what the colour scheme, a mirror and the files' names make likely
    hypotheses.py      the cubes found, each with a fit of its own, ranked
    contradictions.py  clear stickers that the winner has overruled, and mirrors.py: pictures mirrored in part
    classification.py  the winner as a net, with its doubts

Words, each with one meaning:

    cost         a negative natural log of a probability, so lower is likelier. Costs add up, and only differences
                 matter: 2.3 less is ten times as likely, and 5 less is about 150 times.
    colour       one of six, as an index into COLOURS
    shade        what a colour looks like on this cube, as three numbers in log colour
    observation  one sticker in one reading. A face that was read twice has two for each sticker.
    sighting     one picture, or one stretch of video, with all the faces that it shows: its sides
    as shown     stickers numbered face by face, each face as its picture has it
    net          stickers numbered as in a state, once the faces have been put in their places
    labelling    a colour for each sticker
    hypothesis   a whole cube that may explain the pictures

The comment `[labelling, sticker, colour]` names the axes of an array.
"""
