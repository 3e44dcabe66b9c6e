/* The host's answers to the checks, from the host's spelling of the primitives. */
#include "hip/probe/checks.h"

#define NAME(primitive, ...) #primitive,

static const char *const portable_names[] = { HF_PORTABLE_CHECKS (NAME, NAME) };

const char *const hf_check_names[] = { HF_PORTABLE_CHECKS (NAME, NAME)
                                           HF_AMPERE_CHECKS (NAME, NAME) };
const int hf_n_portable_checks = sizeof portable_names / sizeof *portable_names;
const int hf_n_checks = sizeof hf_check_names / sizeof *hf_check_names;

void
hf_probe_answer (const HfProbeArgs *args, int n_checks)
{
  for (int thread = 0; thread < HF_PROBE_THREADS; thread++) {
    HF_BEGIN_CHECKS (*args, thread);
    HF_PORTABLE_CHECKS (HF_KEEP_CALL, HF_KEEP_ON_HOST)
    if (n_checks > hf_n_portable_checks) {
      HF_AMPERE_CHECKS (HF_KEEP_CALL, HF_KEEP_ON_HOST)
    }
  }
}
