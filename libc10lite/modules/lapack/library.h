/* The LAPACK of this process, which is opened at first use. Its integers have 32 bits. */
#pragma once

#include <c10lite/error.h>

/* By their real names. ORGQR is also UNGQR, and SYEVD is also HEEVD. */
typedef enum lapack_routine {
    GEEV,
    GELS,
    GELSD,
    GELSY,
    GEQRF,
    GESDD,
    GETRF,
    GETRS,
    ORGQR,
    POTRF,
    POTRI,
    SYEVD,
    TRSM,
    ROUTINE_COUNT,
} lapack_routine;

/* Fortran takes each argument by address, and after them the length of each string. So any routine
 * can be called with this many words, of which it ignores those that it has no use for. */
enum { LAPACK_WORDS = 16 };
typedef uintptr_t lapack_word;
typedef void (*lapack_function)(lapack_word, lapack_word, lapack_word, lapack_word, lapack_word,
                                lapack_word, lapack_word, lapack_word, lapack_word, lapack_word,
                                lapack_word, lapack_word, lapack_word, lapack_word, lapack_word,
                                lapack_word);

/* It never changes once it is published, and lives for good. */
typedef struct lapack_library {
    lapack_function routines[2][2][ROUTINE_COUNT]; /* by [is complex][is double] */
    void (*set_threads)(int count);                /* NULL unless it is OpenBLAS */
} lapack_library;

/* NULL with an error that says what to install; the next call then looks again. `folders` may have
 * Python's packages, and are separated by colons. */
const lapack_library *lapack_find(const char *folders);

/* Around all calls of routines. Each call may use so many threads, and a fork waits for the end. */
void lapack_enter(const lapack_library *library, int32_t threads);
void lapack_leave(void);
