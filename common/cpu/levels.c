#include "common/cpu/levels.h"

#include "common/cpu/routines.h"

static const HfCpuRoutines plain_routines = {
  .filter = hf_plain_filter,
  .convert = hf_plain_convert,
  .recolor = hf_plain_recolor,
  .pack = hf_plain_pack,
  .resample = hf_plain_resample,
  .paste = hf_plain_paste,
  .cut = hf_plain_cut,
  .tensor = hf_plain_tensor,
  .untensor = hf_plain_untensor,
  .cover = hf_plain_cover,
  .mask = hf_plain_mask,
  .view = hf_plain_view,
};

extern const HfCpuRoutines hf_avx2_routines, hf_avx512_routines;

static const struct {
  const char *name;
  const HfCpuRoutines *routines;
} levels[] = {
  [HF_CPU_PLAIN] = { "CPU (plain C)", &plain_routines },
#ifdef __x86_64__
  [HF_CPU_AVX2] = { "CPU (AVX2)", &hf_avx2_routines },
  [HF_CPU_AVX512] = { "CPU (AVX-512)", &hf_avx512_routines },
#endif
};

HfCpuLevel
hf_cpu_best_level (void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx512bw") && __builtin_cpu_supports ("avx512dq") &&
      __builtin_cpu_supports ("avx512vl") && __builtin_cpu_supports ("avx512vbmi") &&
      __builtin_cpu_supports ("avx512vnni"))
    return HF_CPU_AVX512;
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma"))
    return HF_CPU_AVX2;
#endif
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
