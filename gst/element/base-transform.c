/* GstBaseTransform negotiates caps and does QoS. It can only pass through, work in place or make
 * new buffers for as long as the caps last, while our filters decide that for each frame, so
 * generate_output and an HfSrcAllocation take the place of its allocation and its transform
 * functions. */
#include "gst/element/base-transform.h"

#include "gst/element/fixate.h"
#include "gst/element/message.h"
#include "gst/element/metas.h"
#include "gst/element/refusal.h"
#include "gst/memory/allocation.h"
#include "gst/memory/layout.h"
#include "gst/memory/src-allocation.h"

#include <string.h>

typedef struct {
  HfExecutor *executor;
  HfSrcAllocation *allocation;
  int is_reconfigured; /* atomic */

  HfVideo in, out;
  bool has_caps, has_new_caps;

  /* What the plan was made from. The streaming thread changes it under this lock. */
  GMutex plan_lock;
  bool has_plan, has_had_plan;
  guint8 *settings;
  guint8 *seen_settings,
      *next_settings; /* the last snapshot, right or wrong, and room for another */
  HfVideo planned_in;
  HfGeometry geometry;
} GstHfBaseTransformPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GstHfBaseTransform, gst_hf_base_transform,
                                     GST_TYPE_BASE_TRANSFORM)

#define FIELD_FLAGS                                                                           \
  (GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_RFF | \
   GST_VIDEO_BUFFER_FLAG_ONEFIELD)
#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_hf_base_transform_parent_class)

static GstHfBaseTransformPrivate *
private_of (gpointer self)
{
  return gst_hf_base_transform_get_instance_private (self);
}

/* Needs the plan's lock. */
static void
drop_plan (GstHfBaseTransform *self)
{
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (self);

  if (private_of (self)->has_plan && klass->unplan)
    klass->unplan (self);
  private_of (self)->has_plan = false;
}

static gboolean
gst_hf_base_transform_start (GstBaseTransform *transform)
{
  return hf_executor_start (private_of (transform)->executor);
}

static gboolean
gst_hf_base_transform_stop (GstBaseTransform *transform)
{
  GstHfBaseTransformPrivate *priv = private_of (transform);

  g_mutex_lock (&priv->plan_lock);
  drop_plan (GST_HF_BASE_TRANSFORM (transform));
  g_mutex_unlock (&priv->plan_lock);
  priv->has_caps = priv->has_had_plan = false;
  hf_src_allocation_reset (priv->allocation);
  hf_executor_stop (priv->executor);
  return TRUE;
}

static GstCaps *
gst_hf_base_transform_fixate_caps (GstBaseTransform *transform, GstPadDirection direction,
                                   GstCaps *caps, GstCaps *allowed)
{
  return hf_fixate_same_size (caps, allowed);
}

static gboolean
gst_hf_base_transform_set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GstHfBaseTransformPrivate *priv = private_of (transform);
  g_autoptr (GError) error = NULL;

  hf_src_allocation_reset (priv->allocation);
  priv->has_new_caps = true;
  priv->has_caps =
      hf_video_from_caps (&priv->in, in, &error) && hf_video_from_caps (&priv->out, out, &error);
  if (error)
    hf_post_error (GST_ELEMENT (transform), error);
  else if (hf_video_has_light_of (&priv->out, &priv->in))
    priv->out.format.lighting = priv->in.format.lighting;
  return priv->has_caps;
}

static gboolean
gst_hf_base_transform_query (GstBaseTransform *transform, GstPadDirection direction,
                             GstQuery *query)
{
  return hf_selection_answer_query (&private_of (transform)->executor->selection, query) ||
         PARENT_CLASS->query (transform, direction, query);
}

static gboolean
gst_hf_base_transform_propose_allocation (GstBaseTransform *transform, GstQuery *decided,
                                          GstQuery *query)
{
  if (!hf_propose_allocation (private_of (transform)->executor, transform->sinkpad, query))
    return FALSE;
  hf_overlays_propose (GST_HF_BASE_TRANSFORM_GET_CLASS (transform)->overlays, transform->srcpad,
                       query);
  return TRUE;
}

/* Takes the event, and returns NULL if it points at nothing in the input. */
static GstEvent *
move_pointer (GstHfBaseTransform *self, GstEvent *event)
{
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (self);
  GstHfBaseTransformPrivate *priv = private_of (self);
  HfPoint point;

  if (!klass->get_geometry || !gst_navigation_event_get_coordinates (event, &point.x, &point.y))
    return event;

  /* Navigation counts from the picture's edge, and we count from its first pixel's centre. */
  point = (HfPoint) { point.x - 0.5, point.y - 0.5 };
  g_mutex_lock (&priv->plan_lock);
  gboolean found = !priv->has_plan || hf_geometry_to_input (&priv->geometry, &point);
  g_mutex_unlock (&priv->plan_lock);
  if (!found) {
    gst_event_unref (event);
    return NULL;
  }
  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event, point.x + 0.5, point.y + 0.5);
  return event;
}

static gboolean
gst_hf_base_transform_src_event (GstBaseTransform *transform, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE)
    g_atomic_int_set (&private_of (transform)->is_reconfigured, TRUE);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
    event = move_pointer (GST_HF_BASE_TRANSFORM (transform), event);
  return !event || PARENT_CLASS->src_event (transform, event);
}

/* The input's format at the size that its crop meta leaves. */
static gboolean
find_visible_format (GstHfBaseTransform *self, GstBuffer *input, HfFormat *format, GError **error)
{
  const HfVideo *in = &private_of (self)->in;
  HfBufferLayout layout;

  *format = in->format;
  if (!gst_buffer_get_video_crop_meta (input))
    return TRUE;
  if (!hf_buffer_layout_read (&layout, input, in, error))
    return FALSE;
  format->width = layout.visible.width;
  format->height = layout.visible.height;
  return GST_HF_BASE_TRANSFORM_GET_CLASS (self)->get_geometry ||
         hf_buffer_layout_check_size (&layout, in, error);
}

/* From the last snapshot, or as much of it as can be used. */
static gboolean
make_plan (GstHfBaseTransform *self, GError **error)
{
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (self);
  GstHfBaseTransformPrivate *priv = private_of (self);
  guint offset = klass->fallible.offset - klass->settings.offset;
  g_autoptr (GError) fault = NULL;

  guint8 *old = memcpy (priv->next_settings, priv->settings, klass->settings.size);
  memcpy (priv->settings, priv->seen_settings, klass->settings.size);
  if (klass->plan (self, priv->settings, &priv->planned_in, &priv->out, &fault))
    return TRUE;
  if (!priv->has_had_plan || klass->fallible.size == 0 ||
      !g_error_matches (fault, HF_ERROR, HF_ERROR_SETTINGS)) {
    g_propagate_error (error, g_steal_pointer (&fault));
    return FALSE;
  }

  memcpy (priv->settings + offset, old + offset, klass->fallible.size);
  if (!klass->plan (self, priv->settings, &priv->planned_in, &priv->out, error))
    return FALSE;
  hf_warn_once (&priv->executor->warnings, GST_ELEMENT (self), "Keeping the old value: %s",
                fault->message);
  return TRUE;
}

static gboolean
update_plan (GstHfBaseTransform *self, GstBuffer *input, GError **error)
{
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (self);
  GstHfBaseTransformPrivate *priv = private_of (self);
  HfField field = klass->settings;
  HfFormat visible;

  if (!find_visible_format (self, input, &visible, error))
    return FALSE;
  HfFieldRows first_field = hf_video_first_field (&priv->in, input, visible.height);
  GST_OBJECT_LOCK (self);
  memcpy (priv->next_settings, G_STRUCT_MEMBER_P (self, field.offset), field.size);
  GST_OBJECT_UNLOCK (self);
  if (priv->has_plan && !priv->has_new_caps && first_field == priv->planned_in.first_field &&
      hf_format_equal (&visible, &priv->planned_in.format) &&
      memcmp (priv->seen_settings, priv->next_settings, field.size) == 0)
    return TRUE;

  /* A plan may post a warning, whose handler may send us an event: so it runs unlocked, and
   * meanwhile there is none. */
  g_mutex_lock (&priv->plan_lock);
  drop_plan (self);
  g_mutex_unlock (&priv->plan_lock);

  memcpy (priv->seen_settings, priv->next_settings, field.size);
  priv->has_new_caps = false;
  priv->planned_in = priv->in;
  priv->planned_in.format = visible;
  priv->planned_in.first_field = first_field;
  priv->planned_in.info.width = visible.width;
  priv->planned_in.info.height = visible.height;
  gboolean ok = make_plan (self, error);
  priv->geometry = hf_geometry_make (HF_MATRIX_IDENTITY, &visible, &priv->out.format);
  if (ok && klass->get_geometry)
    klass->get_geometry (self, priv->settings, &priv->geometry);

  g_mutex_lock (&priv->plan_lock);
  priv->has_plan = priv->has_had_plan = ok;
  g_mutex_unlock (&priv->plan_lock);
  return ok;
}

/* Sets the frame's buffer, which its caller then owns, and its images. */
static GstFlowReturn
prepare_new (GstHfBaseTransform *self, GstBuffer *input, HfTransformFrame *frame, GError **error)
{
  GstHfBaseTransformPrivate *priv = private_of (self);
  GstFlowReturn flow = hf_src_allocation_acquire (priv->allocation, &frame->buffer, error);

  if (flow != GST_FLOW_OK)
    return flow;
  hf_metas_transform (frame->buffer, input, &priv->planned_in, &priv->out,
                      GST_HF_BASE_TRANSFORM_GET_CLASS (self)->get_geometry ? &priv->geometry : NULL,
                      priv->executor);
  if (GST_VIDEO_INFO_IS_INTERLACED (&priv->in.info) &&
      !GST_VIDEO_INFO_IS_INTERLACED (&priv->out.info))
    GST_BUFFER_FLAG_UNSET (frame->buffer, FIELD_FLAGS);
  if (!hf_executor_read (priv->executor, input, &priv->in, &frame->src, error) ||
      !hf_executor_write (priv->executor, frame->buffer, &priv->out, GST_MAP_WRITE, &frame->dst,
                          error))
    return GST_FLOW_ERROR;
  return GST_FLOW_OK;
}

/* The frame's buffer is the input. */
static GstFlowReturn
prepare_in_place (GstHfBaseTransform *self, HfTransformFrame *frame, GError **error)
{
  GstHfBaseTransformPrivate *priv = private_of (self);
  GstFlowReturn flow = hf_src_allocation_adopt (priv->allocation, &frame->buffer, &priv->in,
                                                GST_MAP_READWRITE, error);

  if (flow != GST_FLOW_OK)
    return flow;
  if (!hf_executor_write (priv->executor, frame->buffer, &priv->out, GST_MAP_READWRITE, &frame->dst,
                          error))
    return GST_FLOW_ERROR;
  GST_BUFFER_FLAG_UNSET (frame->buffer, GST_BUFFER_FLAG_GAP);
  frame->src = frame->dst;
  return GST_FLOW_OK;
}

static HfTransformMode
choose_mode (GstHfBaseTransform *self, GstBuffer *input)
{
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (self);
  GstHfBaseTransformPrivate *priv = private_of (self);

  /* A crop may leave just the output's size, but in a buffer that the output's caps misdescribe. */
  if (!klass->get_mode || priv->in.info.width != priv->out.info.width ||
      priv->in.info.height != priv->out.info.height ||
      priv->in.info.interlace_mode != priv->out.info.interlace_mode)
    return HF_TRANSFORM_TO_NEW;
  return klass->get_mode (self, input);
}

/* Takes the input. */
static GstFlowReturn
run_frame (GstHfBaseTransform *self, GstBuffer *input, GstBuffer **output, GError **error)
{
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (self);
  GstHfBaseTransformPrivate *priv = private_of (self);
  HfTransformFrame frame = {
    .executor = priv->executor,
    .mode = choose_mode (self, input),
    .passes = hf_executor_begin (priv->executor, input),
  };
  GstFlowReturn flow;

  if (frame.mode == HF_TRANSFORM_TO_NEW) {
    flow = prepare_new (self, input, &frame, error);
    gst_buffer_unref (input);
  } else {
    frame.buffer = input;
    flow = frame.mode == HF_TRANSFORM_IN_PLACE
               ? prepare_in_place (self, &frame, error)
               : hf_src_allocation_adopt (priv->allocation, &frame.buffer, &priv->in, GST_MAP_READ,
                                          error);
  }
  if (flow == GST_FLOW_OK && frame.mode != HF_TRANSFORM_PASS &&
      !klass->process (self, &frame, error))
    flow = GST_FLOW_ERROR;
  if (!hf_executor_finish (priv->executor, error))
    flow = GST_FLOW_ERROR;

  if (flow == GST_FLOW_OK)
    *output = frame.buffer;
  else
    gst_clear_buffer (&frame.buffer);
  return flow;
}

/* The parent negotiates here, if it has been told to. */
static GstFlowReturn
gst_hf_base_transform_submit_input_buffer (GstBaseTransform *transform, gboolean is_discont,
                                           GstBuffer *input)
{
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (transform);

  hf_run_controllers (GST_OBJECT (transform), &transform->segment, input);
  if (klass->needs_new_caps && klass->needs_new_caps (GST_HF_BASE_TRANSFORM (transform)))
    gst_base_transform_reconfigure_src (transform);
  return PARENT_CLASS->submit_input_buffer (transform, is_discont, input);
}

static GstFlowReturn
gst_hf_base_transform_generate_output (GstBaseTransform *transform, GstBuffer **output)
{
  GstHfBaseTransform *self = GST_HF_BASE_TRANSFORM (transform);
  GstHfBaseTransformPrivate *priv = private_of (self);
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (self);
  g_autoptr (GstBuffer) input = g_steal_pointer (&transform->queued_buf);
  g_autoptr (GError) error = NULL;

  if (!input)
    return GST_FLOW_OK;
  if (!priv->has_caps)
    return GST_FLOW_NOT_NEGOTIATED;
  if (g_atomic_int_compare_and_exchange (&priv->is_reconfigured, TRUE, FALSE))
    hf_src_allocation_reset (priv->allocation);

  GstFlowReturn flow;
  if (!update_plan (self, input, &error))
    flow = GST_FLOW_ERROR;
  else if (!klass->run)
    flow = run_frame (self, g_steal_pointer (&input), output, &error);
  else if ((flow = klass->run (self, priv->allocation, &input, &error)) == GST_FLOW_OK)
    *output = g_steal_pointer (&input);
  if (error)
    hf_post_error (GST_ELEMENT (self), error);
  return flow;
}

static void
gst_hf_base_transform_constructed (GObject *object)
{
  guint size = GST_HF_BASE_TRANSFORM_GET_CLASS (object)->settings.size;

  G_OBJECT_CLASS (gst_hf_base_transform_parent_class)->constructed (object);
  private_of (object)->settings = g_malloc0 (size);
  private_of (object)->seen_settings = g_malloc0 (size);
  private_of (object)->next_settings = g_malloc0 (size);
}

static void
gst_hf_base_transform_finalize (GObject *object)
{
  GstHfBaseTransformPrivate *priv = private_of (object);

  hf_src_allocation_free (priv->allocation);
  g_free (priv->settings);
  g_free (priv->seen_settings);
  g_free (priv->next_settings);
  g_mutex_clear (&priv->plan_lock);
  G_OBJECT_CLASS (gst_hf_base_transform_parent_class)->finalize (object);
}

void
gst_hf_base_transform_class_set_video (GstHfBaseTransformClass *klass, const char *formats,
                                       const char *scans)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  g_autoptr (GstCaps) caps = hf_video_caps_new (formats, scans);

  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
}

static void
gst_hf_base_transform_class_init (GstHfBaseTransformClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->constructed = gst_hf_base_transform_constructed;
  object_class->finalize = gst_hf_base_transform_finalize;

  gst_hf_base_transform_class_set_video (klass, HF_VIDEO_FORMATS, HF_PROGRESSIVE);

  transform_class->start = gst_hf_base_transform_start;
  transform_class->stop = gst_hf_base_transform_stop;
  transform_class->fixate_caps = gst_hf_base_transform_fixate_caps;
  transform_class->set_caps = gst_hf_base_transform_set_caps;
  transform_class->query = gst_hf_base_transform_query;
  transform_class->propose_allocation = gst_hf_base_transform_propose_allocation;
  transform_class->src_event = gst_hf_base_transform_src_event;
  transform_class->submit_input_buffer = gst_hf_base_transform_submit_input_buffer;
  transform_class->generate_output = gst_hf_base_transform_generate_output;
}

static void
gst_hf_base_transform_init (GstHfBaseTransform *self)
{
  GstHfBaseTransformPrivate *priv = private_of (self);
  GstBaseTransform *transform = GST_BASE_TRANSFORM (self);

  priv->executor = hf_executor_new (GST_ELEMENT (self));
  priv->allocation = hf_src_allocation_new (priv->executor, GST_BASE_TRANSFORM_SRC_PAD (self));
  g_mutex_init (&priv->plan_lock);
  hf_pad_explain_refusals (transform->sinkpad);

  /* With no transform function the parent keeps out of allocation, but would pass through. */
  gst_base_transform_set_passthrough (transform, FALSE);
  gst_base_transform_set_qos_enabled (transform, TRUE);
}
