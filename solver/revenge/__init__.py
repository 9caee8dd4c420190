"""The 4x4, or Rubik's Revenge, by reduction: it is made into a 3x3, which the two-phase search then solves.

Each phase keeps what the one before has reached, by using fewer kinds of move.

    phase  moves                              goal
    1      all                                the centres of two opposite colours are on R and L
    2      no quarter turn of Uw or Fw        each other pair of colours is on an axis of its own; the two wings of each
                                              edge are in different halves (pairing.py); the wings' parity is even
    3      no quarter turn of R, L or Rw      the centres are solved; the wings are paired; edges and corners have the
                                              same parity
    3x3    outer turns                        solved

The two parities are those that a human solver mends with long sequences. Here they are part of the goals.

The shortest way through one phase seldom leads to a short next one. So each phase passes many candidates on, and the
next searches them all together, by the length of the whole. Read the files in this order:

    pieces.py    the cube and its moves, as permutations of its pieces
    centres.py   the centres and the parities, and their table of distances
    pairing.py   the wings, and theirs
    phases.py    one phase's search
    search.py    the three phases and the 3x3, in rounds

The method is Tsai's, with its phases merged as in Chen Shuang's https://github.com/cs0x7f/TPR-4x4x4-Solver.
"""
