/* The instruction sets, and the choice among them. */
#include "common/cpu/routines.h"

static const HfCpuRoutines plain_routines = {
  .filter = hf_plain_filter,
  .convert = hf_plain_convert,
  .sample = hf_plain_sample,
  .paste = hf_plain_paste,
  .cut = hf_plain_cut,
};

static const struct {
  const char *name;
  const HfCpuRoutines *routines;
} levels[] = {
  [HF_CPU_PLAIN] = { "CPU (plain C)", &plain_routines },
};

HfCpuLevel
hf_cpu_best_level (void)
{
  return HF_CPU_PLAIN;
}

const char *
hf_cpu_level_name (HfCpuLevel level)
{
  return levels[level].name;
}

const HfCpuRoutines *
hf_cpu_level_routines (HfCpuLevel level)
{
  return levels[level].routines;
}
