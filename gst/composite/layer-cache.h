/* Brings layers' pictures and masks to the back end. One that the back end can reach is read where
 * it lies. One in host memory that comes again frame after frame, such as a logo, is copied on the
 * device after its upload, and kept there. For the streaming thread. */
#pragma once

#include "gst/composite/layer-geometry.h"
#include "gst/device/executor.h"

G_BEGIN_DECLS

typedef struct HfLayerCache HfLayerCache;

HfLayerCache *hf_layer_cache_new (void);
void hf_layer_cache_free (HfLayerCache *self);

/* What is wrong with a layer itself is an error for which hf_layer_cache_blames_picture holds. */

/* hf_layer_resolve, which reads no pixel. */
gboolean hf_layer_cache_resolve (HfLayerCache *self, const GstHfLayer *given, const HfVideo *frame,
                                 HfLayer *layer, GError **error);
/* Gives that layer its images, for this frame. The executor's list of passes must still be empty.
 */
gboolean hf_layer_cache_read (HfLayerCache *self, HfExecutor *executor, const GstHfLayer *given,
                              HfLayer *layer, GError **error);
gboolean hf_layer_cache_blames_picture (const GError *error);

/* Lets go of whatever has not been read since the last call. */
void hf_layer_cache_sweep (HfLayerCache *self);

G_END_DECLS
