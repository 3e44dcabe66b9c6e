/* The checks that every GPU makes. */
#include "hip/probe/checks.h"

HF_INLINE void
probe (const HfProbeArgs &args)
{
  if (!is_last_block ())
    return;

  int thread = thread_index ();
  HF_BEGIN_CHECKS (args, thread);
  HF_PORTABLE_CHECKS (HF_KEEP_CALL, HF_KEEP_ON_GPU)
}

HF_KERNEL (hf_probe, HfProbeArgs, HF_PROBE_THREADS, 1, probe)
