#include "hip/device-private.h"

#include "hip/probe/probe.h"

enum {
  MMA_CAPABILITY = 8,
};

static const char *const vendor_names[] = {
  [HF_VENDOR_AMD] = "AMD", [HF_VENDOR_NVIDIA] = "NVIDIA"
};

/* Holds no references: a device takes itself out as it is freed. */
static GSList *open_devices;
G_LOCK_DEFINE_STATIC (open_devices);

static void
device_free (HfDevice *self)
{
  for (HfEventHandle event; (event = g_async_queue_try_pop (self->spare_events));)
    HF_DEVICE_RELEASE (&self->handle, destroy_event, event);
  g_async_queue_unref (self->spare_events);
  hf_kernel_cache_free (self->kernels);
  if (self->release)
    self->release (self->owner);
  g_free (self);
}

static gboolean
read_properties (HfDevice *self, GError **error)
{
  const HfRuntime *runtime = self->handle.runtime;
  gboolean amd = runtime->vendor == HF_VENDOR_AMD;
  int capability = 0;

  if (!HF_RUNTIME_CALL (runtime, error, get_name, self->handle.name, sizeof self->handle.name - 1,
                        self->handle.id) ||
      !HF_RUNTIME_CALL (runtime, error, get_attribute, &self->traits.compute_units,
                        amd ? HF_HIP_COMPUTE_UNITS : HF_CUDA_COMPUTE_UNITS, self->handle.id))
    return FALSE;
  /* On AMD these are CDNA's. RDNA has room for more blocks. */
  self->traits.wave_size = amd ? 64 : 32;
  self->traits.shared_bytes = 64 * 1024;
  if (!amd && (!HF_RUNTIME_CALL (runtime, error, get_attribute, &capability,
                                 HF_CUDA_CAPABILITY_MAJOR, self->handle.id) ||
               !HF_RUNTIME_CALL (runtime, error, get_attribute, &self->traits.shared_bytes,
                                 HF_CUDA_UNIT_SHARED_BYTES, self->handle.id)))
    return FALSE;
  self->traits.has_mma = capability >= MMA_CAPABILITY;

  /* HIP has no name for a card that libdrm's list lacks. */
  if (!self->handle.name[0])
    g_snprintf (self->handle.name, sizeof self->handle.name, "%s GPU %d",
                vendor_names[runtime->vendor], self->handle.id);
  return TRUE;
}

/* Fails for a device whose last reference has gone, and which is waiting to leave the list. */
static gboolean
try_ref (HfDevice *self)
{
  int seen = g_atomic_int_get (&self->references);
  while (seen > 0 && !g_atomic_int_compare_and_exchange (&self->references, seen, seen + 1))
    seen = g_atomic_int_get (&self->references);
  return seen > 0;
}

static HfDevice *
find_open (const HfDevice *wanted)
{
  for (GSList *link = open_devices; link; link = link->next) {
    HfDevice *device = link->data;
    if (device->handle.runtime == wanted->handle.runtime &&
        device->handle.id == wanted->handle.id &&
        device->handle.context == wanted->handle.context && try_ref (device))
      return device;
  }
  return NULL;
}

/* Returns the open device with the runtime, id and context of `wanted`, or a new one, and takes
 * over its owner either way. */
static HfDevice *
share (const HfDevice *wanted, GError **error)
{
  HfDevice *fresh = g_memdup2 (wanted, sizeof *wanted);
  fresh->references = 1;
  fresh->kernels = hf_kernel_cache_new (&fresh->handle);
  fresh->spare_events = g_async_queue_new ();

  G_LOCK (open_devices);
  HfDevice *device = find_open (wanted);
  if (!device && read_properties (fresh, error) &&
      hf_probe_device (&fresh->handle, fresh->traits.has_mma, error)) {
    device = g_steal_pointer (&fresh);
    open_devices = g_slist_prepend (open_devices, device);
  }
  G_UNLOCK (open_devices);

  g_clear_pointer (&fresh, device_free);
  return device;
}

static void
release_primary_context (gpointer id)
{
  hf_runtime_get (HF_VENDOR_NVIDIA, NULL)->cuDevicePrimaryCtxRelease_v2 (GPOINTER_TO_INT (id));
}

static HfDevice *
open_numbered (const HfRuntime *runtime, int id, GError **error)
{
  HfDevice wanted = { .handle = { .runtime = runtime, .id = id } };

  if (runtime->vendor == HF_VENDOR_NVIDIA) {
    if (!HF_RUNTIME_CALL (runtime, error, cuDevicePrimaryCtxRetain, &wanted.handle.context, id))
      return NULL;
    wanted.owner = GINT_TO_POINTER (id);
    wanted.release = release_primary_context;
  }
  return share (&wanted, error);
}

static const HfRuntime *
start_runtime (HfVendor vendor, GError **error)
{
  if (!(vendor == HF_VENDOR_AMD ? hf_module_probe.amd : hf_module_probe.nvidia)) {
    g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE,
                 "this build has no code for %s (see the Meson option 'vendors')",
                 vendor_names[vendor]);
    return NULL;
  }
  const HfRuntime *runtime = hf_runtime_get (vendor, error);
  return runtime && HF_RUNTIME_CALL (runtime, error, init, 0) ? runtime : NULL;
}

typedef struct {
  const HfRuntime *runtime;
  int id;
} Candidate;

typedef struct {
  GString *reasons;   /* a sentence for each thing that was tried in vain */
  GArray *integrated; /* of Candidate: those put off until no discrete card is left */
} Search;

static HfDevice *
try_candidate (Search *search, Candidate candidate)
{
  g_autoptr (GError) cause = NULL;
  HfDevice *device = open_numbered (candidate.runtime, candidate.id, &cause);

  if (!device)
    g_string_append_printf (search->reasons, " %s GPU %d: %s.",
                            vendor_names[candidate.runtime->vendor], candidate.id, cause->message);
  return device;
}

static gboolean
is_integrated (Candidate candidate)
{
  gboolean amd = candidate.runtime->vendor == HF_VENDOR_AMD;
  int value = 0;

  return HF_RUNTIME_CALL (candidate.runtime, NULL, get_attribute, &value,
                          amd ? HF_HIP_INTEGRATED : HF_CUDA_INTEGRATED, candidate.id) &&
         value;
}

static HfDevice *
open_discrete (Search *search, HfVendor vendor, int id)
{
  const char *name = vendor_names[vendor];
  g_autoptr (GError) cause = NULL;
  int count = 0;

  const HfRuntime *runtime = start_runtime (vendor, &cause);
  if (!runtime || !HF_RUNTIME_CALL (runtime, &cause, count_devices, &count)) {
    g_string_append_printf (search->reasons, " %s: %s.", name, cause->message);
    return NULL;
  }
  if (MAX (id, 0) >= count) {
    g_string_append_printf (search->reasons, " %s: there is no GPU %d; %d found, numbered from 0.",
                            name, MAX (id, 0), count);
    return NULL;
  }

  HfDevice *device = NULL;
  for (int i = MAX (id, 0); !device && i < (id < 0 ? count : id + 1); i++) {
    Candidate candidate = { runtime, i };
    if (is_integrated (candidate))
      g_array_append_val (search->integrated, candidate);
    else
      device = try_candidate (search, candidate);
  }
  return device;
}

HfDevice *
hf_device_open (HfVendor vendor, int id, GError **error)
{
  g_autoptr (GString) reasons = g_string_new ("No usable GPU.");
  g_autoptr (GArray) integrated = g_array_new (FALSE, FALSE, sizeof (Candidate));
  Search search = { reasons, integrated };
  HfDevice *self = NULL;

  if (vendor != HF_VENDOR_NVIDIA)
    self = open_discrete (&search, HF_VENDOR_AMD, id);
  if (!self && vendor != HF_VENDOR_AMD)
    self = open_discrete (&search, HF_VENDOR_NVIDIA, id);
  for (guint i = 0; !self && i < integrated->len; i++)
    self = try_candidate (&search, g_array_index (integrated, Candidate, i));
  if (!self)
    g_set_error_literal (error, HF_ERROR, HF_ERROR_NO_DEVICE, reasons->str);
  return self;
}

HfDevice *
hf_device_adopt (gpointer cuda_context, gpointer owner, GDestroyNotify release, GError **error)
{
  HfDevice wanted = {
    .handle = { start_runtime (HF_VENDOR_NVIDIA, error), .context = cuda_context },
    .owner = owner,
    .release = release,
  };

  if (wanted.handle.runtime &&
      HF_DEVICE_CALL (&wanted.handle, error, cuCtxGetDevice, &wanted.handle.id))
    return share (&wanted, error);
  if (release)
    release (owner);
  return NULL;
}

gboolean
hf_device_is_primary (const HfDevice *self)
{
  if (!self->handle.context || self->release == release_primary_context)
    return TRUE;

  g_autoptr (HfDevice) primary = open_numbered (self->handle.runtime, self->handle.id, NULL);
  return primary == self;
}

HfDevice *
hf_device_ref (HfDevice *self)
{
  g_atomic_int_inc (&self->references);
  return self;
}

void
hf_device_unref (HfDevice *self)
{
  if (!g_atomic_int_dec_and_test (&self->references))
    return;

  G_LOCK (open_devices);
  open_devices = g_slist_remove (open_devices, self);
  G_UNLOCK (open_devices);
  device_free (self);
}

HfVendor
hf_device_get_vendor (const HfDevice *self)
{
  return self->handle.runtime->vendor;
}

int
hf_device_get_id (const HfDevice *self)
{
  return self->handle.id;
}

const char *
hf_device_get_name (const HfDevice *self)
{
  return self->handle.name;
}

gpointer
hf_device_get_context (const HfDevice *self)
{
  return self->handle.context;
}

uint8_t *
hf_device_alloc (HfDevice *self, HfMemoryKind kind, gsize size, GError **error)
{
  gpointer memory = NULL;

  size = MAX (size, 1);
  if (kind == HF_MEMORY_DEVICE
          ? HF_DEVICE_CALL (&self->handle, error, alloc_device, &memory, size)
          : HF_DEVICE_CALL (&self->handle, error, alloc_pinned, &memory, size, HF_HOST_PORTABLE))
    return memory;

  g_prefix_error (error, "Cannot get %" G_GSIZE_FORMAT " bytes of %s memory for %s: ", size,
                  kind == HF_MEMORY_DEVICE ? "device" : "pinned host", self->handle.name);
  return NULL;
}

void
hf_device_free (HfDevice *self, HfMemoryKind kind, uint8_t *memory)
{
  if (!memory)
    return;
  if (kind == HF_MEMORY_DEVICE)
    HF_DEVICE_RELEASE (&self->handle, free_device, memory);
  else
    HF_DEVICE_RELEASE (&self->handle, free_pinned, memory);
}

HfEventHandle
hf_device_take_event (HfDevice *self, GError **error)
{
  HfEventHandle event = g_async_queue_try_pop (self->spare_events);

  if (event || HF_DEVICE_CALL (&self->handle, error, create_event, &event, HF_EVENT_DISABLE_TIMING))
    return event;
  return NULL;
}

void
hf_device_recycle_event (HfDevice *self, HfEventHandle event)
{
  g_async_queue_push_front (self->spare_events, event);
}
