/* Brings pictures in other elements' host memory to the device. They are copied into pinned memory
 * in strips, on several threads, and each strip is uploaded while the next are being copied.
 * For one thread at a time. */
#pragma once

#include "common/image.h"
#include "gst/device/context.h"

G_BEGIN_DECLS

typedef struct HfStaging HfStaging;

/* Borrows `gpu`. */
HfStaging *hf_staging_new (GstHfContext *gpu);
void hf_staging_free (HfStaging *self);

/* A device image like `host`, for the GPU's work stream until hf_staging_end_frame. With
 * GST_MAP_READ it holds the same pixels, and `host` is not needed once this returns. */
gboolean hf_staging_add (HfStaging *self, const HfImage *host, GstMapFlags flags, int n_threads,
                         HfImage *image, GError **error);
/* Copies such an image back, and waits for that. */
gboolean hf_staging_fetch (HfStaging *self, const HfImage *image, const HfImage *host,
                           GError **error);

gboolean hf_staging_is_in_use (const HfStaging *self);
/* `done` follows the work on this frame's images, or is NULL if that has been waited for. */
void hf_staging_end_frame (HfStaging *self, HfEvent *done);

G_END_DECLS
