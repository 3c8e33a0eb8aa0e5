/* The factors and the roots of unity of Fourier transforms. */
#include "cpu/spectral/tables.h"

#include "device/cpu_memory.h"

#include <math.h>

typedef struct c10i_fft_table {
    struct c10i_fft_table *older;
    size_t bytes;
    _Alignas(C10I_CACHE_LINE) char items[];
} table;

void *c10i_fft_new_table(c10i_fft_tables *tables, int64_t count, size_t item_size) {
    const size_t bytes = sizeof(table) + (size_t)count * item_size;
    table *added = c10i_buffer_allocate(bytes);
    if (!added)
        return NULL;
    added->older = tables->newest;
    added->bytes = bytes;
    tables->newest = added;
    return added->items;
}

void c10i_fft_free_tables(c10i_fft_tables *tables) {
    while (tables->newest) {
        table *newest = tables->newest;
        tables->newest = newest->older;
        c10i_buffer_free(newest, newest->bytes);
    }
}

bool c10i_fft_factorize(int64_t length, c10i_fft_factors *factors) {
    factors->count = 0;
    for (int twos = __builtin_ctzll((uint64_t)length); twos > 0;) {
        const int taken = twos == 4 ? 2 : (int)c10i_min(twos, 3); /* 4 * 4 is quicker than 8 * 2 */
        factors->radices[factors->count++] = (uint8_t)(1 << taken);
        length >>= taken;
        twos -= taken;
    }
    for (int radix = 3; radix <= C10I_FFT_LARGEST_RADIX && length > 1; radix += 2) {
        for (; length % radix == 0; length /= radix)
            factors->radices[factors->count++] = (uint8_t)radix;
    }
    return length == 1;
}

void c10i_fft_fill_places(const c10i_fft_factors *factors, int32_t *places) {
    places[0] = 0;
    int64_t span = 1;
    for (int32_t pass = 0; pass < factors->count; pass++) {
        const int64_t radix = factors->radices[pass];
        for (int64_t i = span - 1; i >= 0; i--) {
            const int64_t place = places[i];
            for (int64_t digit = 0; digit < radix; digit++)
                places[i * radix + digit] = (int32_t)(place + digit * span);
        }
        span *= radix;
    }
}

int64_t c10i_fft_middle_divisor(int64_t length) {
    int64_t divisor = (int64_t)sqrt((double)length);
    while (length % divisor != 0)
        divisor--;
    return divisor;
}

int64_t c10i_fft_quick_length(int64_t least) {
    int64_t best = INT64_MAX;
    for (int64_t fives = 16; fives < best && fives <= 16 * least; fives *= 5) {
        for (int64_t threes = fives; threes < best; threes *= 3) {
            int64_t length = threes;
            while (length < least)
                length *= 2;
            best = c10i_min(best, length);
        }
    }
    return best;
}

/* cos(angle) - 1 and sin(angle), for |angle| <= pi / 4. Taylor's series end below 2^-60 there. */
static c10i_root small_turn_less_one(double angle) {
    static const double inverse_factorials[] = {
        1.0 / 2,
        1.0 / 6,
        1.0 / 24,
        1.0 / 120,
        1.0 / 720,
        1.0 / 5040,
        1.0 / 40320,
        1.0 / 362880,
        1.0 / 3628800,
        1.0 / 39916800,
        1.0 / 479001600,
        1.0 / 6227020800,
        1.0 / 87178291200,
        1.0 / 1307674368000,
        1.0 / 20922789888000,
        1.0 / 355687428096000,
        1.0 / 6402373705728000,
        1.0 / 121645100408832000.0,
    };
    const double negated_square = -angle * angle;
    double even = 0, odd = 0;
    for (int i = C10I_COUNT_OF(inverse_factorials) - 2; i >= 0; i -= 2) {
        even = (even + inverse_factorials[i]) * negated_square;
        odd = (odd + inverse_factorials[i + 1]) * negated_square;
    }
    return (c10i_root){even, angle + angle * odd};
}

/* Whole quarter turns are taken out in integers, so the roots on the axes are exact. */
static c10i_root root_of_unity(int64_t power, int64_t order) {
    const int64_t quarters = (8 * power + order) / (2 * order);
    const double rest = (double)(quarters * order - 4 * power) / (double)order;
    c10i_root root = small_turn_less_one(rest * M_PI_2);
    root.re += 1;
    for (int64_t i = 0; i < quarters; i++)
        root = (c10i_root){root.im, 0 - root.re};
    return root;
}

c10l_status c10i_make_roots(c10i_fft_tables *tables, int64_t order, c10i_roots *roots) {
    /* The tables are about equally long, but a fine root is at most an eighth of a turn. */
    const int32_t bits = order < 64 ? 0 : (63 - __builtin_clzll((uint64_t)order)) / 2;
    const int64_t fine_count = (int64_t)1 << bits, coarse_count = c10i_ceil_div(order, fine_count);
    c10i_root *fine = c10i_fft_new_table(tables, fine_count + coarse_count, sizeof *fine);
    C10I_TRY(c10i_status_of(fine));
    c10i_root *coarse = fine + fine_count;
    for (int64_t i = 0; i < fine_count; i++)
        fine[i] = small_turn_less_one((double)(-4 * i) / (double)order * M_PI_2);
    for (int64_t i = 0; i < coarse_count; i++)
        coarse[i] = root_of_unity(i << bits, order);
    *roots = (c10i_roots){bits, coarse, fine};
    return C10L_OK;
}
