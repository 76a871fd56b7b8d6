#include "plan.h"

typedef struct {
    char kind;
    int worlds, K, horizon;
    char roll;
    Search *S, *R;
    u64 rng;
} Agent;

static Net NET;

static void load(const char* f) {
    FILE* h = fopen(f, "rb");
    if (h) {
        if (fread(&NET, sizeof NET, 1, h) != 1) {
            exit(2);
        }
        fclose(h);
    }
}

// r random, g greedy, l lookahead, n network; "l:W:K:T:P" adds W sampled worlds over K plans, played T turns
// on by policy P.
static Agent agent(const char* s) {
    Agent a = {s[0], 0, 1, 999, 'g'};
    sscanf(s + 1, ":%d:%d:%d:%c", &a.worlds, &a.K, &a.horizon, &a.roll);
    a.rng = 77;
    a.S = calloc(1, sizeof(Search));
    a.R = calloc(1, sizeof(Search));
    a.S->K = a.K;
    a.R->K = 1;
    a.S->W = a.R->W = HAND_W;
    a.S->net = s[0] == 'n' ? &NET : 0;
    a.R->net = a.roll == 'n' ? &NET : 0;
    return a;
}

static inline float payoff(const Game* g, int p) {
    return g->np[p ^ 1] - g->np[p] + (g->over ? 8 * (result(g, p) - .5) : 0);
}

static const Plan* choose(Agent* a, const Game* g) {
    search(a->S, g);
    int b = 0, p = g->turn;
    if (a->worlds && a->S->nb > 1) {
        float sum[8] = {0};
        for (int w = 0; w < a->worlds; w++) {
            Game d = *g;
            determinize(&d, &a->rng);
            for (int k = 0; k < a->S->nb; k++) {
                Game e = d;
                run(&e, &a->S->best[k]);
                float v = 0;
                int cut = 0;
                while (!e.over) {
                    int late = e.turns - g->turns >= a->horizon;
                    if (late && a->roll != 'n') {
                        break;
                    }
                    if (a->roll == 'g') {
                        apply(&e, greedy_move(&e));
                    } else {
                        search(a->R, &e);
                        if (late && a->R->best[0].v < 500) {
                            v = e.turn == p ? a->R->best[0].v : -a->R->best[0].v;
                            cut = 1;
                            break;
                        }
                        run(&e, a->R->best);
                    }
                }
                sum[k] += cut ? v : payoff(&e, p);
            }
        }
        float prior = 2;  // weight of the static value beside the rollouts

        for (int k = 0; k < a->S->nb; k++) {
            sum[k] = sum[k] / a->worlds + prior * a->S->best[k].v;
            if (sum[k] > sum[b]) {
                b = k;
            }
        }
    }
    return &a->S->best[b];
}

static void act(Agent* a, Game* g) {
    if (a->kind == 'r') {
        apply(g, random_move(g, &a->rng));
    } else if (a->kind == 'g') {
        apply(g, greedy_move(g));
    } else {
        run(g, choose(a, g));
    }
}

static double duel(Agent* A, Agent* B, u64 seed, int pile, long* ex) {
    double s = 0;
    for (int p = 0; p < 2; p++) {
        Game g;
        deal(&g, seed, pile);
        while (!g.over) {
            act(g.turn == p ? A : B, &g);
        }
        s += result(&g, p) / 2;
        if (ex) {
            *ex += g.over == 2;
        }
    }
    return s;
}
