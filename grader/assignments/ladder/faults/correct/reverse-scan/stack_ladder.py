from ladder import Ladder


class StackLadder(Ladder):
    TAKES_NEWEST = True
