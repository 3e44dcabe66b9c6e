/* The checks that a GPU makes if it is to run the kernels that use ampere.h. */
#include "hip/kernels/ampere.h"

#include "hip/probe/checks.h"

/* The first word of the thread's input, after a background copy of that word or of all four. */
HF_INLINE uint32_t
through_copy (const HfProbeInput *inputs, int thread, bool is_word)
{
  uint32_t offset = thread * sizeof (HfProbeInput);
  volatile uint32_t *target = (uint32_t *) (shared_memory () + offset);

  *target = ~inputs[thread].words[0];
  barrier ();
  if (is_word)
    start_word_copy (offset, (const uint8_t *) &inputs[thread]);
  else
    start_copy (offset, (const uint8_t *) &inputs[thread]);
  end_copy_batch ();
  wait_for_copies<0> ();
  barrier ();
  return *target;
}

template <typename A, typename B, int K>
HF_INLINE uint32_t
product (const HfProbeInput &input)
{
  uint32_t left[4], right[2] = { right_factor (input, 0), right_factor (input, 1) };
  Sums sums;

  for (int i = 0; i < 4; i++) {
    left[i] = left_factor (input, i);
    sums.at[i] = thread_index ();
  }
  multiply_add<A, B, K> (left, right, sums);
  return digest (sums.at);
}

HF_INLINE void
probe (const HfProbeArgs &args)
{
  if (!is_last_block ())
    return;

  int thread = thread_index ();
  HF_BEGIN_CHECKS (args, thread);
  HF_PORTABLE_CHECKS (HF_KEEP_CALL, HF_KEEP_ON_GPU)
  HF_AMPERE_CHECKS (HF_KEEP_CALL, HF_KEEP_ON_GPU)
}

HF_KERNEL (hf_probe_ampere, HfProbeArgs, HF_PROBE_THREADS, 1, probe)
