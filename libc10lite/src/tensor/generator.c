/* Random generators: their state, and its saved form. */
#include "base/error.h"
#include "base/lock.h"
#include "base/object.h"
#include "base/os_entropy.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"
#include <c10lite/philox.h>

#include <c10lite/generator.h>
#include <string.h>

/* C10I_LOCK_GENERATORS protects all but the header. */
struct c10l_generator {
    c10i_object header;
    bool is_seeded;
    c10l_generator_state state;
};

static const c10i_class generator_class = {0};
static c10l_generator default_generator;
static _Thread_local uint64_t thread_draws;

c10l_generator *c10l_generator_new(uint64_t seed) {
    c10l_generator *generator = c10i_object_new(&generator_class, sizeof *generator);
    if (generator) {
        generator->is_seeded = true;
        generator->state = (c10l_generator_state){seed, 0};
    }
    return generator;
}

uint64_t c10l_fresh_seed(void) {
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
    thread_draws++;
    return read_state("generator_draw", generator, state, 1);
}

uint64_t c10l_thread_draw_count(void) {
    return thread_draws;
}

c10l_status c10l_generator_undo_draw(c10l_generator *generator, const c10l_generator_state *state) {
    if (!generator || !state)
        return c10i_null_argument("generator_undo_draw", generator ? "state" : "generator");
    c10l_generator_state *now = &resolved(generator)->state;
    c10i_lock(C10I_LOCK_GENERATORS);
    if (now->seed == state->seed && now->draws == state->draws + 1)
        now->draws--;
    c10i_unlock(C10I_LOCK_GENERATORS);
    return C10L_OK;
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

/* Little-endian, as both of our architectures are. */
typedef struct saved_state {
    char tag[8];
    c10l_generator_state state;
    uint64_t checksum;
} saved_state;

static saved_state saved_form(c10l_generator_state state) {
    uint32_t words[C10L_PHILOX_WORDS];
    c10l_philox(words, state, UINT64_MAX);
    return (saved_state){{'c', '1', '0', 'l', 'r', 'n', 'g', '1'}, state, c10l_wide_word(words)};
}

c10l_tensor *c10l_generator_save(c10l_generator *generator) {
    c10l_generator_state state;
    if (read_state("generator_save", generator, &state, 0) != C10L_OK)
        return NULL;
    const saved_state saved = saved_form(state);
    return c10l_tensor_from_data(&saved, &(int64_t){sizeof saved}, 1, C10L_UINT8);
}

c10l_status c10l_generator_load(c10l_generator *generator, const c10l_tensor *saved) {
    if (!generator || !c10i_is_object(saved))
        return c10i_null_argument("generator_load", generator ? "saved" : "generator");
    C10I_USE(saved);
    if (saved->dtype != C10L_UINT8 || saved->device != C10L_CPU)
        return c10l_fail(C10L_ERROR_TYPE, "a generator's state must be a uint8 tensor on the CPU");
    saved_state given = {0};
    if (!c10i_has_shape(saved, &(int64_t){sizeof given}, 1))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "this is not the state of a c10lite generator, which has %zu bytes: its "
                         "shape is %s. One saved by PyTorch cannot be used",
                         sizeof given, c10i_format_shape(saved).chars);
    for (int64_t i = 0; i < saved->numel; i++)
        ((char *)&given)[i] = saved->data[i * saved->strides[0]];
    const saved_state expected = saved_form(given.state);
    if (memcmp(given.tag, expected.tag, sizeof given.tag) != 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "this is not the state of a c10lite generator: its format tag is unknown");
    if (given.checksum != expected.checksum)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the generator's state is damaged: its checksum does not match");
    return c10l_generator_set_state(generator, &given.state);
}
