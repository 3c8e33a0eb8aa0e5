/* A least-significant-digit radix sort of 64-bit keys. What gets sorted is one word for each key:
 *
 *     | 0 | the bits of key - least that tell it from the other keys | position |
 *
 * The position makes the sort stable. Where the key's bits do not all fit, the leading ones go
 * first, and each run of words that they leave tied is then sorted in the same way.
 *
 * Selection goes from the leading digit down, and keeps only the bucket that has the wanted rank.
 */
#include "cpu/reduce/radix_sort.h"

#include "cpu/driver/cast.h"
#include "cpu/driver/lanes.h"
#include "cpu/driver/tasks.h"
#include "tensor/dtype.h"

#include <string.h>

enum {
    FEW = 64,             /* up to here, comparing all pairs is quicker than a radix sort */
    MANY = 4096,          /* from here, wide digits pay for their buckets */
    NARROW_DIGIT = 8,     /* bits */
    WIDE_DIGIT = 11,      /* the counts take 16 KiB, and three passes cover 32 bits */
    MOST_PASSES = 4,      /* after so many digits few keys are tied, and only those go on */
    SMALLEST_PART = 8192, /* words that are worth a thread: four for each bucket that it counts */
};

static int64_t bits_of_infinity(c10l_dtype dtype) {
    switch (dtype) {
    case C10L_FLOAT16:
        return 0x7C00;
    case C10L_BFLOAT16:
        return 0x7F80;
    case C10L_FLOAT32:
        return 0x7F800000;
    default:
        C10I_ASSERT(dtype == C10L_FLOAT64);
        return 0x7FF0000000000000;
    }
}

int64_t c10i_last_number_key(c10l_dtype dtype) {
    return c10i_kind_of(dtype) == C10I_KIND_FLOAT ? bits_of_infinity(dtype) : INT64_MAX;
}

static void make_float_keys(int64_t *keys, const void *elements, c10l_dtype dtype, int64_t count,
                            int64_t flip) {
    const int64_t size = c10i_item_size(dtype);
    const int64_t magnitude_mask = INT64_MAX >> (64 - 8 * size);
    const int64_t nan = bits_of_infinity(dtype) + 1;
    const c10l_dtype integer = size == 2 ? C10L_INT16 : size == 4 ? C10L_INT32 : C10L_INT64;
    c10i_cast(keys, C10L_INT64, elements, integer, count);
    for (int64_t i = 0; i < count; i++) {
        const int64_t magnitude = keys[i] & magnitude_mask;
        const int64_t number = keys[i] < 0 ? -magnitude : magnitude;
        keys[i] = (magnitude >= nan ? nan : number) ^ flip;
    }
}

void c10i_make_keys(int64_t *keys, const void *elements, c10l_dtype dtype, int64_t count,
                    bool descending) {
    const int64_t flip = -(int64_t)descending ^ (dtype == C10L_UINT64 ? INT64_MIN : 0);
    if (c10i_kind_of(dtype) == C10I_KIND_FLOAT) {
        make_float_keys(keys, elements, dtype, count, flip);
        return;
    }
    c10i_cast(keys, C10L_INT64, elements, dtype == C10L_UINT64 ? C10L_INT64 : dtype, count);
    for (int64_t i = 0; i < count; i++)
        keys[i] ^= flip;
}

/* Words that are being sorted, and the state of the pass over them. */
typedef struct span {
    const int64_t *keys;
    uint64_t *words;
    uint64_t *spare;
    int64_t count;
    bool has_positions; /* or else the words are not set yet, and stand for all the keys */
    int position_bits;

    int64_t parts;
    int64_t *counts; /* for each part: a count for each bucket, or before that its extremes */
    int64_t buckets;
    int64_t least;
    int dropped_bits;
    int shift;    /* of the digit */
    int64_t kept; /* the bucket, in a selection */
} span;

enum { LEAST, GREATEST, DIFFERING, EXTREMES };

static int bit_length(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

static int widest_digit(int64_t count) {
    return count < MANY ? NARROW_DIGIT : WIDE_DIGIT;
}

static inline uint64_t position_at(const span *job, int64_t i) {
    return job->has_positions ? job->words[i] & ((UINT64_C(1) << job->position_bits) - 1)
                              : (uint64_t)i;
}

static void measure(const void *context, int64_t part, int64_t begin, int64_t end) {
    const span job = *(const span *)context;
    const int64_t first = job.keys[position_at(&job, 0)];
    int64_t least = first;
    int64_t greatest = first;
    int64_t differing = 0;
    for (int64_t i = begin; i < end; i++) {
        const int64_t key = job.keys[position_at(&job, i)];
        least = c10i_min(least, key);
        greatest = c10i_max(greatest, key);
        differing |= key ^ first;
    }
    int64_t *extremes = job.counts + part * EXTREMES;
    extremes[LEAST] = least;
    extremes[GREATEST] = greatest;
    extremes[DIFFERING] = differing;
}

/* Sets the least key, and drops the low bits that all keys share. Returns how many are left. */
static int find_distinguishing_bits(span *job) {
    c10i_run_parts(measure, job, job->count, job->parts);
    int64_t greatest = INT64_MIN;
    uint64_t differing = 0;
    job->least = INT64_MAX;
    for (int64_t part = 0; part < job->parts; part++) {
        const int64_t *extremes = job->counts + part * EXTREMES;
        job->least = c10i_min(job->least, extremes[LEAST]);
        greatest = c10i_max(greatest, extremes[GREATEST]);
        differing |= (uint64_t)extremes[DIFFERING];
    }
    job->dropped_bits = differing ? __builtin_ctzll(differing) : 0;
    return bit_length((uint64_t)greatest - (uint64_t)job->least) - job->dropped_bits;
}

static void pack(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const span job = *(const span *)context;
    C10I_INDEPENDENT
    for (int64_t i = begin; i < end; i++) {
        const uint64_t position = position_at(&job, i);
        const uint64_t distance = (uint64_t)job.keys[position] - (uint64_t)job.least;
        job.words[i] = distance >> job.dropped_bits << job.position_bits | position;
    }
}

static void swap_buffers(span *job) {
    uint64_t *sorted = job->spare;
    job->spare = job->words;
    job->words = sorted;
}

/* Enumeration sort, which takes no branches: no two words are equal, so the number of smaller ones
 * is a word's place. */
static void sort_by_rank(span *job) {
    C10I_ASSERT(job->count <= FEW);
    enum { GROUP = 8 };
    const int64_t count = job->count;
    int64_t words[FEW] = {0};
    memcpy(words, job->words, (size_t)count * sizeof *words);
    for (int64_t first = 0; first < count; first += GROUP) {
        int64_t ranks[GROUP] = {0};
        for (int64_t j = 0; j < count; j++) {
            C10I_KEEP_LOOP
            for (int i = 0; i < GROUP; i++)
                ranks[i] += words[j] < words[first + i];
        }
        for (int64_t i = 0; i < c10i_min(GROUP, count - first); i++)
            job->words[ranks[i]] = (uint64_t)words[first + i];
    }
}

static void count_digits(const void *context, int64_t part, int64_t begin, int64_t end) {
    const span job = *(const span *)context;
    int64_t *counts = job.counts + part * job.buckets;
    memset(counts, 0, (size_t)job.buckets * sizeof *counts);
    for (int64_t i = begin; i < end; i++)
        counts[job.words[i] >> job.shift & (job.buckets - 1)]++;
}

/* An exclusive prefix sum, by bucket and then by part. */
static void turn_counts_into_places(const span *job) {
    const int64_t buckets = job->buckets;
    const int64_t all = job->parts * buckets;
    int64_t *counts = job->counts;
    int64_t place = 0;
    for (int64_t bucket = 0; bucket < buckets; bucket++) {
        for (int64_t i = bucket; i < all; i += buckets) {
            const int64_t count = counts[i];
            counts[i] = place;
            place += count;
        }
    }
}

static void distribute(const void *context, int64_t part, int64_t begin, int64_t end) {
    const span job = *(const span *)context;
    int64_t *places = job.counts + part * job.buckets;
    for (int64_t i = begin; i < end; i++) {
        const uint64_t word = job.words[i];
        job.spare[places[word >> job.shift & (job.buckets - 1)]++] = word;
    }
}

static void copy_to_spare(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const span *job = context;
    memcpy(job->spare + begin, job->words + begin, (size_t)(end - begin) * sizeof *job->words);
}

static void sort_by_radix(span *job, int bits) {
    const int passes = (int)c10i_ceil_div(bits, widest_digit(job->count));
    const int digit_bits = (int)c10i_ceil_div(bits, passes);
    job->buckets = INT64_C(1) << digit_bits;
    for (int pass = 0; pass < passes; pass++) {
        job->shift = job->position_bits + pass * digit_bits;
        c10i_run_parts(count_digits, job, job->count, job->parts);
        turn_counts_into_places(job);
        c10i_run_parts(distribute, job, job->count, job->parts);
        swap_buffers(job);
    }
    if (passes % 2) {
        c10i_run_parts(copy_to_spare, job, job->count, job->parts);
        swap_buffers(job);
    }
}

static void sort_span(span job);

static void break_ties(const span *job) {
    const uint64_t *words = job->words;
    const int position_bits = job->position_bits;
    for (int64_t begin = 0, end = 1; begin < job->count; begin = end++) {
        while (end < job->count && (words[begin] ^ words[end]) >> position_bits == 0)
            end++;
        if (end - begin == 1)
            continue;
        span run = *job;
        run.words += begin;
        run.spare += begin;
        run.count = end - begin;
        run.has_positions = true;
        sort_span(run);
    }
}

static void limit_parts(span *job) {
    job->parts = c10i_max(c10i_min(job->parts, job->count / SMALLEST_PART), 1);
}

/* Each level of the recursion settles some dozens of bits. The sign bit of a word stays clear. */
static void sort_span(span job) {
    limit_parts(&job);
    const int bits = find_distinguishing_bits(&job);
    const int room = (int)c10i_min(63 - job.position_bits, MOST_PASSES * widest_digit(job.count));
    const int packed_bits = (int)c10i_min(bits, room);
    job.dropped_bits += bits - packed_bits;
    c10i_run_parts(pack, &job, job.count, job.parts);
    if (bits == 0)
        return;
    if (job.count <= FEW)
        sort_by_rank(&job);
    else
        sort_by_radix(&job, packed_bits);
    if (packed_bits < bits)
        break_ties(&job);
}

static span span_of_all(const c10i_sorter *sorter, int64_t count) {
    C10I_ASSERT(count >= 1 && sorter->parts >= 1);
    const int position_bits = bit_length((uint64_t)count - 1);
    return (span){sorter->keys, sorter->words, sorter->spare, count,
                  false,        position_bits, sorter->parts, sorter->counts};
}

c10i_order c10i_order_keys(const c10i_sorter *sorter, int64_t count) {
    const span job = span_of_all(sorter, count);
    sort_span(job);
    return (c10i_order){job.words, (UINT64_C(1) << job.position_bits) - 1};
}

/* Every word is stored, and only a kept one stays, which takes no branch. The part's count ends the
 * loop before it could store in the next part's place. */
static void keep_bucket(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)end;
    const span job = *(const span *)context;
    const int64_t *counts = job.counts + job.kept;
    int64_t place = 0;
    for (int64_t earlier = 0; earlier < part; earlier++)
        place += counts[earlier * job.buckets];
    const int64_t last = place + counts[part * job.buckets];
    for (int64_t i = begin; place < last; i++) {
        const uint64_t word = job.words[i];
        job.spare[place] = word;
        place += word >> job.shift == (uint64_t)job.kept;
    }
}

/* Returns the rank among the words that are left. */
static int64_t narrow_to_bucket(span *job, int bits, int64_t rank) {
    /* About four words to a bucket, so that short lines do not pay for many empty ones. */
    const int most_bits = bit_length((uint64_t)job->count) - 2;
    const int digit_bits = (int)c10i_min(bits, c10i_min(most_bits, widest_digit(job->count)));
    job->dropped_bits += bits - digit_bits;
    job->shift = job->position_bits;
    job->buckets = INT64_C(1) << digit_bits;
    c10i_run_parts(pack, job, job->count, job->parts);
    c10i_run_parts(count_digits, job, job->count, job->parts);
    int64_t size = 0;
    for (job->kept = -1; rank >= size;) {
        rank -= size;
        job->kept++;
        size = 0;
        for (int64_t part = 0; part < job->parts; part++)
            size += job->counts[part * job->buckets + job->kept];
    }
    c10i_run_parts(keep_bucket, job, job->count, job->parts);
    swap_buffers(job);
    job->count = size;
    job->has_positions = true;
    return rank;
}

int64_t c10i_select_key(const c10i_sorter *sorter, int64_t count, int64_t rank) {
    C10I_ASSERT(0 <= rank && rank < count);
    span job = span_of_all(sorter, count);
    while (job.count > FEW / 2) {
        limit_parts(&job);
        const int bits = find_distinguishing_bits(&job);
        if (bits == 0)
            return (int64_t)position_at(&job, rank);
        rank = narrow_to_bucket(&job, bits, rank);
    }
    sort_span(job);
    job.has_positions = true;
    return (int64_t)position_at(&job, rank);
}

static int64_t in_whole_lines(int64_t words) {
    return c10i_round_up(words, C10I_CACHE_LINE / sizeof(uint64_t));
}

int64_t c10i_sorter_bytes(int64_t capacity, int64_t parts) {
    const int64_t counts = in_whole_lines(parts << widest_digit(capacity));
    return (3 * in_whole_lines(capacity) + counts) * (int64_t)sizeof(uint64_t);
}

c10i_sorter c10i_sorter_in(void *scratch, int64_t capacity, int64_t parts) {
    const int64_t step = in_whole_lines(capacity);
    int64_t *keys = scratch;
    return (c10i_sorter){keys, (uint64_t *)keys + step, (uint64_t *)keys + 2 * step,
                         keys + 3 * step, parts};
}
