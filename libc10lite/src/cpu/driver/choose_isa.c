/* Chooses the instruction set whose kernels the CPU back end runs. */
#include "cpu/driver/choose_isa.h"

#include "base/error.h"
#include "cpu/driver/arrays.h"
#include "cpu/driver/isa.h"
#include "op_table.h"

#include <c10lite/cpu.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What belongs to a set that the build left out is then NULL. */
#pragma weak c10i_cpu_kernels_default
#pragma weak c10i_cpu_kernels_avx2
#pragma weak c10i_cpu_kernels_avx512
#pragma weak c10i_cpu_kernels_neon
#pragma weak c10i_combine_arrays_default
#pragma weak c10i_combine_arrays_avx2
#pragma weak c10i_combine_arrays_avx512
#pragma weak c10i_combine_arrays_neon

static const c10l_device_kernel *const kernel_tables[C10I_ISA_COUNT] = {
    [C10I_ISA_DEFAULT] = c10i_cpu_kernels_default,
    [C10I_ISA_AVX2] = c10i_cpu_kernels_avx2,
    [C10I_ISA_AVX512] = c10i_cpu_kernels_avx512,
    [C10I_ISA_NEON] = c10i_cpu_kernels_neon,
};

static c10i_array_kernel *const array_kernels[C10I_ISA_COUNT] = {
    [C10I_ISA_DEFAULT] = c10i_combine_arrays_default,
    [C10I_ISA_AVX2] = c10i_combine_arrays_avx2,
    [C10I_ISA_AVX512] = c10i_combine_arrays_avx512,
    [C10I_ISA_NEON] = c10i_combine_arrays_neon,
};

static _Atomic c10i_isa selected;
static _Atomic bool uses_dot_products;

static const char *wanted_capability(void) {
    const char *wanted = getenv("C10LITE_CPU_CAPABILITY");
    return wanted && *wanted ? wanted : NULL;
}

/* Whether `text` is the set's name and then the suffix. */
static bool is_named(const char *text, c10i_isa isa, const char *suffix) {
    const size_t length = strlen(c10i_isa_name(isa));
    return strncasecmp(text, c10i_isa_name(isa), length) == 0 &&
           strcasecmp(text + length, suffix) == 0;
}

bool c10i_isa_is_usable(c10i_isa isa) {
    return kernel_tables[isa] && c10i_isa_supported(isa);
}

static c10i_isa best_usable(void) {
    c10i_isa isa = C10I_ISA_COUNT - 1;
    while (isa != C10I_ISA_DEFAULT && !c10i_isa_is_usable(isa))
        isa--;
    return isa;
}

c10i_isa c10i_isa_choose(void) {
    const c10i_isa best = best_usable();
    const char *wanted = wanted_capability();
    if (!wanted)
        return best;
    for (c10i_isa isa = 0; isa < C10I_ISA_COUNT; isa++) {
        if (!is_named(wanted, isa, "") && !is_named(wanted, isa, "+dot"))
            continue;
        if (c10i_isa_is_usable(isa))
            return isa;
        const char *reason = c10i_isa_supported(isa)
                                 ? "a build with -Dinstruction-sets=native leaves it out"
                                 : "this processor lacks it";
        c10i_warn("C10LITE_CPU_CAPABILITY=%s: %s; using %s", wanted, reason, c10i_isa_name(best));
        return best;
    }
    c10i_warn("C10LITE_CPU_CAPABILITY=%s is not one of default, avx2, avx512 and neon; using %s",
              wanted, c10i_isa_name(best));
    return best;
}

static c10l_status refuse_to_run(const c10l_plan *plan, const void *args) {
    (void)plan, (void)args;
    return c10l_fail(C10L_ERROR_RUNTIME, "c10lite was built with -Dinstruction-sets=native, for an "
                                         "instruction set that this processor lacks");
}

/* For a native build that has been copied to an older processor. */
static const c10l_device_kernel *refusing_table(void) {
    static c10l_device_kernel table[C10I_KERNEL_COUNT];
    for (int i = 0; i < C10I_KERNEL_COUNT; i++)
        table[i] = refuse_to_run;
    return table;
}

const c10l_device_kernel *c10i_isa_kernels(c10i_isa isa) {
    return kernel_tables[isa] ? kernel_tables[isa] : refusing_table();
}

void c10i_cpu_select(c10i_isa isa) {
    c10i_set_cpu_kernels(c10i_isa_kernels(isa));
    atomic_store(&selected, isa);
    const char *wanted = wanted_capability();
    c10i_cpu_use_dot_products(!(wanted && is_named(wanted, isa, "")) &&
                              c10i_isa_has_dot_products(isa));
}

void c10i_cpu_use_dot_products(bool uses) {
    atomic_store(&uses_dot_products, uses);
}

bool c10i_cpu_uses_dot_products(void) {
    return atomic_load(&uses_dot_products);
}

const char *c10l_cpu_capability(void) {
    return c10i_isa_name(atomic_load(&selected));
}

c10l_status c10i_combine_arrays(c10i_array_op op, const c10i_array arrays[3], int64_t length) {
    /* Relaxed: it only indexes a constant table. */
    c10i_array_kernel *kernel =
        array_kernels[atomic_load_explicit(&selected, memory_order_relaxed)];
    return kernel ? kernel(op, arrays, length) : refuse_to_run(NULL, NULL);
}
