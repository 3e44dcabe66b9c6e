#include "tests/benchmarks/pipelines/replay.h"

/* Memory is writable while only one buffer holds it, so it is kept apart from its metas. */
typedef struct {
  GstBuffer *metas;
  GstMemory *memory;
  GstBuffer *sharer;
} Frame;

typedef struct {
  HfReplay replay;
  GArray *frames;
} Player;

static void
frame_clear (gpointer data)
{
  Frame *frame = data;

  gst_buffer_unref (frame->metas);
  g_clear_pointer (&frame->memory, gst_memory_unref);
  gst_clear_buffer (&frame->sharer);
}

static void
player_free (gpointer data)
{
  g_autofree Player *self = data;
  g_array_unref (self->frames);
}

/* Not as the frame arrives, since its sender may still hold it then. */
static void
take_apart (Frame *frame, HfReplayMode mode)
{
  frame->memory = gst_buffer_get_all_memory (frame->metas);
  gst_buffer_remove_all_memory (frame->metas);
  if (mode == HF_REPLAY_SHARED) {
    frame->sharer = gst_buffer_new ();
    gst_buffer_append_memory (frame->sharer, gst_memory_ref (frame->memory));
  }
}

static GstBuffer *
make_buffer (const Player *self, guint index)
{
  const Frame *frame = &g_array_index (self->frames, Frame, index % self->frames->len);
  GstBuffer *buffer = gst_buffer_copy (frame->metas);
  GstMapInfo map;

  gst_buffer_append_memory (buffer, gst_memory_ref (frame->memory));
  GST_BUFFER_PTS (buffer) = index * GST_BUFFER_DURATION (buffer);
  GST_BUFFER_FLAG_UNSET (buffer, GST_BUFFER_FLAG_DISCONT);
  if (self->replay.mode == HF_REPLAY_REWRITTEN && gst_buffer_map (buffer, &map, GST_MAP_WRITE))
    gst_buffer_unmap (buffer, &map);
  if (self->replay.add_metas)
    self->replay.add_metas (buffer);
  return buffer;
}

static void
play (Player *self, GstPad *pad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
  GstFlowReturn flow = self->frames->len > 0 ? GST_FLOW_OK : GST_FLOW_EOS;

  for (guint i = 0; i < self->frames->len; i++)
    take_apart (&g_array_index (self->frames, Frame, i), self->replay.mode);
  for (guint i = 0; i < self->replay.n_frames && flow == GST_FLOW_OK; i++)
    flow = gst_pad_chain (peer, make_buffer (self, i));
  g_array_set_size (self->frames, 0);
}

static GstPadProbeReturn
intercept (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Player *self = data;

  if (info->type & GST_PAD_PROBE_TYPE_BUFFER) {
    Frame frame = { .metas = gst_buffer_ref (info->data) };
    g_array_append_val (self->frames, frame);
    return GST_PAD_PROBE_DROP;
  }
  if (GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (info)) == GST_EVENT_EOS)
    play (self, pad);
  return GST_PAD_PROBE_OK;
}

void
hf_replay_attach (const HfReplay *replay, GstPad *pad)
{
  Player *self = g_new (Player, 1);

  *self = (Player) { *replay, g_array_new (FALSE, FALSE, sizeof (Frame)) };
  g_array_set_clear_func (self->frames, frame_clear);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
                     intercept, self, player_free);
}
