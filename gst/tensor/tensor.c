/* hiptensor and cputensor: make a model's input of each frame or of its regions, hand that to the
 * application, and apply its answers before the frame leaves.
 *
 * |[
 * gst-launch-1.0 filesrc location=in.mkv ! decodebin ! hiptensor width=320 height=320 ! fakesink
 * ]| */
#include "gst/element/frame-mask.h"
#include "gst/elements.h"
#include "gst/interop/tensor-meta.h"
#include "gst/tensor/batcher.h"
#include "gst/tensor/results.h"

enum {
  MAX_SLOTS = 4096 /* in one tensor */
};

typedef struct {
  HfSlotSettings slots;
  double feather;
  GQuark group;
  guint batch_size;
  guint64 timeout;
} Settings;

struct _GstHfTensorFilter {
  GstHfBaseTransform parent;
  Settings settings;
  HfFileLoader *loader;
  HfMember *member;

  /* From READY to PAUSED and back, for the streaming thread. */
  const Settings *planned;
  HfVideo video;
  gpointer template_points;
  HfConverter reader;
  HfBatcher *batcher;
  HfComposite *composite;
  GArray *works, *pastes;      /* HfSlotWork: all of this frame's, and those that got a picture */
  bool has_pasted, has_masked; /* ever */
  bool has_ended;              /* under the object's lock, as is the next */
  bool is_paused;
};

G_DEFINE_ABSTRACT_TYPE (GstHfTensorFilter, gst_hf_tensor_filter, GST_TYPE_HF_BASE_TRANSFORM)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_hf_tensor_filter_parent_class)

static guint process_signal;

static gboolean
enter_group (GstHfTensorFilter *self, const Settings *settings, GError **error)
{
  GstHfContext *gpu = hf_executor_of (self)->gpu;
  HfGroupTerms terms = { settings->group, gpu ? gpu->device : NULL, settings->slots.shape,
                         settings->group ? settings->batch_size : MAX_SLOTS };
  return hf_member_enter (self->member, &terms, error);
}

static gboolean
gst_hf_tensor_filter_plan (GstHfBaseTransform *base, gconstpointer snapshot, const HfVideo *in,
                           const HfVideo *out, GError **error)
{
  GstHfTensorFilter *self = GST_HF_TENSOR_FILTER (base);
  HfNormalization normalization;

  self->planned = snapshot;
  self->video = *in;
  return hf_slot_settings_normalize (&self->planned->slots, &normalization, error);
}

/* Models know SDR. But a region keeps its light, so that it can go back unchanged. */
static HfLighting
get_lighting (const GstHfTensorFilter *self)
{
  return self->planned->slots.from_regions ? self->video.format.lighting : HF_LIGHTING_SRGB;
}

/* Gives the works their jobs, and on a GPU sets the event after which those can run. */
static gboolean
read_frame (GstHfTensorFilter *self, GstBuffer *frame, HfSlotWork *works, guint n_works,
            HfEvent **ready, GError **error)
{
  HfExecutor *executor = hf_executor_of (self);
  HfLighting lighting = get_lighting (self);
  HfImage image;

  if (!hf_executor_read (executor, frame, &self->video, &image, error))
    return FALSE;
  HfFormat format = hf_canvas_format (&image.format, &lighting);
  image = hf_converter_read (&self->reader, executor->passes, &image, &format);
  for (guint i = 0; i < n_works; i++)
    works[i].job = hf_slot_make (&self->planned->slots.shape, &works[i].params, &image);
  return hf_passes_run (executor->passes, error) &&
         (!executor->gpu || !self->planned->group ||
          (*ready = hf_stream_record_or_finish (executor->gpu->work, error)));
}

static void
lead (GstHfTensorFilter *self, HfRound *round)
{
  const HfTensorShape *shape = &self->planned->slots.shape;
  HfExecutor *executor = hf_executor_of (self);

  hf_batcher_fill (self->batcher, shape, round, &round->error);
  hf_member_report_filled (self->member, round);
  if (hf_executor_finish (executor, &round->error) && round->speaker)
    g_signal_emit (round->speaker, process_signal, 0, round->batch);
  gst_hf_batch_close (round->batch);
  if (!round->error)
    hf_batcher_take_answers (self->batcher, shape, round, &round->error);
  hf_executor_finish (executor, &round->error);
  hf_member_report_done (self->member, round);
}

/* Takes some of the frame's slots through a round, which `share` then has. */
static GstFlowReturn
submit (GstHfTensorFilter *self, GstBuffer *frame, HfSlotWork *works, HfShare *share,
        GError **error)
{
  HfExecutor *executor = hf_executor_of (self);
  g_autoptr (HfEvent) ready = NULL;
  HfTurnOutcome outcome = HF_TURN_DONE;

  hf_executor_begin (executor, frame);
  if (enter_group (self, self->planned, error) &&
      read_frame (self, frame, works, share->n_works, &ready, error)) {
    share->ready = ready;
    outcome = hf_member_submit (self->member, share);
  }
  if (outcome == HF_TURN_LEAD)
    lead (self, share->round);
  else if (share->round && executor->gpu)
    hf_stream_wait (executor->gpu->work, share->round->filled, error);

  if (!hf_executor_finish (executor, error))
    return GST_FLOW_ERROR;
  if (outcome == HF_TURN_FLUSHING)
    return GST_FLOW_FLUSHING;
  if (share->round && share->round->error)
    g_propagate_error (error, g_error_copy (share->round->error));
  return *error ? GST_FLOW_ERROR : GST_FLOW_OK;
}

static void
attach_mask (GstHfTensorFilter *self, const HfResult *result, GstBuffer *frame)
{
  self->has_masked |= result->buffer != NULL;
  if (self->has_masked)
    hf_frame_mask_attach (&(HfFrameMask) { result->buffer, result->video, result->matrix }, frame);
}

/* Attaches the round's answers for the share. Its pictures wait, since later slots read the frame.
 */
static void
take_results (GstHfTensorFilter *self, const HfShare *share, GstBuffer *frame)
{
  const HfRound *round = share->round;

  if (!round->speaker) {
    gst_hf_batch_attach (round->batch, frame);
    hf_tensor_meta_attach (round->batch, frame);
  }
  for (guint i = share->first; i < share->first + share->n_works; i++) {
    HfSlotWork *work = &g_array_index (round->works, HfSlotWork, i);
    hf_results_add_regions (round->batch, i, work, frame, &self->video.format);
    attach_mask (self, &work->frame_mask, frame);
    if (work->picture.buffer) {
      g_array_append_val (self->pastes, *work);
      work->picture.buffer = work->mask.buffer = work->frame_mask.buffer = NULL;
    }
  }
}

static GstFlowReturn
ask_model (GstHfTensorFilter *self, GstBuffer **frame, GError **error)
{
  guint most = self->planned->group ? self->planned->batch_size : MAX_SLOTS;
  GstFlowReturn flow = GST_FLOW_OK;

  if (self->works->len == 0)
    hf_member_pass (self->member);
  for (guint first = 0; first < self->works->len && flow == GST_FLOW_OK; first += most) {
    HfSlotWork *works = &g_array_index (self->works, HfSlotWork, first);
    HfShare share = { works, MIN (self->works->len - first, most),
                      .timeout = (GTimeSpan) GST_TIME_AS_USECONDS (self->planned->timeout) };
    flow = submit (self, *frame, works, &share, error);
    if (flow == GST_FLOW_OK) {
      *frame = gst_buffer_make_writable (*frame);
      take_results (self, &share, *frame);
    }
    g_clear_pointer (&share.round, hf_round_unref);
  }
  return flow;
}

/* Readies the frame for downstream, and pastes any pictures on it. */
static GstFlowReturn
adopt (GstHfTensorFilter *self, HfSrcAllocation *allocation, GstBuffer **frame, bool writes,
       GError **error)
{
  HfExecutor *executor = hf_executor_of (self);
  HfLighting lighting = get_lighting (self);
  GstFlowReturn flow = hf_src_allocation_adopt (allocation, frame, &self->video,
                                                writes ? GST_MAP_READWRITE : GST_MAP_READ, error);

  if (flow == GST_FLOW_OK && self->pastes->len > 0) {
    GST_BUFFER_FLAG_UNSET (*frame, GST_BUFFER_FLAG_GAP);
    hf_results_paste (self->composite, self->pastes, self->planned->feather, &lighting, *frame,
                      &self->video, executor, error);
  }
  return hf_executor_finish (executor, error) ? flow : GST_FLOW_ERROR;
}

static GstFlowReturn
gst_hf_tensor_filter_run (GstHfBaseTransform *base, HfSrcAllocation *allocation, GstBuffer **frame,
                          GError **error)
{
  GstHfTensorFilter *self = GST_HF_TENSOR_FILTER (base);
  HfExecutor *executor = hf_executor_of (self);
  GstFlowReturn flow = GST_FLOW_OK;

  if (!hf_file_loader_update (self->loader, &self->template_points, error))
    return GST_FLOW_ERROR;
  hf_executor_begin (executor, *frame);
  hf_slots_find (self->works, &self->planned->slots, self->template_points, *frame, &self->video,
                 executor);

  /* A frame that will be needed on the GPU again is uploaded once, for both. */
  if (self->works->len > 0 && !hf_executor_reaches (executor, *frame) &&
      (self->has_pasted || hf_src_allocation_should_upload (allocation, *frame)))
    flow = adopt (self, allocation, frame, true, error);
  if (flow == GST_FLOW_OK)
    flow = ask_model (self, frame, error);
  self->has_pasted |= self->pastes->len > 0;
  if (flow == GST_FLOW_OK)
    flow = adopt (self, allocation, frame, self->pastes->len > 0, error);

  g_array_set_size (self->works, 0);
  g_array_set_size (self->pastes, 0);
  return flow;
}

static void
set_state_flag (GstHfTensorFilter *self, bool *flag, bool value)
{
  GST_OBJECT_LOCK (self);
  *flag = value;
  hf_member_set_running (self->member, !self->has_ended && !self->is_paused);
  GST_OBJECT_UNLOCK (self);
}

static gboolean
gst_hf_tensor_filter_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstHfTensorFilter *self = GST_HF_TENSOR_FILTER (transform);
  GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_FLUSH_START || type == GST_EVENT_FLUSH_STOP)
    hf_member_set_flushing (self->member, type == GST_EVENT_FLUSH_START);
  if (type == GST_EVENT_EOS || type == GST_EVENT_SEGMENT)
    set_state_flag (self, &self->has_ended, type == GST_EVENT_EOS);
  return PARENT_CLASS->sink_event (transform, event);
}

static GstStateChangeReturn
gst_hf_tensor_filter_change_state (GstElement *element, GstStateChange transition)
{
  GstHfTensorFilter *self = GST_HF_TENSOR_FILTER (element);
  HfExecutor *executor = hf_executor_of (self);

  if (transition == GST_STATE_CHANGE_NULL_TO_READY && executor->settings->is_hip)
    hf_selection_offer_common_context (&executor->selection, &executor->settings->request);
  set_state_flag (self, &self->is_paused, transition == GST_STATE_CHANGE_PLAYING_TO_PAUSED);
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED ||
      transition == GST_STATE_CHANGE_PAUSED_TO_READY)
    hf_member_set_flushing (self->member, transition == GST_STATE_CHANGE_PAUSED_TO_READY);
  return GST_ELEMENT_CLASS (PARENT_CLASS)->change_state (element, transition);
}

static gboolean
gst_hf_tensor_filter_start (GstBaseTransform *transform)
{
  GstHfTensorFilter *self = GST_HF_TENSOR_FILTER (transform);
  if (!PARENT_CLASS->start (transform))
    return FALSE;

  hf_file_loader_start (self->loader);
  self->batcher = hf_batcher_new (hf_executor_of (self));
  self->composite = hf_composite_new ();
  self->works = hf_slot_works_new ();
  self->pastes = hf_slot_works_new ();
  self->has_pasted = self->has_masked = false;
  set_state_flag (self, &self->has_ended, false);

  /* So that the group's first round waits for it. Its first frame reports any error. */
  GST_OBJECT_LOCK (self);
  Settings settings = self->settings;
  GST_OBJECT_UNLOCK (self);
  enter_group (self, &settings, NULL);
  return TRUE;
}

static gboolean
gst_hf_tensor_filter_stop (GstBaseTransform *transform)
{
  GstHfTensorFilter *self = GST_HF_TENSOR_FILTER (transform);

  hf_member_leave (self->member);
  hf_file_loader_stop (self->loader);
  g_clear_pointer (&self->template_points, g_array_unref);
  hf_converter_clear (&self->reader);
  g_clear_pointer (&self->batcher, hf_batcher_free);
  g_clear_pointer (&self->composite, hf_composite_free);
  g_clear_pointer (&self->works, g_array_unref);
  g_clear_pointer (&self->pastes, g_array_unref);
  return PARENT_CLASS->stop (transform);
}

/* A list's default is empty, which means the same as these. */
static void
gst_hf_tensor_filter_constructed (GObject *object)
{
  HfSlotSettings *settings = &GST_HF_TENSOR_FILTER (object)->settings.slots;

  G_OBJECT_CLASS (PARENT_CLASS)->constructed (object);
  if (settings->mean.count == 0)
    settings->mean = (HfNumbers) { 1, { 0 } };
  if (settings->std.count == 0)
    settings->std = (HfNumbers) { 1, { 1 } };
}

static void
gst_hf_tensor_filter_finalize (GObject *object)
{
  hf_member_free (GST_HF_TENSOR_FILTER (object)->member);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
install_properties (GObjectClass *klass)
{
  hf_slot_settings_install (klass, HF_FIELD (GstHfTensorFilter, settings.slots));
  hf_property_install (
      klass, HF_FIELD (GstHfTensorFilter, settings.feather),
      g_param_spec_double ("feather", "Feather",
                           "The share of a pasted picture that fades towards its edges", 0, 1, 0,
                           HF_PARAM_CONTROLLABLE));
  hf_property_install (
      klass, HF_FIELD (GstHfTensorFilter, settings.group),
      g_param_spec_string ("batch-group", "Batch group",
                           "Elements of the process with the same name here fill one tensor", NULL,
                           HF_PARAM_MUTABLE));
  hf_property_install (klass, HF_FIELD (GstHfTensorFilter, settings.batch_size),
                       g_param_spec_uint ("batch-size", "Batch size",
                                          "The most slots in a group's tensor", 1, MAX_SLOTS, 16,
                                          HF_PARAM_MUTABLE));
  hf_property_install (
      klass, HF_FIELD (GstHfTensorFilter, settings.timeout),
      g_param_spec_uint64 ("batch-timeout", "Batch timeout",
                           "How long a frame waits for the rest of its group, in nanoseconds", 0,
                           G_MAXUINT64, 40 * GST_MSECOND, HF_PARAM_MUTABLE));
}

static void
gst_hf_tensor_filter_class_init (GstHfTensorFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstHfBaseTransformClass *base_class = GST_HF_BASE_TRANSFORM_CLASS (klass);

  object_class->constructed = gst_hf_tensor_filter_constructed;
  object_class->finalize = gst_hf_tensor_filter_finalize;
  install_properties (object_class);
  process_signal = g_signal_new ("process", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, GST_TYPE_HF_BATCH);

  GST_ELEMENT_CLASS (klass)->change_state = gst_hf_tensor_filter_change_state;
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Tensor", "Filter/Analyzer/Video",
      "Hands frames or their regions to a model as tensors, and applies its answers",
      "The gst-hipfilters authors");

  transform_class->start = gst_hf_tensor_filter_start;
  transform_class->stop = gst_hf_tensor_filter_stop;
  transform_class->sink_event = gst_hf_tensor_filter_sink_event;

  base_class->settings = HF_FIELD (GstHfTensorFilter, settings);
  base_class->plan = gst_hf_tensor_filter_plan;
  base_class->run = gst_hf_tensor_filter_run;
}

static void
gst_hf_tensor_filter_init (GstHfTensorFilter *self)
{
  self->loader = hf_file_loader_new (GST_ELEMENT (self), &hf_template_points_loader);
  self->member = hf_member_new (GST_ELEMENT (self), process_signal);
}
