#include "hip/kernel-cache.h"

#include "hip/ptx.h"

#include <string.h>

enum {
  BUNDLE_ALIGNMENT = 4096, /* HIP maps code objects in place */
};

typedef struct {
  HfModuleHandle handle;
  char *bundle; /* on AMD, what HIP reads for as long as the module is loaded */
} Loaded;

typedef struct {
  const HfModule *module;
  const char *name; /* static, so compared by address */
  HfKernelHandle handle;
} Kernel;

/* The driver may compile a module for seconds, which must not hold up the launches of others:
 * hence two locks. */
struct HfKernelCache {
  const HfDeviceHandle *device;
  GMutex kernels_lock;
  GHashTable *kernels; /* a set of Kernel */
  GMutex modules_lock;
  GHashTable *modules; /* an HfModule, or a kernel's name, to Loaded */
};

static guint
kernel_hash (gconstpointer kernel)
{
  return g_direct_hash (((const Kernel *) kernel)->name);
}

static gboolean
kernel_equal (gconstpointer first, gconstpointer second)
{
  const Kernel *a = first, *b = second;
  return a->module == b->module && a->name == b->name;
}

HfKernelCache *
hf_kernel_cache_new (const HfDeviceHandle *device)
{
  HfKernelCache *self = g_new0 (HfKernelCache, 1);
  self->device = device;
  g_mutex_init (&self->kernels_lock);
  self->kernels = g_hash_table_new_full (kernel_hash, kernel_equal, g_free, NULL);
  g_mutex_init (&self->modules_lock);
  self->modules = g_hash_table_new (NULL, NULL);
  return self;
}

static void
unload_module (gpointer key, gpointer value, gpointer device)
{
  g_autofree Loaded *loaded = value;

  HF_DEVICE_RELEASE ((const HfDeviceHandle *) device, unload_module, loaded->handle);
  g_aligned_free (loaded->bundle);
}

void
hf_kernel_cache_free (HfKernelCache *self)
{
  g_hash_table_foreach (self->modules, unload_module, (gpointer) self->device);
  g_hash_table_unref (self->modules);
  g_mutex_clear (&self->modules_lock);
  g_hash_table_unref (self->kernels);
  g_mutex_clear (&self->kernels_lock);
  g_free (self);
}

/* Given code that lies in a mapped file, HIP opens that file again, by a name that it cuts at the
 * first space. Code on the heap it reads where it is. */
static char *
copy_bundle (const HfModule *module)
{
  return memcpy (g_aligned_alloc (1, module->amd_size, BUNDLE_ALIGNMENT), module->amd,
                 module->amd_size);
}

static HfModuleHandle
get_module (HfKernelCache *self, const HfModule *module, const char *name, GError **error)
{
  gboolean is_ptx = self->device->runtime->vendor == HF_VENDOR_NVIDIA;
  gconstpointer key = is_ptx ? (gconstpointer) name : module;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->modules_lock);

  const Loaded *known = g_hash_table_lookup (self->modules, key);
  if (known)
    return known->handle;

  const char *code = is_ptx ? module->nvidia : module->amd;
  if (!code) {
    g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE, "The %s kernels were not built for %s",
                 module->name, self->device->name);
    return NULL;
  }
  g_autofree char *part = is_ptx ? hf_ptx_keep_kernel (code, name) : NULL;
  Loaded loaded = { .bundle = is_ptx ? NULL : copy_bundle (module) };
  if (!HF_DEVICE_CALL (self->device, error, load_module, &loaded.handle,
                       is_ptx ? part : loaded.bundle)) {
    g_aligned_free (loaded.bundle);
    return NULL;
  }
  g_hash_table_insert (self->modules, (gpointer) key, g_memdup2 (&loaded, sizeof loaded));
  return loaded.handle;
}

HfKernelHandle
hf_kernel_cache_get (HfKernelCache *self, const HfModule *module, const char *name, GError **error)
{
  Kernel kernel = { module, name, NULL };

  g_mutex_lock (&self->kernels_lock);
  const Kernel *known = g_hash_table_lookup (self->kernels, &kernel);
  if (known)
    kernel = *known;
  g_mutex_unlock (&self->kernels_lock);
  if (G_LIKELY (kernel.handle))
    return kernel.handle;

  HfModuleHandle loaded = get_module (self, module, name, error);
  if (!loaded || !HF_DEVICE_CALL (self->device, error, get_kernel, &kernel.handle, loaded, name)) {
    g_prefix_error (error, "Cannot load the kernel %s: ", name);
    return NULL;
  }

  g_mutex_lock (&self->kernels_lock);
  g_hash_table_add (self->kernels, g_memdup2 (&kernel, sizeof kernel));
  g_mutex_unlock (&self->kernels_lock);
  return kernel.handle;
}
