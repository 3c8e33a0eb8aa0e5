/* A draw's random words on the device. They are the CPU's, as c10lite/philox.h defines them. */
#pragma once

#include "device/tensors.cuh"

#include <c10lite/philox.h>

/* Takes a draw for `body(state)`, and gives it back if that fails. */
template <typename Body> c10l_status with_draw(c10l_generator *generator, const Body &body) {
    c10l_generator_state state;
    CUDA_TRY(c10l_generator_draw(generator, &state));
    const c10l_status status = body(state);
    if (status != C10L_OK)
        c10l_generator_undo_draw(generator, &state);
    return status;
}

/* The four words from 4 * number on. */
struct RandomBlock {
    uint32_t words[C10L_PHILOX_WORDS];

    __device__ RandomBlock(c10l_generator_state state, uint64_t number) {
        c10l_philox(words, state, number);
    }

    /* The word at a position that lies in this block. A subscript would spill the block from its
     * registers. */
    __device__ uint32_t at(uint64_t position) const {
        const bool is_odd = position & 1;
        return position & 2 ? (is_odd ? words[3] : words[2]) : (is_odd ? words[1] : words[0]);
    }
};

/* One word, at the cost of a block. */
__device__ inline uint32_t random_word(c10l_generator_state state, uint64_t position) {
    return RandomBlock(state, position / C10L_PHILOX_WORDS).at(position);
}

/* The two words of a value that needs 64 bits. */
struct RandomPair {
    uint32_t words[2];

    __device__ RandomPair(c10l_generator_state state, uint64_t position) {
        const RandomBlock block(state, position / 2);
        words[0] = block.at(2 * position);
        words[1] = block.at(2 * position + 1);
    }
};

/* As in PyTorch a dropped value is multiplied by 0, so NaN and infinity do not vanish. */
struct Dropout {
    c10l_generator_state state;
    uint32_t chances; /* that a value is dropped */
    float scale;      /* of those that are kept */

    static Dropout of(double p, c10l_generator_state state) {
        return {state, c10l_chances(p), static_cast<float>(p < 1 ? 1 / (1 - p) : 0)};
    }

    __device__ bool keeps(uint32_t word) const {
        return !c10l_happens(word, chances);
    }
    __device__ float factor(uint32_t word) const {
        return keeps(word) ? scale : 0;
    }
    __device__ float factor_at(uint64_t position) const {
        return factor(random_word(state, position));
    }
};

/* Random values go by row-major position. This is the plan's first output if that is contiguous,
 * and else scratch memory for `deliver` to copy there. */
class RowMajorOutput : public Owned {
  public:
    explicit RowMajorOutput(const c10l_plan *plan)
        : Owned(stand_in(plan, plan->outputs[0])), output_(plan->outputs[0]) {
    }

    c10l_status deliver() const {
        return *this == output_ ? C10L_OK : c10l_plan_copy(output_, *this);
    }

  private:
    static c10l_tensor *stand_in(const c10l_plan *plan, c10l_tensor *output) {
        if (c10l_is_contiguous(output))
            return static_cast<c10l_tensor *>(c10l_retain(output));
        return c10l_plan_scratch(plan, c10l_sizes(output), c10l_dim(output),
                                 c10l_tensor_dtype(output));
    }

    c10l_tensor *output_;
};
