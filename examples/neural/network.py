"""A policy network for two players, from the raw observation to a score for each of the 145 actions.

Cards follow each other round a circle of twelve ranks, so what is learnt about one rank holds for the others.
The network therefore describes each rank with shared weights, and scores an action from the descriptions of
the card, the stack and the pile that it involves.
"""

import torch
from torch import nn
from torch.nn.functional import pad, relu

RANKS, KING, CARDS = 12, 13, 14  # Card 0 is no card.
OBSERVATION, OWN, RIVAL = 110, 32, 71  # Its length, and where each player's block starts.
PLANES, COUNTS, DEPTHS = 18, 10, 8
WIDTH = 48

_RANK = torch.arange(RANKS)
AHEAD = (_RANK - _RANK[:, None]) % RANKS  # [a, b]: the steps from rank a up to rank b.
# [card, a, b]: whether a stack that wants rank a needs rank b before it takes the card.
ON_THE_WAY = pad((AHEAD.T[:, :, None] > AHEAD).float(), (0, 0, 0, 0, 1, 1))


def one_hot(numbers, size):
    return (numbers[..., None] == torch.arange(size)).float()


class Seat:
    """One player's open cards, one-hot."""

    def __init__(self, observations, start):
        self.payoff_card = observations[:, start].long()
        self.payoff = one_hot(self.payoff_card, CARDS)
        self.left = observations[:, start + 1 : start + 2]
        self.depths = observations[:, start + 3 : start + 7]
        self.cards = observations[:, start + 7 : start + 39].reshape(-1, 4, 8)
        self.top, self.second, self.third = (one_hot(self.cards[:, :, level], CARDS) for level in range(3))
        # A covered card is as good as open if the card on it is played just before it, or is a king.
        upper, lower = self.cards[:, :, :2], self.cards[:, :, 1:3]
        follows = ((lower == upper + 1) | (upper == KING)).float()
        self.open = (self.top + follows[:, :, :1] * (self.second + follows[:, :, 1:] * self.third)).sum(1)

    def lacking(self, cards):
        """By the rank that a stack wants: how many more than ``cards`` it takes to play the pay-off card."""
        missing = (cards[:, None, 1:KING] == 0).float()
        return (ON_THE_WAY[self.payoff_card] * missing).sum(2) - cards[:, KING:]


def describe(observations, own, rival, stacks):
    """Facts about each rank, of shape (batch, PLANES * RANKS), and COUNTS facts about the whole game."""
    hand = pad(observations[:, :KING], (1, 0))
    lacks, rival_lacks = own.lacking(hand + own.open), rival.lacking(rival.open)
    by_card = [hand.clamp(max=1), (hand - 1).clamp(0, 1), own.payoff, rival.payoff]
    by_card += [own.top.sum(1), own.second.sum(1), own.third.sum(1), own.open.clamp(max=1)]
    by_card += [rival.top.sum(1), rival.open.clamp(max=1)]
    planes = [plane[:, 1:KING] for plane in by_card] + [stacks.sum(1)]
    planes += [(lacks <= most).float() for most in (-1, 0, 1)]
    planes += [(rival_lacks <= most).float() for most in (0, 1, 2)]
    planes.append((own.lacking(pad(hand[:, :KING] + own.open[:, :KING], (0, 1))) == 0).float())
    reaches = (stacks.sum(1) * (lacks <= 0)).amax(1, keepdim=True).clamp(max=1)
    counts = [hand[:, KING:], own.open[:, KING:], rival.open[:, KING:], own.payoff[:, KING:], reaches]
    counts += [hand.sum(1, keepdim=True) - 3, (own.left - rival.left) / 5, 1 / own.left, 1 / rival.left]
    counts.append(observations[:, 30:31].clamp(max=30) / 30)
    return torch.cat(planes, 1), torch.cat(counts, 1)


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.around = nn.Parameter(torch.randn(PLANES, RANKS, WIDTH) * 0.1)  # By the distance between ranks.
        self.rank = nn.Parameter(torch.zeros(RANKS, WIDTH))
        self.counts = nn.Linear(COUNTS, WIDTH)
        self.context = nn.Sequential(nn.Linear(2 * WIDTH + COUNTS, 2 * WIDTH), nn.ReLU())
        self.heads = nn.Linear(2 * WIDTH, 6 * WIDTH)
        self.pile = nn.Linear(2 * WIDTH + DEPTHS + 4, 2 * WIDTH)
        self.stack, self.card = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.cover = nn.Parameter(torch.zeros(CARDS, KING * WIDTH))  # By a pile's top, for each discard.
        self.cover_step = nn.Parameter(torch.randn(2 * KING, WIDTH) * 0.3)
        self.play, self.discard = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)

    def forward(self, observations):
        own, rival = Seat(observations, OWN), Seat(observations, RIVAL)
        stacks = one_hot(observations[:, 26:30], RANKS)
        planes, counts = describe(observations, own, rival, stacks)
        around = self.around[:, AHEAD.T].reshape(PLANES * RANKS, RANKS * WIDTH)
        ranks = relu((planes @ around).reshape(-1, RANKS, WIDTH) + self.rank + self.counts(counts)[:, None])
        # The four stacks, the four tops, the four cards under them, and the hand.
        chosen = [stacks, own.top[:, :, 1:KING], own.second[:, :, 1:KING], observations[:, None, :RANKS] / 3]
        wanted, tops, seconds, hand = (torch.cat(chosen, 1) @ ranks).split([4, 4, 4, 1], 1)
        context = self.context(torch.cat([wanted.amax(1), hand[:, 0], counts], 1))
        heads = self.heads(context).reshape(-1, 6, WIDTH)
        from_pile, onto_pile = self.pile(torch.cat([tops, seconds, pile_facts(own)], 2)).chunk(2, 2)
        sources = torch.cat([heads[:, :3], from_pile + heads[:, 3:4]], 1)
        plays = self.play(relu(sources[:, :, None] + self.stack(wanted)[:, None]))[..., 0]
        cards = torch.cat([self.card(ranks), heads[:, 4:5]], 1)
        covers = (own.top @ self.covers()).reshape(-1, 4, KING, WIDTH)
        discards = self.discard(relu(covers + cards[:, None] + (onto_pile + heads[:, 5:])[:, :, None]))
        return action_scores(plays, discards[..., 0].transpose(1, 2))

    def covers(self):
        steps = torch.arange(CARDS)[:, None] - torch.arange(1, CARDS) + KING
        return self.cover + self.cover_step[steps].reshape(CARDS, -1)


def pile_facts(seat):
    top, second = seat.cards[:, :, :1], seat.cards[:, :, 1:2]
    order = torch.cat([top == KING, second == top + 1, second == top, second < top], 2)
    return torch.cat([one_hot(seat.depths.clamp(max=DEPTHS - 1), DEPTHS), order.float()], 2)


def action_scores(plays, discards):
    """``plays`` go to each stack from the pay-off pile, a plain card, a king and each of the four piles."""
    by_source = plays[:, [0, *[1] * RANKS, 2, 3, 4, 5, 6]]
    return pad(torch.cat([by_source, pad(discards, (0, 0, 1, 4))], 2).flatten(1), (0, 1))
