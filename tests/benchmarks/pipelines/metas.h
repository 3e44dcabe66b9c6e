/* What an application or a detector would attach to each frame. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* Makes the layers' pictures, on the GPU. They last until hf_metas_stop(). */
gboolean hf_metas_start (GError **error);
void hf_metas_stop (void);

/* A 512x512 RGBA layer at (40, 40). */
void hf_add_layer (GstBuffer *frame);
/* Sixteen such layers, rotated and masked, spread over a 4K frame. */
void hf_add_16_layers (GstBuffer *frame);
/* Four regions on a 4K frame, each of which a margin of 0.25 grows to 512x512. */
void hf_add_4_faces (GstBuffer *frame);

G_END_DECLS
