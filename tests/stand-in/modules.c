/* Modules and launches. A kernel must be in the real code that was loaded, but what runs is its
 * host build, which this library exports under the same name. */
#define _GNU_SOURCE

#include "hip/launch.h"
#include "tests/stand-in/private.h"

#include <dlfcn.h>
#include <string.h>

enum {
  MAX_BLOCKS_DOWN = 65535,
};

static const char bundle_magic[] = "__CLANG_OFFLOAD_BUNDLE__";

typedef struct ihipModule_t Module;
typedef struct ihipModuleSymbol_t Kernel;

struct ihipModule_t {
  Context *context;
  const char *code; /* as in HIP, a bundle stays the caller's */
  char *ptx;
  gsize size;
  GSList *kernels;
};

struct ihipModuleSymbol_t {
  Context *context;
  const char *name; /* interned */
  HfHostKernel function;
  unsigned argument_bytes;
};

typedef struct {
  Grid grid;
  _Alignas (max_align_t) uint8_t args[];
} Launch;

/* After its magic a bundle has a count, then each entry's offset, size and counted name. */
static gsize
bundle_size (const char *bundle)
{
  const char *cursor = bundle + strlen (bundle_magic);
  guint64 n_entries, end = 0;

  memcpy (&n_entries, cursor, sizeof n_entries);
  cursor += sizeof n_entries;
  for (guint64 i = 0; i < n_entries; i++) {
    struct {
      guint64 offset, size, name_length;
    } entry;
    memcpy (&entry, cursor, sizeof entry);
    cursor += sizeof entry + entry.name_length;
    end = MAX (end, entry.offset + entry.size);
  }
  return end;
}

HfResult
hipModuleLoadData (HfModuleHandle *module, const void *code)
{
  BEGIN ();
  gboolean amd = posing_as == HF_VENDOR_AMD;

  REQUIRE (current_context ());
  if (amd ? strncmp (code, bundle_magic, strlen (bundle_magic)) != 0
          : !strstr (code, poses_as_ampere ? ".target sm_" : ".target sm_70"))
    return HF_STAND_IN_NO_CODE;

  /* HIP would open the file that the code lies in, which fails if its name has a space. */
  REQUIRE (!amd || !dladdr (code, &(Dl_info) { 0 }));

  char *ptx = amd ? NULL : g_strdup (code);
  gsize size = amd ? bundle_size (code) : strlen (code);
  *module = g_new (Module, 1);
  **module = (Module) { current_context (), amd ? code : ptx, ptx, size, NULL };
  counts.objects++;
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuModuleLoadData, hipModuleLoadData);

HfResult
hipModuleUnload (HfModuleHandle module)
{
  BEGIN_RELEASE ();
  is_probing = FALSE;
  g_slist_free_full (module->kernels, g_free);
  g_free (module->ptx);
  g_free (module);
  counts.objects--;
  return call.fault;
}
ALSO_NAMED (cuModuleUnload, hipModuleUnload);

HfResult
hipModuleGetFunction (HfKernelHandle *kernel, HfModuleHandle module, const char *name)
{
  BEGIN ();
  g_autofree char *entry = posing_as == HF_VENDOR_AMD ? g_strconcat (name, ".kd", NULL)
                                                      : g_strconcat (".entry ", name, "(", NULL);
  if (!memmem (module->code, module->size, entry, strlen (entry)))
    return NOT_FOUND;

  is_probing = g_str_has_prefix (name, "hf_probe");

  Dl_info self;
  dladdr (bundle_magic, &self);
  gpointer library = dlopen (self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  g_autofree char *size_name = g_strconcat (name, "_argument_bytes", NULL);
  const unsigned *size = dlsym (library, size_name);
  Kernel found = { module->context, g_intern_string (name), (HfHostKernel) dlsym (library, name),
                   size ? *size : 0 };
  dlclose (library);

  *kernel = g_memdup2 (&found, sizeof found);
  module->kernels = g_slist_prepend (module->kernels, *kernel);
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuModuleGetFunction, hipModuleGetFunction);

static void
run_launch (gpointer data)
{
  const Launch *launch = data;
  run_grid (&launch->grid, launch->args);
}

HfResult
hipModuleLaunchKernel (HfKernelHandle kernel, unsigned blocks_x, unsigned blocks_y,
                       unsigned blocks_z, unsigned threads_x, unsigned threads_y,
                       unsigned threads_z, unsigned shared_bytes, HfStreamHandle stream,
                       void **arguments, void **extra)
{
  BEGIN ();
  REQUIRE (stream_is_current (stream) && kernel->context == current_context ());
  REQUIRE (kernel->function && kernel->argument_bytes <= HF_MAX_ARGUMENT_BYTES && !extra);
  REQUIRE (blocks_x > 0 && blocks_y > 0 && blocks_z > 0);
  REQUIRE (blocks_x <= G_MAXINT && blocks_y <= MAX_BLOCKS_DOWN && blocks_z <= MAX_BLOCKS_DOWN);
  REQUIRE (threads_x > 0 && threads_x <= MAX_THREADS && threads_y == 1 && threads_z == 1);
  REQUIRE (shared_bytes <= HF_MAX_SHARED_BYTES);

  Launch *launch = g_malloc (sizeof *launch + kernel->argument_bytes);
  launch->grid = (Grid) {
    kernel->name, kernel->function, { blocks_x, blocks_y, blocks_z }, threads_x, shared_bytes
  };
  memcpy (launch->args, arguments[0], kernel->argument_bytes);
  spoil_host_pointers ((guint64 *) launch->args, kernel->argument_bytes / sizeof (guint64));
  stream_queue (stream, run_launch, launch);
  traffic ()->launches++;
  if (!g_slist_find (launched, kernel->name))
    launched = g_slist_prepend (launched, (gpointer) kernel->name);
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuLaunchKernel, hipModuleLaunchKernel);
