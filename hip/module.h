/* Compiled kernels as the build embeds them; embed.py writes each definition. */
#pragma once

#include <stddef.h>

typedef struct HfModule HfModule;

/* Code that was not built is NULL. */
struct HfModule {
  const char *name;
  const char *amd; /* a bundle with one code object for each target */
  size_t amd_size;
  const char *nvidia; /* PTX, ending in a zero byte */
};
