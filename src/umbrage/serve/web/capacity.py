"""A bound on work in hand."""

from umbrage.serve.web.refusal import overloaded


class Capacity:
    """Used from the event loop alone, so it needs no lock."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.used = 0

    def take(self, amount: int) -> None:
        if self.used + amount > self.most:
            raise overloaded()
        self.used += amount

    def give_back(self, amount: int) -> None:
        self.used -= amount
