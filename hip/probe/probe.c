#include "hip/probe/probe.h"

#include "hip/kernel-cache.h"
#include "hip/probe/answers.h"

#include <string.h>

extern const HfModule hf_module_probe_ampere;

/* What travels to the GPU and back. */
typedef struct {
  HfProbeInput inputs[HF_PROBE_THREADS];
  HfProbeRow rows[];
} Sheet;

/* One run of one kernel, and what it holds on the device. */
typedef struct {
  const HfDeviceHandle *device;
  HfKernelCache *kernels;
  HfStreamHandle stream;
  void *sheet;
} Run;

static void
run_clear (Run *self)
{
  if (self->stream) {
    HF_DEVICE_CALL (self->device, NULL, finish_stream, self->stream);
    HF_DEVICE_RELEASE (self->device, destroy_stream, self->stream);
  }
  if (self->sheet)
    HF_DEVICE_RELEASE (self->device, free_device, self->sheet);
  hf_kernel_cache_free (self->kernels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static const char *
describe_support (HfVendor vendor)
{
  return vendor == HF_VENDOR_AMD
             ? "this build serves the amd_targets " HF_AMD_TARGETS
               "; add its processor, or name one of its family in HSA_OVERRIDE_GFX_VERSION"
             : "compute capability 7.0 or later is needed";
}

/* HIP 5 aborts the process when given a module with no code for the device. */
static gboolean
check_hip5_target (const HfDeviceHandle *device, GError **error)
{
  HfHip5Properties properties = { 0 };

  if (!device->runtime->hip5_get_properties)
    return TRUE;
  device->runtime->hip5_get_properties (&properties, device->id);

  properties.target[strcspn (properties.target, ":")] = '\0';
  g_auto (GStrv) built = g_strsplit_set (HF_AMD_TARGETS, ", :", -1);
  if (properties.target[0] && g_strv_contains ((const char *const *) built, properties.target))
    return TRUE;
  g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE, "its processor is '%s'", properties.target);
  return FALSE;
}

static HfKernelHandle
load_kernel (Run *self, const HfModule *module, const char *name, GError **error)
{
  g_autoptr (GError) cause = NULL;
  HfKernelHandle kernel = NULL;

  if (check_hip5_target (self->device, &cause) &&
      (kernel = hf_kernel_cache_get (self->kernels, module, name, &cause)))
    return kernel;
  if (g_error_matches (cause, HF_ERROR, HF_ERROR_NO_MEMORY))
    g_propagate_error (error, g_steal_pointer (&cause));
  else
    g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE, "%s does not take our code (%s): %s",
                 self->device->name, describe_support (self->device->runtime->vendor),
                 cause->message);
  return NULL;
}

static gboolean
fill_on_device (Run *self, HfKernelHandle kernel, Sheet *sheet, gsize size, GError **error)
{
  const HfDeviceHandle *device = self->device;

  if (!HF_DEVICE_CALL (device, error, create_stream, &self->stream, HF_STREAM_NON_BLOCKING) ||
      !HF_DEVICE_CALL (device, error, alloc_device, &self->sheet, size))
    return FALSE;

  Sheet *on_device = self->sheet;
  HfProbeArgs args = { on_device->inputs, on_device->rows };
  return HF_DEVICE_CALL (device, error, upload, on_device, sheet, size, self->stream) &&
         HF_DEVICE_CALL (device, error, launch, kernel, HF_PROBE_BLOCKS_X, HF_PROBE_BLOCKS_Y,
                         HF_PROBE_BLOCKS_Z, HF_PROBE_THREADS, 1, 1, sizeof sheet->inputs,
                         self->stream, (gpointer[]) { &args }, NULL) &&
         HF_DEVICE_CALL (device, error, download, sheet, on_device, size, self->stream) &&
         HF_DEVICE_FINISH (device, error, query_stream, finish_stream, self->stream);
}

/* The same at every call. Half the bytes are those at which signs and carries go wrong. */
static void
draw_inputs (Sheet *sheet)
{
  static const uint8_t extremes[] = { 0x00, 0x7f, 0x80, 0xff };
  g_autoptr (GRand) rand = g_rand_new_with_seed (0);
  uint8_t *bytes = (uint8_t *) sheet->inputs;

  for (gsize i = 0; i < sizeof sheet->inputs; i++) {
    guint32 draw = g_rand_int (rand);
    bytes[i] = draw >> 31 ? extremes[draw % G_N_ELEMENTS (extremes)] : draw;
  }
}

static gboolean
compare (const HfDeviceHandle *device, const Sheet *results, const Sheet *answers, int n_checks,
         GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  const char *last = "";
  int n_wrong = 0;

  for (int i = 0; i < n_checks; i++) {
    if (memcmp (&results->rows[i], &answers->rows[i], sizeof (HfProbeRow)) == 0)
      continue;
    if (!g_str_equal (last, hf_check_names[i]))
      g_string_append_printf (names, "%s%s", n_wrong ? ", " : "", hf_check_names[i]);
    last = hf_check_names[i];
    n_wrong++;
  }
  if (n_wrong > 0)
    g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE,
                 "%s gives wrong results for %s; report this, with the versions of its driver and "
                 "of the clang that built the plugin",
                 device->name, n_wrong == n_checks ? "every primitive" : names->str);
  return n_wrong == 0;
}

static gboolean
run_checks (const HfDeviceHandle *device, const HfModule *module, const char *name, int n_checks,
            GError **error)
{
  gsize size = sizeof (Sheet) + n_checks * sizeof (HfProbeRow);
  g_autofree Sheet *answers = g_malloc (size);

  draw_inputs (answers);
  hf_probe_answer (&(HfProbeArgs) { answers->inputs, answers->rows }, n_checks);

  /* A result that the kernel fails to write is then wrong. */
  g_autofree Sheet *results = g_memdup2 (answers, size);
  for (int i = 0; i < n_checks; i++)
    for (int thread = 0; thread < HF_PROBE_THREADS; thread++)
      results->rows[i].words[thread] ^= G_MAXUINT32;

  g_auto (Run) run = { .device = device, .kernels = hf_kernel_cache_new (device) };
  HfKernelHandle kernel = load_kernel (&run, module, name, error);
  return kernel && fill_on_device (&run, kernel, results, size, error) &&
         compare (device, results, answers, n_checks, error);
}

gboolean
hf_probe_device (const HfDeviceHandle *device, gboolean is_ampere, GError **error)
{
  return run_checks (device, &hf_module_probe, "hf_probe", hf_n_portable_checks, error) &&
         (!is_ampere ||
          run_checks (device, &hf_module_probe_ampere, "hf_probe_ampere", hf_n_checks, error));
}
