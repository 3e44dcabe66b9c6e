/* Brings layers' pictures and masks to the back end. One that the back end can reach is read where
 * it lies. One in host memory that comes again frame after frame, such as a logo, is copied on the
 * device after its upload, and kept there. For the streaming thread. */
#pragma once

#include "gst/element/base-transform.h"
#include "gst/library/metas.h"

G_BEGIN_DECLS

typedef struct HfLayerCache HfLayerCache;

HfLayerCache *hf_layer_cache_new (void);
void hf_layer_cache_free (HfLayerCache *self);

/* The image is valid for this frame, whose list of passes must still be empty. What is wrong with
 * the picture itself is an error for which hf_layer_cache_blames_picture holds. */
gboolean hf_layer_cache_read (HfLayerCache *self, const HfTransformFrame *frame,
                              const GstHfPicture *picture, HfImage *image, GError **error);
gboolean hf_layer_cache_blames_picture (const GError *error);

/* Lets go of whatever has not been read since the last call. */
void hf_layer_cache_sweep (HfLayerCache *self);

G_END_DECLS
