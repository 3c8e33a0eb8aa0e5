/* Replays attention's dropout, for a backward that is itself differentiated. */
#include "derivatives.h"
#include "device/registry.h"

/* What the forward's dropout multiplied each weight by. No generator of the user's takes a draw. */
c10l_tensor *c10i_replayed_dropout(const c10l_tensor *weights, double p,
                                   c10l_tensor *random_state) {
    c10l_tensor *ones =
        c10l_defer(c10l_ones_with(weights->sizes, weights->ndim, weights->dtype, weights->device));
    if (!ones || c10i_device_type(weights->device) == C10L_DEVICE_TYPE_META)
        return ones;
    c10l_generator_state state;
    c10l_generator *generator = c10l_defer(c10l_generator_new(0));
    if (!generator || c10l_tensor_to_data(random_state, &state, C10L_INT64) != C10L_OK ||
        c10l_generator_set_state(generator, &state) != C10L_OK)
        return NULL;
    return c10l_defer(c10l_dropout_with(ones, p, true, generator));
}
