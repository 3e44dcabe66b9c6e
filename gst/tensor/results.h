/* Applying a model's answers to a frame. `works` are HfSlotWork. For the streaming thread. */
#pragma once

#include "common/composite.h"
#include "gst/tensor/slots.h"

G_BEGIN_DECLS

/* Attaches what was found in slot number `slot` of the batch to the writable frame. */
void hf_results_add_regions (const GstHfBatch *batch, guint slot, const HfSlotWork *work,
                             GstBuffer *frame, const HfFormat *format);

/* Pastes the works' pictures, which have that light, on a frame that the executor may write. */
gboolean hf_results_paste (HfComposite *plan, const GArray *works, double feather,
                           const HfLighting *lighting, GstBuffer *frame, const HfVideo *video,
                           HfExecutor *executor, GError **error);

G_END_DECLS
