/* Reference counting. Every handle that the library returns is an object: the caller owns one
 * reference to it. Arguments are only borrowed. All of these functions are thread-safe. */
#ifndef C10LITE_OBJECT_H
#define C10LITE_OBJECT_H

#include <c10lite/api.h>

typedef struct c10l_tensor c10l_tensor;

/* An optional tensor, or other object, that is absent. It is not NULL, so a failed result cannot
 * pass for it. In C it goes with a handle of any type. */
#ifdef __cplusplus
#define C10L_NONE ((c10l_tensor *)1) /* NOLINT(performance-no-int-to-ptr) */
#else
#define C10L_NONE ((void *)1) /* NOLINT(performance-no-int-to-ptr) */
#endif
C10L_API c10l_tensor *c10l_none(void);

/* Calls a function that returns its argument as `void *`, and gives the result the argument's type.
 * In C it ends in an assignment, since a cast whose value is not used would draw a warning. */
#ifndef C10L_DECLARATIONS_ONLY
#if defined __cplusplus
extern "C++" template <typename Object>
Object *c10l_call_keeping_type(void *(*function)(void *), Object *object) {
    return static_cast<Object *>(function(object));
}
extern "C++" inline void *c10l_call_keeping_type(void *(*function)(void *), void *object) {
    return function(object);
}
#define C10L_KEEPING_TYPE(function, ...) c10l_call_keeping_type(function, __VA_ARGS__)
#elif defined __GNUC__
#define C10L_KEEPING_TYPE(function, ...)                                                           \
    ((__typeof__(1 ? (__VA_ARGS__) : (void *)0)){0} = function(__VA_ARGS__))
#else
#define C10L_KEEPING_TYPE(function, ...) function(__VA_ARGS__)
#endif
#endif

/* Adds a reference and returns `object`, with its type. NULL and C10L_NONE pass through. */
C10L_API void *c10l_retain(void *object);
#ifndef C10L_DECLARATIONS_ONLY
#define c10l_retain(...) C10L_KEEPING_TYPE(c10l_retain, __VA_ARGS__)
#endif

/* Drops a reference. Does nothing for NULL and C10L_NONE. */
C10L_API void c10l_release(void *object);

/* The number of strong references, which other threads may change at any time. */
C10L_API int64_t c10l_use_count(const void *object);

/* A reference that does not keep its object alive. Free it with c10l_weak_release. */
typedef struct c10l_weak c10l_weak;

C10L_API c10l_weak *c10l_weak_new(void *object);
C10L_API void c10l_weak_release(c10l_weak *weak);

/* A new strong reference, or NULL (which is no error) once the object is gone. */
C10L_API void *c10l_weak_lock(c10l_weak *weak);

/* The object's number of strong references: 0 once it is gone. */
C10L_API int64_t c10l_weak_use_count(const c10l_weak *weak);

/* An object that owns something of the caller's. `deleter(pointer)` runs with the last release,
 * on whichever thread that is; it may be NULL. If this call fails it runs at once. */
typedef struct c10l_capsule c10l_capsule;
typedef void (*c10l_deleter)(void *pointer);

C10L_API c10l_capsule *c10l_capsule_new(void *pointer, c10l_deleter deleter);
C10L_API void *c10l_capsule_pointer(const c10l_capsule *capsule);

/* Whether any object is a capsule with this deleter, which tells what its pointer is. */
C10L_API bool c10l_is_capsule_of(const void *object, c10l_deleter deleter);

/* Text that the library has made, in UTF-8. The characters are valid while it lives. */
typedef struct c10l_string c10l_string;

C10L_API const char *c10l_string_chars(const c10l_string *string);

/* For language bindings: one sticky bit that says "look in your table of wrappers". */
C10L_API void c10l_mark_wrapped(void *object);
C10L_API bool c10l_is_wrapped(const void *object);

#endif
