/* One description of a convolution, for the methods that compute it or its gradients. */
#pragma once

#include "kernels/nn/conv/patches.cuh"

namespace {

/* The operand that is computed from the other two. */
enum class Unknown { RESPONSES, IMAGES, WEIGHT };

/* The window slides over the images, and there is a response for each filter and position. So a
 * transposed convolution, like the gradient of the input, computes the images. */
struct Convolution {
    Planes images;
    Planes responses;
    Planes weight; /* its samples are the filters, and its channels those of one group */
    Bias bias;     /* of the unknown */
    Window window;
    int groups;

    int group_filters() const {
        return weight.sizes.sample / groups;
    }
};

} // namespace
