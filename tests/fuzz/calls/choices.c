#include "calls/choices.h"

#include "base/common.h"

#include <float.h>
#include <math.h>

int choose_below(choices *from, int limit) {
    return from->next < from->end ? *from->next++ % limit : 0;
}

bool one_time_in(choices *from, int times) {
    return choose_below(from, times) == times - 1;
}

int64_t extreme_integer(uint64_t number) {
    static const int powers[] = {63, 62, 61, 32, 31, 0, 1, 6, 8, 16, 21, 40, 60};
    const uint64_t near_power = (UINT64_C(1) << powers[number / 6 % 13]) + number % 3 - 1;
    return (int64_t)(number / 3 % 2 ? -near_power : near_power);
}

double extreme_real(uint64_t number) {
    static const double reals[] = {NAN, INFINITY, DBL_MAX, FLT_MAX, 0x1p63, 0x1p31,
                                   1e5, 1,        1e-30,   5e-324,  0};
    return reals[number / 2 % C10I_COUNT_OF(reals)] * (number % 2 ? -1 : 1);
}

int64_t choose_integer(choices *from, int low, int high) {
    if (one_time_in(from, 12))
        return extreme_integer((uint64_t)choose_below(from, 256));
    return low + choose_below(from, high - low + 1);
}

double choose_real(choices *from) {
    static const double reals[] = {0.5, 0, 1, 2, 0.1, 0.9, 3, -1.5};
    if (one_time_in(from, 12))
        return extreme_real((uint64_t)choose_below(from, 256));
    return reals[choose_below(from, C10I_COUNT_OF(reals))];
}

int64_t choose_size(choices *from) {
    static const int64_t unusual[] = {0, 0, 0, 0, 7, 8, 15, 16, 17, 25, 33, 49, 65, 129, 385, 1025};
    if (one_time_in(from, 5))
        return unusual[choose_below(from, C10I_COUNT_OF(unusual))];
    return 1 + (1 + choose_below(from, 5)) % 5;
}

uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

void write_seed(uint8_t seed[CHOICES_PER_SEED], uint64_t number, uint64_t *state) {
    for (int i = 0; i < CHOICES_PER_SEED; i++) {
        const bool is_plain = next_random(state) % SEEDS_PER_OP >= 2 * (number % SEEDS_PER_OP);
        seed[i] = (uint8_t)(is_plain ? 0 : next_random(state));
    }
}
