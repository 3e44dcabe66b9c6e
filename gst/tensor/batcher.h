/* What the leader of a round does with pixels: it fills the tensor, and makes pictures of the
 * model's answers. For the streaming thread, between hf_executor_begin and hf_executor_finish. */
#pragma once

#include "gst/tensor/group.h"

G_BEGIN_DECLS

typedef struct HfBatcher HfBatcher;

/* Borrows the executor. */
HfBatcher *hf_batcher_new (HfExecutor *executor);
/* Waits for the work that still reads a model's tensors. */
void hf_batcher_free (HfBatcher *self);

/* Gives the round its batch, and the event `filled`. */
gboolean hf_batcher_fill (HfBatcher *self, const HfTensorShape *shape, HfRound *round,
                          GError **error);
/* Turns the tensors of its closed batch into its works' results. */
gboolean hf_batcher_take_answers (HfBatcher *self, const HfTensorShape *shape, HfRound *round,
                                  GError **error);

G_END_DECLS
