#include "base/error.h"
#include "base/lock.h"
#include "base/object.h"
#include "base/os_entropy.h"

#include <c10lite/generator.h>

/* C10I_LOCK_GENERATORS protects all but the header. */
struct c10l_generator {
    c10i_object header;
    bool is_seeded;
    c10l_generator_state state;
};

static const c10i_class generator_class = {0};
static c10l_generator default_generator;

c10l_generator *c10l_generator_new(uint64_t seed) {
    c10l_generator *generator = c10i_object_new(&generator_class, sizeof *generator);
    if (generator) {
        generator->is_seeded = true;
        generator->state = (c10l_generator_state){seed, 0};
    }
    return generator;
}

uint64_t c10l_random_seed(void) {
    return c10i_entropy();
}

static c10l_generator *resolved(c10l_generator *generator) {
    return c10i_is_object(generator) ? generator : &default_generator;
}

static c10l_status read_state(const char *name, c10l_generator *given, c10l_generator_state *state,
                              uint64_t draws) {
    if (!given || !state)
        return c10i_null_argument(name, given ? "state" : "generator");
    c10l_generator *generator = resolved(given);
    c10i_lock(C10I_LOCK_GENERATORS);
    if (!generator->is_seeded)
        generator->state.seed = c10i_entropy();
    generator->is_seeded = true;
    *state = generator->state;
    generator->state.draws += draws;
    c10i_unlock(C10I_LOCK_GENERATORS);
    return C10L_OK;
}

c10l_status c10l_generator_get_state(c10l_generator *generator, c10l_generator_state *state) {
    return read_state("generator_get_state", generator, state, 0);
}

c10l_status c10l_generator_draw(c10l_generator *generator, c10l_generator_state *state) {
    return read_state("generator_draw", generator, state, 1);
}

c10l_status c10l_generator_set_state(c10l_generator *generator, const c10l_generator_state *state) {
    if (!generator || !state)
        return c10i_null_argument("generator_set_state", generator ? "state" : "generator");
    c10i_lock(C10I_LOCK_GENERATORS);
    resolved(generator)->is_seeded = true;
    resolved(generator)->state = *state;
    c10i_unlock(C10I_LOCK_GENERATORS);
    return C10L_OK;
}

void c10l_manual_seed(uint64_t seed) {
    c10l_generator_set_state(C10L_DEFAULT_GENERATOR, &(c10l_generator_state){seed, 0});
}
