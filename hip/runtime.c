#define _GNU_SOURCE

#include "hip/runtime.h"

#include <dlfcn.h>
#include <link.h>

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
  const char *description;
  const char *stem;
  const char *files[4]; /* the newest first */
  const char *folder;   /* of the vendor's own packages, if that is not on the loader's path */
} libraries[] = {
  [HF_VENDOR_AMD] = { "the HIP runtime",
                      "libamdhip64",
                      { "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5" },
                      "/opt/rocm/lib" },
  [HF_VENDOR_NVIDIA] = { "the driver", "libcuda.so", { "libcuda.so.1" }, NULL },
};

static const char *
symbol_name (const Symbol *symbol, HfVendor vendor)
{
  return vendor == HF_VENDOR_AMD ? symbol->amd : symbol->nvidia;
}

/* Adds to `reasons` why the file is of no use. A library is never closed, since the runtimes start
 * threads and register exit handlers. */
static gboolean
load_file (HfRuntime *self, HfVendor vendor, const char *file, GPtrArray *reasons)
{
  gpointer library = dlopen (file, RTLD_LAZY | RTLD_LOCAL);
  if (!library) {
    g_ptr_array_add (reasons, g_strdup (dlerror ()));
    return FALSE;
  }

  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++) {
    const char *name = symbol_name (&symbols[i], vendor);
    if (name && !(G_STRUCT_MEMBER (gpointer, self, symbols[i].offset) = dlsym (library, name))) {
      g_ptr_array_add (reasons, g_strdup_printf ("%s lacks %s; install a newer one", file, name));
      return FALSE;
    }
  }
  /* HIP 6 brought the second name, and a file's own name need not hold its version. */
  if (vendor == HF_VENDOR_AMD && !dlsym (library, "hipGetDevicePropertiesR0600"))
    self->hip5_get_properties = dlsym (library, "hipGetDeviceProperties");
  self->vendor = vendor;
  return TRUE;
}

typedef struct {
  const char *stem;
  GStrvBuilder *found;
} Search;

static int
add_if_runtime (struct dl_phdr_info *info, size_t size, void *data)
{
  Search *search = data;
  g_autofree char *name = g_path_get_basename (info->dlpi_name);

  if (!g_str_has_prefix (name, search->stem))
    return FALSE;
  g_strv_builder_add (search->found, info->dlpi_name);
  return TRUE;
}

/* Two runtimes in one process share no memory or streams. So one that is already loaded, such as
 * PyTorch's own copy, is the only candidate. */
static GStrv
list_candidates (HfVendor vendor)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();
  const char *const *files = libraries[vendor].files;
  Search search = { libraries[vendor].stem, list };

  if (dl_iterate_phdr (add_if_runtime, &search))
    return g_strv_builder_end (list);

  g_strv_builder_addv (list, (const char **) files);
  for (; libraries[vendor].folder && *files; files++) {
    g_autofree char *path = g_build_filename (libraries[vendor].folder, *files, NULL);
    if (g_file_test (path, G_FILE_TEST_EXISTS))
      g_strv_builder_add (list, path);
  }
  return g_strv_builder_end (list);
}

static gboolean
load (HfRuntime *self, HfVendor vendor, GError **error)
{
  g_auto (GStrv) candidates = list_candidates (vendor);
  g_autoptr (GPtrArray) reasons = g_ptr_array_new_null_terminated (0, g_free, TRUE);

  for (char **file = candidates; *file; file++)
    if (load_file (self, vendor, *file, reasons))
      return TRUE;

  g_autofree char *text = g_strjoinv ("; ", (char **) reasons->pdata);
  g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE, "%s is not installed or does not load (%s)",
               libraries[vendor].description, text);
  return FALSE;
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
