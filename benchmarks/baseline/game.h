// Two-player Spite and Malice, "classic" rules. Ranks 1..12, king = 13.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
typedef uint8_t u8;
typedef uint64_t u64;

enum { KING = 13 };

typedef struct {
    u8 hand[2][16], nh[2], pay[2][32], np[2], nd[2][4], c[3], ns, turn, over;
    uint16_t wild[3], turns;
    u64 rng;
    u8 stock[104], dis[2][4][96];
} Game;

static int KSTART = 0;

static inline u64 next(u64* s) {
    u64 z = (*s += 0x9E3779B97F4A7C15ULL);
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31);
}

static inline unsigned below(u64* s, unsigned n) {
    return (unsigned)(((next(s) >> 32) * (u64)n) >> 32);
}

static inline void shuffle(u8* a, int n, u64* s) {
    for (int i = n - 1; i > 0; i--) {
        int j = below(s, i + 1);
        u8 t = a[i];
        a[i] = a[j];
        a[j] = t;
    }
}

static inline void refill(Game* g) {
    int p = g->turn;
    if (g->nh[p] < 5 && !g->ns) {
        g->over = 2;
        return;
    }
    while (g->nh[p] < 5 && g->ns) {
        g->hand[p][g->stock[--g->ns]]++;
        g->nh[p]++;
    }
}

static inline void deal(Game* g, u64 seed, int pile) {
    memset(g, 0, __builtin_offsetof(Game, stock));
    g->rng = seed;
    g->rng = next(&g->rng);
    for (int i = 0; i < 104; i++) {
        g->stock[i] = i % 13 + 1;
    }
    shuffle(g->stock, 104, &g->rng);
    g->ns = 104;
    for (int p = 0; p < 2; p++) {
        for (int i = 0; i < pile; i++) {
            g->pay[p][i] = g->stock[--g->ns];
        }
        g->np[p] = pile;
        g->turn = p;
        refill(g);
    }
    int a = g->pay[0][pile - 1], b = g->pay[1][pile - 1];
    g->turn = a == b ? below(&g->rng, 2) : b > a;
}

static inline int fits(int r, int h) {
    return r == KING ? (h > 0 || KSTART) : r == h + 1;
}

static inline void put(Game* g, int r, int s) {
    if (r == KING) {
        g->wild[s] |= 1 << g->c[s];
    }
    if (++g->c[s] == 12) {
        for (int i = 0; i < 12; i++) {
            int j = below(&g->rng, g->ns + 1);
            g->stock[g->ns++] = g->stock[j];
            g->stock[j] = (g->wild[s] >> i & 1) ? KING : i + 1;
        }
        g->c[s] = 0;
        g->wild[s] = 0;
    }
}

// A move is source*8+target. Sources: 0 pay-off, 1..13 hand rank, 14..17 discard pile. Targets: 0..2
// centre, 4..7 discard pile.
static inline void apply(Game* g, int m) {
    int p = g->turn, s = m >> 3, t = m & 7;
    if (t >= 4) {
        g->hand[p][s]--;
        g->nh[p]--;
        g->dis[p][t - 4][g->nd[p][t - 4]++] = s;
        g->turn ^= 1;
        g->turns++;
        refill(g);
    } else if (s == 0) {
        put(g, g->pay[p][--g->np[p]], t);
        if (!g->np[p]) {
            g->over = 1;
        }
    } else if (s <= KING) {
        g->hand[p][s]--;
        put(g, s, t);
        if (!--g->nh[p]) {
            refill(g);
        }
    } else {
        put(g, g->dis[p][s - 14][--g->nd[p][s - 14]], t);
    }
}

static inline double result(const Game* g, int p) {
    return g->np[p] < g->np[p ^ 1] ? 1 : g->np[p] > g->np[p ^ 1] ? 0 : .5;
}

static inline int top(const Game* g, int p, int d) {
    return g->nd[p][d] ? g->dis[p][d][g->nd[p][d] - 1] : 0;
}

static inline int legal(const Game* g, u8* m) {
    int p = g->turn, n = 0, pt = g->pay[p][g->np[p] - 1];
    for (int s = 0; s < 3; s++) {
        int h = g->c[s];
        if (fits(pt, h)) {
            m[n++] = s;
        }
        if (g->hand[p][h + 1]) {
            m[n++] = (h + 1) * 8 + s;
        }
        if (g->hand[p][KING] && fits(KING, h)) {
            m[n++] = KING * 8 + s;
        }
        for (int d = 0; d < 4; d++) {
            int r = top(g, p, d);
            if (r && fits(r, h)) {
                m[n++] = (14 + d) * 8 + s;
            }
        }
    }
    for (int r = 1; r <= KING; r++) {
        if (g->hand[p][r]) {
            for (int d = 0; d < 4; d++) {
                m[n++] = r * 8 + 4 + d;
            }
        }
    }
    return n;
}

static inline int random_move(const Game* g, u64* s) {
    u8 m[64];
    return m[below(s, legal(g, m))];
}

static inline int pile_cost(int r, int t, int n) {
    return !t ? 3 : t == r ? 0 : t == KING ? 30 : t == r + 1 ? 1 : t > r ? 3 + t - r : 12 + r - t;
}

static inline int greedy_discard(const Game* g) {
    int p = g->turn, best = 999, bm = 0;
    int t[4];
    for (int d = 0; d < 4; d++) {
        t[d] = top(g, p, d);
    }
    for (int r = KING; r >= 1; r--) {
        if (g->hand[p][r]) {
            for (int d = 0; d < 4; d++) {
                int c = (pile_cost(r, t[d], 0) + (r == KING ? 40 : 0)) * 2 - (g->hand[p][r] > 1);
                if (c < best) {
                    best = c, bm = r * 8 + 4 + d;
                }
            }
        }
    }
    return bm;
}

// Pay-off card if it fits, else any natural card (hand first), else a king that lands one below the pay-off
// card, else a tidy discard.
static inline int greedy_move(const Game* g) {
    int p = g->turn, pt = g->pay[p][g->np[p] - 1];
    for (int s = 0; s < 3; s++) {
        if (fits(pt, g->c[s])) {
            return s;
        }
    }
    for (int s = 0; s < 3; s++) {
        if (g->hand[p][g->c[s] + 1]) {
            return (g->c[s] + 1) * 8 + s;
        }
    }
    for (int d = 0; d < 4; d++) {
        int r = top(g, p, d);
        if (r) {
            for (int s = 0; s < 3; s++) {
                if (r == KING ? g->c[s] > 0 : r == g->c[s] + 1) {
                    return (14 + d) * 8 + s;
                }
            }
        }
    }
    if (g->hand[p][KING]) {
        for (int s = 0; s < 3; s++) {
            if (fits(KING, g->c[s]) &&
                ((g->c[s] + 2 - 1) % 12 + 1 == pt || g->hand[p][KING] >= 3 || g->hand[p][KING] == g->nh[p])) {
                return KING * 8 + s;
            }
        }
    }
    return greedy_discard(g);
}

static inline double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}
