/* The instruction sets, and the choice among them. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  HF_CPU_PLAIN, /* C alone: the definition, and what other architectures run */
  HF_CPU_AVX2,
  HF_CPU_AVX512,
} HfCpuLevel;

/* The best level that this build and this processor share; all below it work too. */
HfCpuLevel hf_cpu_best_level (void);
/* Such as "CPU (AVX2)". Static. */
const char *hf_cpu_level_name (HfCpuLevel level);
const struct HfCpuRoutines *hf_cpu_level_routines (HfCpuLevel level);

G_END_DECLS
