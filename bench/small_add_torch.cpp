/* small_add.c, on libtorch. */
#include "timing.h"

#include <ATen/ops/add.h>
#include <ATen/ops/ones.h>
#include <cstdio>

static void add(void *x) {
    at::add(*static_cast<at::Tensor *>(x), *static_cast<at::Tensor *>(x));
}

int main() {
    at::Tensor x = at::ones({16});
    if (at::add(x, x).sum().item<float>() != 32)
        return 1;
    std::printf("%g\n", best_seconds(add, &x, 10000, 30));
}
