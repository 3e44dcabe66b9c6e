/* The bytes of one frame, as a pinned host copy and a device copy. Each copy is made on first need,
 * and the block knows which are current and what work still uses them.
 *
 * Any thread may call. As with any GstMemory, a writer has the block to itself. */
#pragma once

#include "gst/device/context.h"

G_BEGIN_DECLS

/* What blocks remember of the element that filled them, which they may outlive: where to post
 * errors, and whether its frames tend to be mapped, so that their download can start early. */
typedef struct HfAuthor HfAuthor;

HfAuthor *hf_author_new (GstElement *element);
HfAuthor *hf_author_ref (HfAuthor *self);
void hf_author_unref (HfAuthor *self);

typedef struct HfBlock HfBlock;

enum {
  HF_BLOCK_ALIGNMENT = 256
};

HfBlock *hf_block_new (GstHfGpu *gpu, gsize size, HfAuthor *author);
/* Waits for the work that uses it. */
void hf_block_free (HfBlock *self);

GstHfGpu *hf_block_get_gpu (const HfBlock *self);
gsize hf_block_get_size (const HfBlock *self);

/* The host copy, brought up to date. Stock elements carry on after a map that fails, so a failure
 * is posted on the author's bus, here and in hf_block_copy. */
uint8_t *hf_block_map (HfBlock *self, GstMapFlags flags);
void hf_block_unmap (HfBlock *self, GstMapFlags flags);

/* The device copy, for work queued on `stream` from now on. GST_MAP_WRITE alone drops the
 * contents. */
uint8_t *hf_block_borrow (HfBlock *self, GstMapFlags flags, HfStream *stream, GError **error);
/* `done` follows that work, or is NULL if it has been waited for. A writer may name itself as the
 * `author`. */
gboolean hf_block_give_back (HfBlock *self, GstMapFlags flags, HfStream *stream, HfEvent *done,
                             HfAuthor *author, GError **error);

/* Between blocks of one size and GPU; on the device if the source is current there. */
gboolean hf_block_copy (HfBlock *self, HfBlock *source);
/* The frame is over: nothing need be downloaded for the block's next user. */
void hf_block_forget (HfBlock *self);

G_END_DECLS
