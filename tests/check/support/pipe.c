#include "tests/check/support/pipe.h"

#include <gst/check/gstcheck.h>

/* If a pipeline is stopped while a sticky event is on its way, GStreamer takes the event's refusal
 * for a failed flow, and the source reports it. Stock elements alone do the same. An element's own
 * error has no "flow-return". */
static gboolean
is_flow_cut_by_stop (HfTestPipe *self, GstMessage *message)
{
  const GstStructure *details;

  gst_message_parse_error_details (message, &details);
  GST_OBJECT_LOCK (self->bin);
  gboolean is_stopping = GST_STATE_TARGET (self->bin) <= GST_STATE_READY;
  GST_OBJECT_UNLOCK (self->bin);
  return is_stopping && details && gst_structure_has_field (details, "flow-return");
}

static GstBusSyncReply
note_message (GstBus *bus, GstMessage *message, gpointer user_data)
{
  HfTestPipe *self = user_data;
  g_autoptr (GError) error = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING) {
    gst_message_parse_warning (message, &error, NULL);
    g_async_queue_push (self->warnings, g_strdup (error->message));
  } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR &&
             !is_flow_cut_by_stop (self, message)) {
    gst_message_parse_error (message, &error, NULL);
    g_async_queue_push (self->errors, g_strdup (error->message));
    g_async_queue_push (self->ends, gst_message_ref (message));
  } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS) {
    g_async_queue_push (self->ends, gst_message_ref (message));
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

/* '@' is marked before the arguments go in, so that one in a file's name stays. */
G_GNUC_PRINTF (2, 0)
static char *
expand_line (HfTestTwin twin, const char *line, va_list arguments)
{
  g_autofree char *format = g_strdelimit (g_strdup (line), "@", '\1');
  GString *expanded = g_string_new (NULL);
  g_string_vprintf (expanded, format, arguments);
  /* Beside GStreamer's hip plugin, hipscale is not ours. */
  if (twin == HF_TEST_HIP)
    g_string_replace (expanded, "\1scale", "hipresize", 0);
  g_string_replace (expanded, "\1", twin == HF_TEST_HIP ? "hip" : "cpu", 0);
  return g_string_free (expanded, FALSE);
}

static HfTestPipe *
watch (GstElement *bin, const char *line, const GError *error)
{
  fail_unless (error == NULL, "%s: %s", line, error ? error->message : "");
  HfTestPipe *self = g_new0 (HfTestPipe, 1);
  self->bin = gst_object_ref_sink (bin);
  self->errors = g_async_queue_new_full (g_free);
  self->warnings = g_async_queue_new_full (g_free);
  self->ends = g_async_queue_new_full ((GDestroyNotify) gst_mini_object_unref);

  g_autoptr (GstBus) bus = gst_bus_new ();
  gst_bus_set_sync_handler (bus, note_message, self, NULL);
  gst_element_set_bus (bin, bus);
  return self;
}

static HfTestPipe *
start_line (const char *line)
{
  g_autofree char *whole = g_strconcat (line, " ! identity", NULL);
  g_autoptr (GError) error = NULL;
  GstElement *bin = gst_parse_bin_from_description (whole, TRUE, &error);
  HfTestPipe *self = watch (bin, line, error);

  /* A harness aborts on an element that does not start. */
  if (gst_element_set_state (bin, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE)
    self->harness = gst_harness_new_with_element (bin, "sink", "src");
  return self;
}

HfTestPipe *
hf_test_pipe_new (HfTestTwin twin, const char *line, ...)
{
  va_list arguments;
  va_start (arguments, line);
  g_autofree char *expanded = expand_line (twin, line, arguments);
  va_end (arguments);
  return start_line (expanded);
}

HfTestPipe *
hf_test_pipeline_new (HfTestTwin twin, const char *line, ...)
{
  va_list arguments;
  va_start (arguments, line);
  g_autofree char *expanded = expand_line (twin, line, arguments);
  va_end (arguments);

  g_autoptr (GError) error = NULL;
  GstElement *pipeline = gst_parse_launch (expanded, &error);
  return watch (pipeline, expanded, error);
}

static void
assert_quiet (GAsyncQueue *messages, const char *kind)
{
  g_autofree char *text = g_async_queue_try_pop (messages);
  fail_unless (text == NULL, "unexpected %s: %s", kind, text ? text : "");
}

void
hf_test_pipe_free (HfTestPipe *self)
{
  gst_element_set_state (self->bin, GST_STATE_NULL);
  g_clear_pointer (&self->harness, gst_harness_teardown);
  gst_element_set_bus (self->bin, NULL);
  gst_object_unref (self->bin);

  assert_quiet (self->errors, "error");
  assert_quiet (self->warnings, "warning");
  g_async_queue_unref (self->errors);
  g_async_queue_unref (self->warnings);
  g_async_queue_unref (self->ends);
  g_free (self);
}

GstElement *
hf_test_pipe_get (HfTestPipe *self, const char *name)
{
  GstElement *element = gst_bin_get_by_name (GST_BIN (self->bin), name);
  fail_unless (element != NULL, "no element is named %s", name);
  gst_object_unref (element);
  return element;
}

void
hf_test_pipe_set (HfTestPipe *self, const char *name, const char *property, const char *value)
{
  GObject *element = G_OBJECT (hf_test_pipe_get (self, name));
  GParamSpec *pspec = g_object_class_find_property (G_OBJECT_GET_CLASS (element), property);
  fail_unless (pspec != NULL, "%s has no property %s", name, property);

  g_auto (GValue) parsed = G_VALUE_INIT;
  g_value_init (&parsed, pspec->value_type);
  fail_unless (gst_value_deserialize_with_pspec (&parsed, value, pspec), "%s cannot be %s",
               property, value);
  g_object_set_property (element, property, &parsed);
}

GstFlowReturn
hf_test_pipe_push (HfTestPipe *self, GstSample *frame)
{
  return hf_test_pipe_give (self, gst_sample_ref (frame));
}

GstFlowReturn
hf_test_pipe_give (HfTestPipe *self, GstSample *frame)
{
  g_autoptr (GstCaps) caps = gst_caps_ref (gst_sample_get_caps (frame));
  g_autoptr (GstBuffer) buffer = gst_buffer_ref (gst_sample_get_buffer (frame));
  gst_sample_unref (frame);
  if (!self->harness)
    return GST_FLOW_ERROR;

  /* Not gst_harness_set_src_caps, which aborts on caps that are refused. */
  GstPad *pad = self->harness->srcpad;
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (pad);
  if (!current || !gst_caps_is_equal (current, caps))
    gst_pad_push_event (pad, gst_event_new_caps (caps));

  g_autoptr (GstEvent) segment_event = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  if (!segment_event) {
    GstSegment segment;
    gst_segment_init (&segment, GST_FORMAT_TIME);
    gst_pad_push_event (pad, gst_event_new_segment (&segment));
  }
  return gst_harness_push (self->harness, g_steal_pointer (&buffer));
}

GstSample *
hf_test_pipe_pull (HfTestPipe *self)
{
  g_autoptr (GstBuffer) buffer = gst_harness_pull (self->harness);
  fail_unless (buffer != NULL, "no frame came out");
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (self->harness->sinkpad);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

GstSample *
hf_test_pipe_process (HfTestPipe *self, GstSample *frame)
{
  GstFlowReturn flow = hf_test_pipe_push (self, frame);
  assert_quiet (self->errors, "error");
  fail_unless (flow == GST_FLOW_OK, "the push gave %s", gst_flow_get_name (flow));
  return hf_test_pipe_pull (self);
}

GstSample *
hf_test_process (HfTestTwin twin, GstSample *frame, const char *line, ...)
{
  va_list arguments;
  va_start (arguments, line);
  g_autofree char *expanded = expand_line (twin, line, arguments);
  va_end (arguments);

  g_autoptr (HfTestPipe) pipe = start_line (expanded);
  return hf_test_pipe_process (pipe, frame);
}

gboolean
hf_test_pipeline_run (HfTestPipe *self)
{
  if (gst_element_set_state (self->bin, GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE)
    return FALSE;
  g_autoptr (GstMessage) end = g_async_queue_pop (self->ends);
  return GST_MESSAGE_TYPE (end) == GST_MESSAGE_EOS;
}

static int
take_messages (GAsyncQueue *messages, const char *kind, const char *words)
{
  g_autofree char *first = g_async_queue_try_pop (messages);
  fail_unless (first && strstr (first, words), "expected %s with \"%s\"; got: %s", kind, words,
               first ? first : "none");

  int count = 1;
  for (char *next; (next = g_async_queue_try_pop (messages)); count++)
    g_free (next);
  return count;
}

int
hf_test_pipe_take_errors (HfTestPipe *self, const char *words)
{
  return take_messages (self->errors, "an error", words);
}

int
hf_test_pipe_take_warnings (HfTestPipe *self, const char *words)
{
  return take_messages (self->warnings, "a warning", words);
}
