/* sim's memory: addresses that the host cannot touch, each backed by bytes elsewhere. */
#include "sim.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct allocation {
    char *address; /* what the library sees: pages with no access */
    char *bytes;   /* the contents */
    size_t size;
    struct allocation *next;
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t capacity;
static struct {
    allocation *first;
    size_t used;
} devices[SIM_DEVICE_COUNT];

void sim_set_capacity(size_t bytes_per_device) {
    capacity = bytes_per_device;
}

c10l_status sim_get_properties(int32_t index, c10l_device_properties *properties) {
    (void)index;
    *properties = (c10l_device_properties){
        .name = "Simulated device", .processor_count = 1, .total_bytes = capacity};
    return C10L_OK;
}

c10l_status sim_free_bytes(int32_t index, size_t *bytes) {
    pthread_mutex_lock(&lock);
    *bytes = capacity - devices[index].used;
    pthread_mutex_unlock(&lock);
    return C10L_OK;
}

static bool reserve(int32_t index, size_t bytes) {
    pthread_mutex_lock(&lock);
    const bool fits = bytes <= capacity - devices[index].used;
    devices[index].used += fits ? bytes : 0;
    pthread_mutex_unlock(&lock);
    return fits;
}

/* Frees an allocation, which may be NULL or half made, and gives back its reserved size. */
static void discard(int32_t index, allocation *made, size_t size) {
    if (made && made->address != MAP_FAILED)
        munmap(made->address, size);
    if (made)
        free(made->bytes);
    free(made);
    pthread_mutex_lock(&lock);
    devices[index].used -= size;
    pthread_mutex_unlock(&lock);
}

c10l_status sim_allocate(int32_t index, size_t bytes, void **data) {
    if (!reserve(index, bytes))
        return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "sim:%d has no room for %zu bytes", index,
                         bytes);
    allocation *made = malloc(sizeof *made);
    if (made)
        *made = (allocation){mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                             malloc(bytes), bytes};
    if (!made || made->address == MAP_FAILED || !made->bytes) {
        discard(index, made, bytes);
        return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "the host has no room for %zu bytes", bytes);
    }
    memset(made->bytes, 0xFF, bytes); /* a float that is read before it is written is NaN */
    pthread_mutex_lock(&lock);
    made->next = devices[index].first;
    devices[index].first = made;
    pthread_mutex_unlock(&lock);
    *data = made->address;
    return C10L_OK;
}

void sim_deallocate(int32_t index, void *data, size_t bytes) {
    pthread_mutex_lock(&lock);
    allocation **link = &devices[index].first;
    while ((*link)->address != data)
        link = &(*link)->next;
    allocation *found = *link;
    *link = found->next;
    pthread_mutex_unlock(&lock);
    discard(index, found, bytes);
}

char *sim_translate(int32_t index, const void *address, size_t bytes) {
    char *translated = NULL;
    pthread_mutex_lock(&lock);
    for (const allocation *other = devices[index].first; other && !translated;
         other = other->next) {
        const uintptr_t offset = (uintptr_t)address - (uintptr_t)other->address;
        if (offset < other->size && bytes <= other->size - offset)
            translated = other->bytes + offset;
    }
    pthread_mutex_unlock(&lock);
    return translated;
}

c10l_status sim_allocate_host(size_t bytes, void **data) {
    enum { CACHE_LINE = 64 };
    if (posix_memalign(data, CACHE_LINE, bytes) == 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "the host has no room for %zu bytes", bytes);
}

void sim_deallocate_host(void *data, size_t bytes) {
    (void)bytes;
    free(data);
}
