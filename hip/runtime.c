#include "hip/runtime.h"

#include <gmodule.h>

typedef struct {
  gsize offset;
  const char *amd, *nvidia;
} Symbol;

#define SHARED_SYMBOL(name, amd, nvidia, parameters) { offsetof (HfRuntime, name), #amd, #nvidia },
#define AMD_SYMBOL(result, name, parameters) { offsetof (HfRuntime, name), #name, NULL },
#define NVIDIA_SYMBOL(result, name, parameters) { offsetof (HfRuntime, name), NULL, #name },

static const Symbol symbols[] = { HF_SHARED_CALLS (SHARED_SYMBOL) HF_AMD_CALLS (AMD_SYMBOL)
                                      HF_NVIDIA_CALLS (NVIDIA_SYMBOL) };

static const struct {
  const char *files[4];
  const char *description;
} libraries[] = {
  [HF_VENDOR_AMD] = { { "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5" },
                      "the HIP runtime (libamdhip64.so.7, .6 or .5)" },
  [HF_VENDOR_NVIDIA] = { { "libcuda.so.1" }, "the driver (libcuda.so.1)" },
};

static const char *
symbol_name (const Symbol *symbol, HfVendor vendor)
{
  return vendor == HF_VENDOR_AMD ? symbol->amd : symbol->nvidia;
}

static GModule *
open_library (HfVendor vendor, GError **error)
{
  for (const char *const *file = libraries[vendor].files; *file; file++) {
    GModule *module = g_module_open (*file, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    if (module) {
      /* The runtimes start threads and register exit handlers. */
      g_module_make_resident (module);
      return module;
    }
  }
  g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE, "%s is not installed or does not load (%s)",
               libraries[vendor].description, g_module_error ());
  return NULL;
}

static gboolean
load (HfRuntime *self, HfVendor vendor, GError **error)
{
  GModule *module = open_library (vendor, error);
  if (!module)
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++) {
    const char *name = symbol_name (&symbols[i], vendor);
    if (name && !g_module_symbol (module, name, G_STRUCT_MEMBER_P (self, symbols[i].offset))) {
      g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE, "%s lacks %s; install a newer one",
                   libraries[vendor].description, name);
      return FALSE;
    }
  }
  if (g_str_has_suffix (g_module_name (module), ".so.5"))
    g_module_symbol (module, "hipGetDeviceProperties", (gpointer *) &self->hip5_get_properties);
  self->vendor = vendor;
  return TRUE;
}

const HfRuntime *
hf_runtime_get (HfVendor vendor, GError **error)
{
  static GMutex lock;
  static HfRuntime runtimes[G_N_ELEMENTS (libraries)];

  g_mutex_lock (&lock);
  HfRuntime *self = &runtimes[vendor];
  gboolean loaded = self->vendor == vendor || load (self, vendor, error);
  g_mutex_unlock (&lock);
  return loaded ? self : NULL;
}

gboolean
hf_runtime_check (const HfRuntime *self, gsize offset, HfResult result, GError **error)
{
  if (G_LIKELY (result == HF_RESULT_SUCCESS))
    return TRUE;

  const Symbol *symbol = symbols;
  while (symbol->offset != offset)
    symbol++;

  const char *cause = NULL;
  if (self->vendor == HF_VENDOR_AMD)
    cause = self->hipGetErrorString (result);
  else
    self->cuGetErrorString (result, &cause);

  g_set_error (error, HF_ERROR,
               result == HF_RESULT_OUT_OF_MEMORY ? HF_ERROR_NO_MEMORY : HF_ERROR_DEVICE,
               "%s failed: %s (error %u)", symbol_name (symbol, self->vendor),
               cause ? cause : "unknown cause", result);
  return FALSE;
}
