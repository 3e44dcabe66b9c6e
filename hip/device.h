/* A GPU as seen through one context, and its memory. Memory, streams and events belong to the
 * HfDevice that made them; two HfDevices are the same context only if they are the same pointer.
 *
 * Any thread may call anything here and in stream.h, and its current context or device is left as
 * it was. Errors are in HF_ERROR. */
#pragma once

#include "common/error.h"
#include "hip/vendor.h"

#include <stdint.h>

G_BEGIN_DECLS

typedef struct HfDevice HfDevice;

/* Returns a reference to the GPU numbered `id`, shared with everyone who has it open; on NVIDIA it
 * uses the primary context. HF_VENDOR_ANY tries AMD and then NVIDIA, and an `id` of -1 takes the
 * first usable GPU; an integrated one comes after every discrete card. The error says why each
 * candidate was of no use. */
HfDevice *hf_device_open (HfVendor vendor, int id, GError **error);

/* Returns a reference to the device that works in someone else's CUcontext. Takes over `owner`,
 * which keeps that context alive, and passes it to `release` once it is not needed: perhaps before
 * returning. */
HfDevice *hf_device_adopt (gpointer cuda_context, gpointer owner, GDestroyNotify release,
                           GError **error);

HfDevice *hf_device_ref (HfDevice *self);
void hf_device_unref (HfDevice *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfDevice, hf_device_unref)

HfVendor hf_device_get_vendor (const HfDevice *self);
int hf_device_get_id (const HfDevice *self);
const char *hf_device_get_name (const HfDevice *self);
/* The CUcontext on NVIDIA, and NULL on AMD. */
gpointer hf_device_get_context (const HfDevice *self);
/* Whether it works in the context that the vendor's runtime, and so every framework, uses. */
gboolean hf_device_is_primary (const HfDevice *self);

typedef enum {
  HF_MEMORY_DEVICE,
  HF_MEMORY_PINNED, /* host memory that transfers without holding up the caller */
} HfMemoryKind;

/* Undefined bytes, aligned to 256. Both calls are slow, and the runtimes stall other streams in
 * them, so recycle. Wait for the work that uses memory before freeing it; NULL is ignored. */
uint8_t *hf_device_alloc (HfDevice *self, HfMemoryKind kind, gsize size, GError **error);
void hf_device_free (HfDevice *self, HfMemoryKind kind, uint8_t *memory);

G_END_DECLS
