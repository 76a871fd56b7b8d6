// Whole-turn search. A plan ends at a discard, a pay-off card or an emptied hand; it reads only what the
// mover can see.
#include "game.h"
#define H 64

enum {
    F_HAND = 0,
    F_CEN = F_HAND + 29 * 42,
    F_OWN = F_CEN + 29 * 36,
    F_OPP = F_OWN + 6 * 196,
    F_MISC = F_OPP + 5 * 196,
    NF = F_MISC + 1400
};

typedef struct __attribute__((aligned(64))) {
    float w[NF][H], o[H];
} Net;

typedef struct {
    u8 hand[16], nd[4], c[3], nh, kind, done;
} Node;  // kind: 0 discard, 1 pay-off played, 2 hand emptied

typedef struct {
    u8 mv[64], n;
    float v;
    Node at;
    int dr, dp;
} Plan;

typedef struct {
    const Game* g;
    const Net* net;
    const float* W;
    float base[H];
    u8 path[64];
    Plan best[8];
    int K, nb, nodes, stamp;
    u64 key[4096];
    int seen[4096];
    int pt, ot, omask, ok;
    u64 rng;
    float noise;
} Search;

static inline int at(const Game* g, int p, int d, int n, int k) {
    return n > k ? g->dis[p][d][n - 1 - k] : 0;
}

// Ranks that can be dug out of a discard pile without skipping far.
static inline int reach(const u8* pile, int n, int* kings) {
    int m = 0;
    for (int k = 0; k < n; k++) {
        int r = pile[n - 1 - k];
        if (r == KING) {
            ++*kings;
        } else {
            m |= 1 << r;
        }
        if (k + 1 < n &&
            !(r == KING || pile[n - 2 - k] == KING || (pile[n - 2 - k] >= r && pile[n - 2 - k] <= r + 2))) {
            break;
        }
    }
    return m;
}

// Fewest ranks missing from `mask` between any centre stack and rank t.
static inline int gap(const u8* c, int t, int mask) {
    if (t == KING) {
        return 0;
    }
    int b = 12;
    for (int s = 0; s < 3; s++) {
        int h = c[s],
            need = h < t ? ((1 << t) - 1) & ~((2 << h) - 1) : (0x1FFE & ~((2 << h) - 1)) | ((1 << t) - 2);
        int x = __builtin_popcount(need & ~mask);
        if (x < b) {
            b = x;
        }
    }
    return b;
}

static inline int clampi(int x, int a, int b) {
    return x < a ? a : x > b ? b : x;
}

static inline int ownreach(const Game* g, const Node* n, int* k) {
    int m = 0, p = g->turn;
    *k = n->hand[KING];
    for (int r = 1; r < 13; r++) {
        if (n->hand[r]) {
            m |= 1 << r;
        }
    }
    for (int d = 0; d < 4; d++) {
        m |= reach(g->dis[p][d], n->nd[d], k);
    }
    return m;
}

// The f_ functions list the network's active one-hot inputs.
static inline int f_pile(int* f, int n, int base, int a, int b, int c, int depth, int t, int u) {
    f[n++] = base + a * 14 + b;
    f[n++] = base + 196 + b * 14 + c;
    f[n++] = base + 392 + a * 14 + t;
    f[n++] = base + 588 + b * 14 + t;
    f[n++] = base + 784 + a * 14 + (depth > 13 ? 13 : depth);
    if (u >= 0) {
        f[n++] = base + 980 + a * 14 + u;
    }
    return n;
}

static inline int f_hand(int* f, int n, int r, int k, int pt, int ot) {
    int i = r * 3 + (k > 2 ? 2 : k);
    f[n++] = F_HAND + i;
    f[n++] = F_HAND + (1 + pt) * 42 + i;
    f[n++] = F_HAND + (15 + ot) * 42 + i;
    return n;
}

static int f_static(const Search* S, int* f) {
    const Game* g = S->g;
    int q = g->turn ^ 1, n = 0;
    for (int d = 0; d < 4; d++) {
        int k = g->nd[q][d];
        n = f_pile(f, n, F_OPP, at(g, q, d, k, 0), at(g, q, d, k, 1), at(g, q, d, k, 2), k, S->ot, -1);
    }
    f[n++] = F_MISC + g->np[q];
    f[n++] = F_MISC + 32 + g->nh[q];
    return n;
}

static int f_node(const Search* S, const Node* x, int* f) {
    const Game* g = S->g;
    int p = g->turn, n = 0, pt = x->kind == 1 ? 0 : S->pt, ot = S->ot, np = g->np[p] - (x->kind == 1);
    for (int r = 1; r <= KING; r++) {
        for (int k = 0; k < x->hand[r]; k++) {
            n = f_hand(f, n, r, k, pt, ot);
        }
    }
    for (int s = 0; s < 3; s++) {
        int k = 0;
        for (int j = 0; j < s; j++) {
            k += x->c[j] == x->c[s];
        }
        int i = x->c[s] * 3 + k;
        f[n++] = F_CEN + i;
        f[n++] = F_CEN + (1 + pt) * 36 + i;
        f[n++] = F_CEN + (15 + ot) * 36 + i;
    }
    for (int d = 0; d < 4; d++) {
        int k = x->nd[d];
        n = f_pile(f, n, F_OWN, at(g, p, d, k, 0), at(g, p, d, k, 1), at(g, p, d, k, 2), k, pt, ot);
    }
    int kk, m = ownreach(g, x, &kk), st = clampi((g->ns + 12 * x->done) / 4, 0, 11),
            df = clampi(g->np[p ^ 1] - np, -6, 6) + 6;
    f[n++] = F_MISC + 40 + np;
    f[n++] = F_MISC + 72 + x->kind * 6 + x->nh;
    f[n++] = F_MISC + 96 + pt * 14 + ot;
    f[n++] = F_MISC + 300 + df * 12 + st;
    f[n++] =
        F_MISC + 460 + (x->kind * 8 + clampi(gap(x->c, ot, S->omask) - S->ok, -2, 5) + 2) * 6 + g->nh[p ^ 1];
    if (pt) {
        f[n++] = F_MISC + 620 + (x->kind * 10 + clampi(gap(x->c, pt, m) - kk, -2, 7) + 2) * 6 + x->nh;
    } else {
        int c = 0;
        for (int t = 1; t < 13; t++) {
            c += gap(x->c, t, m) <= kk;
        }
        f[n++] = F_MISC + 820 + c;
    }
    f[n++] = F_MISC + 840 + clampi(np, 0, 6) * 7 + clampi(g->np[p ^ 1], 0, 6);
    return n;
}

static int f_discard(const Search* S, const Node* x, int r, int d, int* add, int* sub, int* ns) {
    const Game* g = S->g;
    int p = g->turn, k = x->nd[d], a = at(g, p, d, k, 0), b = at(g, p, d, k, 1);
    *ns = f_pile(sub, f_hand(sub, 0, r, x->hand[r] - 1, S->pt, S->ot), F_OWN, a, b, at(g, p, d, k, 2), k,
                 S->pt, S->ot);
    return f_pile(add, 0, F_OWN, r, a, b, k + 1, S->pt, S->ot);
}

typedef float V __attribute__((vector_size(32), aligned(4)));
typedef int I __attribute__((vector_size(32)));

static inline void acc(float* restrict h, const Net* N, const int* f, int n, float s) {
    V t[H / 8];
    _Pragma("GCC unroll 16") for (int j = 0; j < H / 8; j++) t[j] = ((V*)h)[j];
    for (int i = 0; i < n; i++) {
        const V* w = (const V*)N->w[f[i]];
        _Pragma("GCC unroll 16") for (int j = 0; j < H / 8; j++) t[j] += s * w[j];
    }
    _Pragma("GCC unroll 16") for (int j = 0; j < H / 8; j++)((V*)h)[j] = t[j];
}

static inline float out(const Net* N, const float* h) {
    V v = {0};
    _Pragma("GCC unroll 16") for (int j = 0; j < H / 8; j++) {
        V x = ((const V*)h)[j];
        I up = x > 0;
        v += ((const V*)N->o)[j] * (V)(((I)x & up) | ((I)(x * .05f) & ~up));
    }
    return v[0] + v[1] + v[2] + v[3] + v[4] + v[5] + v[6] + v[7];
}

// Keep the K best plans.
static inline void offer(Search* S, int depth, const Node* x, float v, int r, int d) {
    if (S->noise) {
        v += S->noise * ((below(&S->rng, 1000) + below(&S->rng, 1000)) * 1e-3f - 1);
    }
    if (S->nb == S->K && v <= S->best[S->K - 1].v) {
        return;
    }
    int i = S->nb < S->K ? S->nb++ : S->K - 1;
    for (; i && S->best[i - 1].v < v; i--) {
        S->best[i] = S->best[i - 1];
    }
    Plan* b = &S->best[i];
    memcpy(b->mv, S->path, 64);
    b->n = depth;
    if (r) {
        b->mv[b->n++] = r * 8 + 4 + d;
    }
    b->v = v;
    b->at = *x;
    b->dr = r;
    b->dp = d;
}

// Weights of the hand-written evaluation, tuned by SPSA in self-play.
enum { NW = 16 };

static float HAND_W[NW] = {11.030, 1.199, 0.168, 2.286,  1.110, 0.393, 0.108, 0.131,
                           0.531,  0.435, 0.009, -0.164, 0.041, 0.158, 0.094, -0.037};

static void leaves(Search* S, const Node* x, int depth) {
    const Game* g = S->g;
    int p = g->turn;
    if (x->kind == 1 && g->np[p] == 1) {
        offer(S, depth, x, 1e3, 0, 0);
        return;
    }
    float h[H], v = 0;
    const float* W = S->W;
    if (S->net) {
        int f[128];
        memcpy(h, S->base, sizeof h);
        acc(h, S->net, f, f_node(S, x, f), 1);
        v = g->np[p ^ 1] - g->np[p] + (x->kind == 1);
        if (x->kind) {
            offer(S, depth, x, v + out(S->net, h), 0, 0);
            return;
        }
    } else {
        int kk, m = ownreach(g, x, &kk), og = gap(x->c, S->ot, S->omask) - S->ok, dist = 0, cards = 0;
        for (int r = 1; r < 13; r++) {
            dist += x->hand[r] > 0;
        }
        for (int d = 0; d < 4; d++) {
            cards += x->nd[d];
        }
        v = W[1] * kk - W[2] * (x->nh - x->hand[KING]) + W[10] * __builtin_popcount(m) - W[11] * cards +
            W[15] * dist -
            (x->kind ? W[14] * 5 : 1) * (og <= 0   ? 2 * W[3]
                                         : og == 1 ? W[4] * 2
                                         : og == 2 ? W[5] * 2
                                         : og == 3 ? W[6]
                                                   : 0);
        if (x->kind == 1) {
            offer(S, depth, x, v + W[0], 0, 0);
            return;
        }
        v -= W[7] * gap(x->c, S->pt, m);
        if (x->kind == 2) {
            offer(S, depth, x, v + W[8], 0, 0);
            return;
        }
    }
    for (int r = 1; r <= KING; r++) {
        if (x->hand[r]) {
            int empty = 0;
            for (int d = 0; d < 4; d++) {
                if (!x->nd[d] && empty++) {
                    continue;
                }
                if (S->net) {
                    int a[16], s[16], ns, na = f_discard(S, x, r, d, a, s, &ns);
                    float t[H];
                    memcpy(t, h, sizeof t);
                    acc(t, S->net, a, na, 1);
                    acc(t, S->net, s, ns, -1);
                    offer(S, depth, x, v + out(S->net, t), r, d);
                } else {
                    offer(S, depth, x,
                          v - W[9] * .03f * pile_cost(r, at(g, p, d, x->nd[d], 0), 0) -
                              (r == KING) * W[12] * 5 + (x->hand[r] > 1) * W[13],
                          r, d);
                }
            }
        }
    }
}

static void dfs(Search* S, Node x, int depth) {
    const Game* g = S->g;
    int p = g->turn;
    u64 k = 0;
    for (int r = 1; r <= KING; r++) {
        k = k * 6 + x.hand[r];
    }
    for (int d = 0; d < 4; d++) {
        k = k * 0x9E3779B1 + x.nd[d];
    }
    for (int s = 0; s < 3; s++) {
        k += 0x9E3779B97F4A7C15ULL * (1ULL << (2 * x.c[s])) * 0x10001;
    }
    k = k * 3 + x.kind;
    int i = (k * 0xD6E8FEB86659FD93ULL) >> 52;
    if (S->seen[i] == S->stamp && S->key[i] == k) {
        return;
    }
    S->seen[i] = S->stamp;
    S->key[i] = k;
    leaves(S, &x, depth);
    if (x.kind || ++S->nodes > 200 || depth > 60) {
        return;
    }
    for (int src = 0; src < 7; src++) {
        for (int s = 0; s < 3; s++) {
            int h = x.c[s];
            if ((s && x.c[0] == h) || (s == 2 && x.c[1] == h)) {
                continue;
            }
            Node y = x;
            int m;
            if (src == 0) {
                if (!fits(S->pt, h)) {
                    continue;
                }
                y.kind = 1;
                m = 0;
            } else if (src == 5 || src == 6) {
                m = src == 5 ? h + 1 : KING;
                if (!x.hand[m] || !fits(m, h)) {
                    continue;
                }
                y.hand[m]--;
                if (!--y.nh) {
                    y.kind = 2;
                }
            } else {
                int d = src - 1, r = at(g, p, d, x.nd[d], 0);
                if (!r || !fits(r, h)) {
                    continue;
                }
                y.nd[d]--;
                m = 14 + d;
            }
            if (++y.c[s] == 12) {
                y.c[s] = 0, y.done++;
            }
            S->path[depth] = m * 8 + s;
            dfs(S, y, depth + 1);
        }
    }
}

static void search(Search* S, const Game* g) {
    int p = g->turn, q = p ^ 1;
    S->g = g;
    S->nb = S->nodes = 0;
    S->stamp++;
    S->pt = g->pay[p][g->np[p] - 1];
    S->ot = g->pay[q][g->np[q] - 1];
    S->omask = S->ok = 0;
    for (int d = 0; d < 4; d++) {
        S->omask |= reach(g->dis[q][d], g->nd[q][d], &S->ok);
    }
    if (S->net) {
        int f[64];
        memset(S->base, 0, sizeof S->base);
        acc(S->base, S->net, f, f_static(S, f), 1);
    }
    Node x = {0};
    memcpy(x.hand, g->hand[p], 16);
    memcpy(x.nd, g->nd[p], 4);
    memcpy(x.c, g->c, 3);
    x.nh = g->nh[p];
    dfs(S, x, 0);
}

static inline void run(Game* g, const Plan* b) {
    for (int i = 0; i < b->n && !g->over; i++) {
        apply(g, b->mv[i]);
    }
}

// Redeal every card that the mover cannot see.
static void determinize(Game* g, u64* r) {
    int p = g->turn, q = p ^ 1, n = 0;
    u8 pool[104];
    for (int i = 0; i < g->ns; i++) {
        pool[n++] = g->stock[i];
    }
    for (int k = 1; k <= KING; k++) {
        while (g->hand[q][k]) {
            g->hand[q][k]--, pool[n++] = k;
        }
    }
    for (int s = 0; s < 2; s++) {
        for (int i = 0; i + 1 < g->np[s]; i++) {
            pool[n++] = g->pay[s][i];
        }
    }
    shuffle(pool, n, r);
    for (int i = 0; i < g->ns; i++) {
        g->stock[i] = pool[--n];
    }
    for (int i = 0; i < g->nh[q]; i++) {
        g->hand[q][pool[--n]]++;
    }
    for (int s = 0; s < 2; s++) {
        for (int i = 0; i + 1 < g->np[s]; i++) {
            g->pay[s][i] = pool[--n];
        }
    }
    g->rng = next(r);
}
