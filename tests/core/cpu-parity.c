/* Every CPU level, on one thread and on several, gives the bytes of plain C on one thread. */
#include "tests/core/target.h"

typedef struct {
  const char *name;
  HfCpuLevel level;
  int n_threads;
  int n_bands; /* 0 leaves it to the back end, which seldom cuts a small picture */
  int count;
  CaseFlags flags;
} Variant;

static const Variant variants[] = {
  { "avx2", HF_CPU_AVX2, 1, 0, 200, 0 },
  { "avx512", HF_CPU_AVX512, 1, 0, 200, 0 },
  { "threads/plain", HF_CPU_PLAIN, 0, 5, 30, 0 },
  { "threads/avx2", HF_CPU_AVX2, 2, 3, 30, 0 },
  { "threads/avx512", HF_CPU_AVX512, 3, 12, 30, 0 },
  { "avx2-large", HF_CPU_AVX2, 0, 0, 1, CASE_LARGE },
  { "avx512-large", HF_CPU_AVX512, 0, 0, 1, CASE_LARGE },
};

static void
gives_plain_bytes (const Operation *operation, gconstpointer data)
{
  const Variant *variant = data;
  if (variant->level > hf_cpu_best_level ()) {
    g_test_skip ("This processor or build lacks the instruction set.");
    return;
  }
  Target target = target_for_cpu (variant->level, variant->n_threads);
  hf_cpu_backend_force_bands (target.backend, variant->n_bands);
  target_check_parity (&target, operation, variant->count, variant->flags);
  hf_backend_free (target.backend);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  for (gsize i = 0; i < G_N_ELEMENTS (variants); i++)
    if (!(variants[i].flags & CASE_LARGE) || case_rounds () > 1)
      case_add_tests (variants[i].name, gives_plain_bytes, &variants[i]);
  return g_test_run ();
}
