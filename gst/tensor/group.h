/* Batch groups: hiptensors that fill one tensor together. Each brings its slots as a share, and
 * blocks. The thread whose share has waited longest then leads a round: it fills the tensor for all
 * of them, and calls the handler. A group has one round at a time.
 *
 *   a share is          its member leaves on a flush
 *   waiting             at once
 *   in a round          once the tensor is filled, since its frame is read until then
 *   filled, or done     at once
 *
 * An element with no group's name is a group by itself. A member is for its streaming thread,
 * unless a function says otherwise. */
#pragma once

#include "gst/tensor/slots.h"

G_BEGIN_DECLS

/* What the members of a group agree on. Those on other devices form other groups. */
typedef struct {
  GQuark name;
  HfDevice *device; /* only to compare; NULL for the CPU */
  HfTensorShape shape;
  guint max_slots;
} HfGroupTerms;

/* Reference counted. The leader writes it, and others read it once it is done. */
typedef struct {
  GArray *works;       /* HfSlotWork, of all the shares */
  GPtrArray *ready;    /* HfEvent, after which their frames can be read */
  GstElement *speaker; /* a member that has a handler, or NULL */
  GstHfBatch *batch;
  HfEvent *filled; /* may also be read once it is filled */
  GError *error;
  bool is_filled, is_done; /* under the group's lock */
} HfRound;

void hf_round_unref (HfRound *self);

typedef struct {
  const HfSlotWork *works;
  guint n_works;  /* from 1 to the group's `max_slots` */
  HfEvent *ready; /* borrowed; NULL on the CPU */
  GTimeSpan timeout;
  /* Set if it got into a round. The caller then owns that reference. */
  HfRound *round;
  guint first; /* its place among the round's works */
} HfShare;

typedef struct HfMember HfMember;

/* `signal` is the element's, by which a handler is found. */
HfMember *hf_member_new (GstElement *element, guint signal);
void hf_member_free (HfMember *self);

/* Moves to the group of those terms, unless it is there. Fails if its members have another shape or
 * size. */
gboolean hf_member_enter (HfMember *self, const HfGroupTerms *terms, GError **error);
void hf_member_leave (HfMember *self);

/* On any thread. The others wait only for a member that is running. */
void hf_member_set_running (HfMember *self, bool is_running);
void hf_member_set_flushing (HfMember *self, bool is_flushing);

/* For a frame with no slots: the next round need not wait for this member. */
void hf_member_pass (HfMember *self);

typedef enum {
  HF_TURN_DONE,
  HF_TURN_FLUSHING,
  HF_TURN_LEAD, /* the caller must call the next two in turn, even after an error */
} HfTurnOutcome;

HfTurnOutcome hf_member_submit (HfMember *self, HfShare *share);
void hf_member_report_filled (HfMember *self, HfRound *round);
void hf_member_report_done (HfMember *self, HfRound *round);

G_END_DECLS
