/* A source that costs nothing: it keeps the few frames that reach a pad and, at their end, sends
 * their memory on again and again, in turn. Enough of them keep the caches from helping. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

typedef enum {
  HF_REPLAY_OWNED,     /* downstream may work in place */
  HF_REPLAY_SHARED,    /* as behind a tee */
  HF_REPLAY_REWRITTEN, /* mapped for writing first, as by a CPU source, though no pixel changes */
} HfReplayMode;

typedef struct {
  HfReplayMode mode;
  guint n_frames;
  void (*add_metas) (GstBuffer *frame); /* optional; called on the streaming thread */
} HfReplay;

/* `pad` is a linked source pad, not yet streaming. */
void hf_replay_attach (const HfReplay *replay, GstPad *pad);

G_END_DECLS
