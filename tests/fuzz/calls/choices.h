/* An input as a stream of choices, one to a byte. The choice 0 is always the plainest, and is all
 * that is left once the bytes run out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct choices {
    const uint8_t *next;
    const uint8_t *end;
} choices;

int choose_below(choices *from, int limit);
bool one_time_in(choices *from, int times);

/* At or near a limit of some integer type, or just negative. */
int64_t extreme_integer(uint64_t number);
double extreme_real(uint64_t number);

/* From `low` to `high`, but now and then extreme. */
int64_t choose_integer(choices *from, int low, int high);
double choose_real(choices *from);

/* Mostly tiny, and sometimes 0 or just past the width of a vector or a tile. */
int64_t choose_size(choices *from);

/* A stream that is the same on every machine. */
uint64_t next_random(uint64_t *state);

enum { SEEDS_PER_OP = 24, CHOICES_PER_SEED = 96 };

/* Each choice is the plainest, but for a share that grows with the seed's number, and starts again
 * after SEEDS_PER_OP of them. `state` is that of next_random. */
void write_seed(uint8_t seed[CHOICES_PER_SEED], uint64_t number, uint64_t *state);
