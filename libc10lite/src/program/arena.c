/* A bump allocator over a list of chunks. */
#include "program/arena.h"

#include "base/object.h"

/* Small enough for malloc to serve from its heap. */
enum { CHUNK_BYTES = 64 << 10, ALIGNMENT = 8 };

typedef struct c10i_arena_chunk {
    struct c10i_arena_chunk *next;
    _Alignas(ALIGNMENT) char bytes[];
} chunk;

typedef struct c10i_held {
    struct c10i_held *next;
    void *object;
} held;

static char *add_chunk(c10i_arena *arena, size_t bytes) {
    chunk *added = c10i_malloc(sizeof *added + bytes);
    if (!added)
        return NULL;
    added->next = arena->chunks;
    arena->chunks = added;
    return added->bytes;
}

static void *allocate(c10i_arena *arena, size_t count, size_t item_size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > SIZE_MAX / 4)
        return c10i_out_of_memory(SIZE_MAX);
    bytes = (size_t)c10i_round_up((int64_t)bytes, ALIGNMENT);
    if (bytes > CHUNK_BYTES / 4)
        return add_chunk(arena, bytes);
    if (!arena->next || bytes > arena->bytes_left) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->bytes_left = CHUNK_BYTES;
        if (!arena->next)
            return NULL;
    }
    arena->next += bytes;
    arena->bytes_left -= bytes;
    return arena->next - bytes;
}

void *c10i_arena_new(c10i_arena *arena, size_t count, size_t item_size) {
    void *items = allocate(arena, count, item_size);
    return items ? memset(items, 0, count * item_size) : NULL;
}

void *c10i_arena_copy(c10i_arena *arena, const void *items, size_t count, size_t item_size) {
    void *copy = allocate(arena, count, item_size);
    return copy && count > 0 ? memcpy(copy, items, count * item_size) : copy;
}

void *c10i_arena_hold(c10i_arena *arena, void *object) {
    held *link = object ? allocate(arena, 1, sizeof *link) : NULL;
    if (!link) {
        c10l_release(object);
        return NULL;
    }
    *link = (held){arena->held, object};
    arena->held = link;
    return object;
}

void c10i_arena_free(c10i_arena *arena) {
    for (const held *link = arena->held; link; link = link->next)
        c10l_release(link->object);
    for (chunk *next; arena->chunks; arena->chunks = next) {
        next = arena->chunks->next;
        free(arena->chunks);
    }
    *arena = (c10i_arena){0};
}
