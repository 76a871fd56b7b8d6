// The functions that baseline.py calls.
#include "agents.h"
static Agent player;

void set_weights(const int16_t* w) {
    float* to = (float*)&NET;
    for (int i = 0; i < (NF + 1) * H; i++) {
        to[i] = w[i] / 4096.f;
    }
}

void start(const char* spec, int wild_starts, u64 seed) {
    if (!player.S) {
        player = agent(spec);
    }
    KSTART = wild_starts;
    player.rng = seed;
}

// `v` is a packed view, the mover first. Writes a plan to `moves` and returns its length.
int plan(const u8* v, u8* moves) {
    Game g = {0};
    int unseen[14], n;
    for (int r = 1; r <= KING; r++) {
        unseen[r] = 8;
    }
    g.nh[0] = *v++;
    for (int i = 0; i < g.nh[0]; i++) {
        g.hand[0][*v]++, unseen[*v++]--;
    }
    for (int s = 0; s < 3; s++) {
        g.c[s] = *v++;
        for (int i = 0; i < g.c[s]; i++) {
            g.wild[s] |= (*v == KING) << i;
            unseen[*v++]--;
        }
    }
    for (int p = 0; p < 2; p++) {
        g.nh[p] = *v++;
        g.np[p] = *v++;
        unseen[g.pay[p][g.np[p] - 1] = *v++]--;
        for (int d = 0; d < 4; d++) {
            g.nd[p][d] = n = *v++;
            for (int i = 0; i < n; i++) {
                unseen[g.dis[p][d][i] = *v++]--;
            }
        }
    }
    for (int r = 1; r <= KING; r++) {
        while (unseen[r]-- > 0) {
            g.stock[g.ns++] = r;
        }
    }
    for (int i = 0; i < g.nh[1]; i++) {
        g.hand[1][g.stock[--g.ns]]++;
    }
    for (int p = 0; p < 2; p++) {
        for (int i = 0; i + 1 < g.np[p]; i++) {
            g.pay[p][i] = g.stock[--g.ns];
        }
    }
    if (player.kind == 'r' || player.kind == 'g') {
        moves[0] = player.kind == 'g' ? greedy_move(&g) : random_move(&g, &player.rng);
        return 1;
    }
    const Plan* best = choose(&player, &g);
    memcpy(moves, best->mv, best->n);
    return best->n;
}

// Seat-swapped pairs. Writes a's win rate, its 95% half-width, CPU seconds and the stock-out share.
void match(const char* a, const char* b, int pairs, int pile, double* out) {
    Agent A = agent(a), B = agent(b);
    double s = 0, q = 0, t = now();
    long dry = 0;
    for (int i = 0; i < pairs; i++) {
        double x = duel(&A, &B, i, pile, &dry);
        s += x;
        q += x * x;
    }
    s /= pairs;
    out[0] = s;
    out[1] = 1.96 * sqrt((q / pairs - s * s) / pairs);
    out[2] = now() - t;
    out[3] = dry / 2. / pairs;
}

// Greedy self-play, the native speed baseline. Writes moves played and CPU seconds.
void speed(int games, double* out) {
    long moves = 0;
    double t = now();
    for (int i = 0; i < games; i++) {
        Game g;
        deal(&g, i, 20);
        for (; !g.over; moves++) {
            apply(&g, greedy_move(&g));
        }
    }
    out[0] = moves;
    out[1] = now() - t;
}
