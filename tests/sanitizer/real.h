#pragma once

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

/* The library's own function, whose place one of the same name has taken. */
#define REAL(function)                                       \
  ({                                                         \
    static void *found;                                      \
    void *real = __atomic_load_n (&found, __ATOMIC_RELAXED); \
    if (!real) {                                             \
      real = dlsym (RTLD_NEXT, #function);                   \
      __atomic_store_n (&found, real, __ATOMIC_RELAXED);     \
    }                                                        \
    (__typeof__ (&(function))) real;                         \
  })
