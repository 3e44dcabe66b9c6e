/* The slots of one frame: which part of it each shows, and where. For the streaming thread. */
#pragma once

#include "common/tensor.h"
#include "gst/element/framing.h"
#include "gst/faces/align.h"
#include "gst/library/batch.h"

G_BEGIN_DECLS

/* Those of hiptensor's properties that decide them. */
typedef struct {
  bool from_regions;
  HfTensorShape shape;
  HfNumbers mean, std;
  HfSlotParams params; /* but for its normalization, matrix and picture */
  HfFraming framing;
  HfRegionChoice choice;
  double margin;
  HfTemplate template;
} HfSlotSettings;

/* A picture that a model gave for a slot, without the slot's bars. */
typedef struct {
  GstBuffer *buffer; /* NULL for none */
  HfVideo video;
  HfMatrix matrix; /* from the frame's pixels */
} HfResult;

/* One slot, from the frame to the model and back. */
typedef struct {
  GstHfSlot info; /* its element is borrowed */
  HfSlotParams params;
  bool is_deep;  /* the frame is */
  HfRect window; /* the part of the frame that a slot of a whole frame shows */
  HfSlot job;    /* borrows the frame, until the tensor is filled */
  HfResult picture, mask, frame_mask;
} HfSlotWork;

/* An array of HfSlotWork, which owns their results. */
GArray *hf_slot_works_new (void);

/* For the HfSlotSettings at `field`. It must come before the class's other properties. */
void hf_slot_settings_install (GObjectClass *klass, HfField field);
/* An error names the property. */
gboolean hf_slot_settings_normalize (const HfSlotSettings *self, HfNormalization *normalization,
                                     GError **error);

/* Adds the frame's slots to `works`, without their jobs. A region that cannot be used is skipped
 * with a warning. `template_points` may be NULL. */
void hf_slots_find (GArray *works, const HfSlotSettings *settings, const GArray *template_points,
                    GstBuffer *frame, const HfVideo *video, HfExecutor *executor);

G_END_DECLS
