#include "tests/check/layers/face-rig.h"

#include <gst/app/app.h>

enum {
  CELL = 8,
  COLUMNS = 8,
  SIDE = CELL * COLUMNS,
  N_CELLS = COLUMNS * COLUMNS,
  INVERTED = 0x80, /* set in every inverted byte, and in no other */
};

static int
number_of (GstBuffer *buffer)
{
  return GST_BUFFER_PTS (buffer) / HF_FACE_PERIOD;
}

static int
cell_at (int offset)
{
  return offset / SIDE / CELL * COLUMNS + offset % SIDE / CELL;
}

/* The upper half of a cell holds the frame's number, and the lower half the cell's. */
static guint8
byte_at (int frame, int offset)
{
  return offset / SIDE % CELL < CELL / 2 ? frame % INVERTED : cell_at (offset);
}

static GstPadProbeReturn
detect (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  HfFaceRig *self = user_data;
  GstBuffer *frame = info->data = gst_buffer_make_writable (info->data);
  g_atomic_int_compare_and_exchange (&self->first_frame, -1, number_of (frame));
  guint8 bytes[SIDE * SIDE];
  for (int i = 0; i < SIDE * SIDE; i++)
    bytes[i] = byte_at (number_of (frame) + self->video, i);

  GstVideoInfo layout;
  gst_video_info_set_format (&layout, GST_VIDEO_FORMAT_GRAY8, SIDE, SIDE);
  GstVideoFrame video;
  fail_unless (gst_video_frame_map (&video, &layout, frame,
                                    GST_MAP_WRITE | GST_VIDEO_FRAME_MAP_FLAG_NO_REF));
  for (int y = 0; y < SIDE; y++)
    memcpy ((guint8 *) video.data[0] + y * video.info.stride[0], bytes + y * SIDE, SIDE);
  gst_video_frame_unmap (&video);

  for (int i = 0; i < self->setup.n_faces (number_of (frame)); i++)
    gst_buffer_add_video_region_of_interest_meta (frame, "face", i % COLUMNS * CELL,
                                                  i / COLUMNS % COLUMNS * CELL, CELL, CELL);
  return GST_PAD_PROBE_OK;
}

static GBytes *
read_bytes (GstPad *pad, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  /* A pad that is being deactivated has lost its caps. */
  g_autoptr (GstSample) sample = caps ? gst_sample_new (buffer, caps, NULL, NULL) : NULL;
  return sample ? hf_test_frame_bytes (sample) : NULL;
}

static GstPadProbeReturn
run_model (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  const HfFaceSetup *setup = &((HfFaceRig *) user_data)->setup;
  GstBuffer *crop = info->data;
  g_autoptr (GBytes) given = read_bytes (pad, crop);
  const guint8 *bytes = given ? g_bytes_get_data (given, NULL) : NULL;
  if (!bytes || (setup->drops && setup->drops (number_of (crop), bytes[CELL * CELL - 1])))
    return GST_PAD_PROBE_DROP;

  guint8 inverted[CELL * CELL];
  for (int i = 0; i < CELL * CELL; i++)
    inverted[i] = ~bytes[i];
  GstBuffer *result = info->data = gst_buffer_new_memdup (inverted, sizeof inverted);
  gst_buffer_copy_into (
      result, crop, GST_BUFFER_COPY_TIMESTAMPS | (setup->strips_metas ? 0 : GST_BUFFER_COPY_META),
      0, -1);
  GstVideoMeta *layout = gst_buffer_get_video_meta (result);
  if (layout)
    layout->stride[0] = CELL;
  gst_buffer_unref (crop);
  return GST_PAD_PROBE_OK;
}

static GstFlowReturn
return_crop (GstAppSink *sink, gpointer source)
{
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (sink);
  if (sample)
    gst_app_src_push_sample (source, sample);
  return GST_FLOW_OK;
}

static GstPadProbeReturn
judge (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  HfFaceRig *self = user_data;
  if (!(info->type & GST_PAD_PROBE_TYPE_BUFFER)) {
    while (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP &&
           g_async_queue_length (self->results) > 0)
      g_free (g_async_queue_try_pop (self->results));
    return GST_PAD_PROBE_OK;
  }

  g_autoptr (GBytes) given = read_bytes (pad, info->data);
  if (!given)
    return GST_PAD_PROBE_OK;
  const guint8 *bytes = g_bytes_get_data (given, NULL);
  HfFaceResult result = { number_of (info->data), 0 };
  for (int i = 0; i < SIDE * SIDE; i++)
    if (bytes[i] & INVERTED)
      result.pasted |= G_GUINT64_CONSTANT (1) << cell_at (i);
  for (int i = 0; i < SIDE * SIDE; i++)
    if (bytes[i] !=
        (byte_at (result.frame + self->video, i) ^ (result.pasted >> cell_at (i) & 1 ? 0xff : 0)))
      ck_abort_msg ("cell %d of frame %d holds another face", cell_at (i), result.frame);
  g_async_queue_push (self->results, g_memdup2 (&result, sizeof result));
  return GST_PAD_PROBE_OK;
}

static void
add_probe (HfFaceRig *self, const char *name, GstPadProbeType type, GstPadProbeCallback callback)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (self->pipe, name), "sink");
  gst_pad_add_probe (pad, type, callback, self, NULL);
}

static const char *
or_else (const char *line, const char *fallback)
{
  return line ? line : fallback;
}

HfFaceRig *
hf_face_rig_new (HfTestTwin twin, const HfFaceSetup *setup)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_string_printf (
      line,
      "videotestsrc pattern=black %s ! "
      "video/x-raw,format=GRAY8,width=%d,height=%d,framerate=25/1 ! "
      "@facecrop name=f size=%d margin=0  f.src ! %s ! m.sink "
      "f.crops ! video/x-raw,format=GRAY8 ! %s ! identity name=model ! %s ! %s m.crops "
      "hiplayermux name=m %s ! @composite name=composite ! "
      "fakesink name=end sync=false async=%d",
      or_else (setup->source, ""), SIDE, SIDE, CELL, or_else (setup->frames, "queue"),
      or_else (setup->before_model, "queue"), or_else (setup->after_model, "identity"),
      setup->through_app ? "appsink name=out sync=false max-buffers=2 appsrc name=in format=time !"
                         : "",
      or_else (setup->mux, ""), !setup->through_app);
  g_string_replace (line, "@", twin == HF_TEST_HIP ? "hip" : "cpu", 0);

  HfFaceRig *self = g_new (HfFaceRig, 1);
  *self = (HfFaceRig) { hf_test_pipeline_new (twin, "%s", line->str), *setup, -1, 0,
                        g_async_queue_new_full (g_free) };
  add_probe (self, "f", GST_PAD_PROBE_TYPE_BUFFER, detect);
  add_probe (self, "model", GST_PAD_PROBE_TYPE_BUFFER, run_model);
  add_probe (self, "end", GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_FLUSH, judge);
  if (setup->through_app && !setup->by_hand)
    gst_app_sink_set_callbacks (GST_APP_SINK (hf_test_pipe_get (self->pipe, "out")),
                                &(GstAppSinkCallbacks) { .new_sample = return_crop },
                                hf_test_pipe_get (self->pipe, "in"), NULL);
  return self;
}

void
hf_face_rig_free (HfFaceRig *self)
{
  hf_test_pipe_free (self->pipe);
  g_async_queue_unref (self->results);
  g_free (self);
}

HfFaceResult
hf_face_rig_pop (HfFaceRig *self)
{
  g_autofree HfFaceResult *result = g_async_queue_pop (self->results);
  return *result;
}

GstSample *
hf_face_rig_pull_result (HfFaceRig *self)
{
  GstSample *result =
      gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (self->pipe, "out")));
  fail_unless (result != NULL, "the crops have ended");
  return result;
}

void
hf_face_rig_push_result (HfFaceRig *self, GstSample *result)
{
  gst_app_src_push_sample (GST_APP_SRC (hf_test_pipe_get (self->pipe, "in")), result);
  gst_sample_unref (result);
}

guint64
hf_face_rig_returned (const HfFaceRig *self, int frame)
{
  guint64 faces = 0;
  for (int i = 0; i < MIN (self->setup.n_faces (frame), N_CELLS); i++)
    if (!self->setup.drops || !self->setup.drops (frame, i))
      faces |= G_GUINT64_CONSTANT (1) << i;
  return faces;
}

void
hf_face_rig_expect (HfFaceRig *self, int first, int last)
{
  int step = first <= last ? 1 : -1;
  for (int frame = first; frame != last + step; frame += step) {
    HfFaceResult result = hf_face_rig_pop (self);
    fail_unless_equals_int (result.frame, frame);
    fail_unless (result.pasted == hf_face_rig_returned (self, frame),
                 "frame %d has the faces %" G_GINT64_MODIFIER "x, not %" G_GINT64_MODIFIER "x",
                 frame, result.pasted, hf_face_rig_returned (self, frame));
  }
}

int
hf_face_rig_take_warnings (HfFaceRig *self, const char *words)
{
  GAsyncQueue *warnings = self->pipe->warnings;
  int count = 0;
  for (int n = g_async_queue_length (warnings); n > 0; n--) {
    g_autofree char *text = g_async_queue_pop (warnings);
    if (strstr (text, words))
      count++;
    else
      g_async_queue_push (warnings, g_steal_pointer (&text));
  }
  return count;
}
