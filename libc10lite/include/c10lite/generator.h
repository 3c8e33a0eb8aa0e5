/* Generators of random numbers. Any number of threads may use one at once.
 *
 * A generator is a seed and a count of draws. Each random op takes one draw, and computes an
 * element from the seed, that draw's number and the element's position alone. A call that fails,
 * has no elements or is on the meta device takes none. */
#ifndef C10LITE_GENERATOR_H
#define C10LITE_GENERATOR_H

#include <c10lite/error.h>
#include <c10lite/object.h>

typedef struct c10l_generator c10l_generator;

/* The process's own, which starts with a seed from the operating system. It is also what an absent
 * argument means. It needs no release, and an FFI can pass c10l_none() for it. */
#define C10L_DEFAULT_GENERATOR ((c10l_generator *)C10L_NONE)

typedef struct c10l_generator_state {
    uint64_t seed;
    uint64_t draws;
} c10l_generator_state;

C10L_API c10l_generator *c10l_generator_new(uint64_t seed);

/* Starts the default generator anew. */
C10L_API void c10l_manual_seed(uint64_t seed);

/* A seed that differs from run to run. */
C10L_API uint64_t c10l_fresh_seed(void);

C10L_API c10l_status c10l_generator_get_state(c10l_generator *generator,
                                              c10l_generator_state *state);
C10L_API c10l_status c10l_generator_set_state(c10l_generator *generator,
                                              const c10l_generator_state *state);

/* The state as a CPU vector of uint8, with a format tag and a checksum. Loading refuses any other
 * bytes, and then changes nothing. */
C10L_API c10l_tensor *c10l_generator_save(c10l_generator *generator);
C10L_API c10l_status c10l_generator_load(c10l_generator *generator, const c10l_tensor *saved);

/* For kernels: gives the state and counts a draw, in one step. */
C10L_API c10l_status c10l_generator_draw(c10l_generator *generator, c10l_generator_state *state);

/* For a kernel that fails after that. It does nothing if the generator has been used since. */
C10L_API c10l_status c10l_generator_undo_draw(c10l_generator *generator,
                                              const c10l_generator_state *state);

/* How often the calling thread has drawn from any generator. It tells whether some code draws. */
C10L_API uint64_t c10l_thread_draw_count(void);

#endif
