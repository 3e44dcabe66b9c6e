/* hipmixer and cpumixer: mix any number of streams, none of which is the master, as compositor
 * does.
 *
 * |[
 * gst-launch-1.0 hipmixer name=m sink_1::xpos=320 ! videoconvert ! autovideosink \
 *   videotestsrc ! m.  videotestsrc pattern=ball ! m.
 * ]|
 *
 * GstVideoAggregator does the timing. An HfSrcAllocation takes the place of its pools, so a frame
 * begins in create_output_buffer and is finished in aggregate_frames. */
#include "common/mix.h"
#include "gst/composite/layer-cache.h"
#include "gst/element/message.h"
#include "gst/element/metas.h"
#include "gst/element/negotiation.h"
#include "gst/element/pad-proxy.h"
#include "gst/element/refusal.h"
#include "gst/elements.h"
#include "gst/interop/memory-types.h"
#include "gst/memory/allocation.h"
#include "gst/memory/src-allocation.h"
#include "gst/mixer/mixer-caps.h"

enum {
  PROP_IGNORE_INACTIVE_PADS = 1
};

typedef struct {
  HfBackground background;
  bool zero_size_is_unscaled;
} Settings;

/* A pad that has a picture for this frame. */
typedef struct {
  GstHfMixerPad *pad;
  GstHfLayer given; /* owns its picture's caps, and borrows the buffer */
} Input;

struct _GstHfMixer {
  GstVideoAggregator parent;
  Settings settings; /* under the object's lock */
  HfExecutor *executor;

  /* From READY to PAUSED and back, for the streaming thread. */
  HfSrcAllocation *allocation;
  HfVideo video;
  HfMix *plan;
  HfLayerCache *cache;
  GArray *inputs, *layers; /* this frame's, bottom first: each Input has an HfLayer */
};

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstHfMixer, gst_hf_mixer, GST_TYPE_VIDEO_AGGREGATOR,
                                  G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, hf_pad_proxy_init))

#define PARENT_CLASS GST_AGGREGATOR_CLASS (gst_hf_mixer_parent_class)

static Settings
get_settings (GstHfMixer *self)
{
  GST_OBJECT_LOCK (self);
  Settings settings = self->settings;
  GST_OBJECT_UNLOCK (self);
  return settings;
}

/* Bottom first. */
static GPtrArray *
list_pads (GstHfMixer *self)
{
  GPtrArray *pads = g_ptr_array_new_with_free_func (gst_object_unref);

  GST_OBJECT_LOCK (self);
  for (const GList *link = GST_ELEMENT (self)->sinkpads; link; link = link->next)
    g_ptr_array_add (pads, gst_object_ref (link->data));
  GST_OBJECT_UNLOCK (self);
  return pads;
}

/* Borrowed; NULL for none, and for a gap. */
static GstBuffer *
get_picture (gpointer pad)
{
  GstBuffer *buffer = gst_video_aggregator_pad_get_current_buffer (pad);
  return buffer && gst_buffer_n_memory (buffer) > 0 && !gst_aggregator_pad_is_inactive (pad)
             ? buffer
             : NULL;
}

/* The pad's own caps may be those of a later buffer. But the base class forgets the buffer's once
 * max-last-buffer-repeat has run out. */
static GstCaps *
get_picture_caps (GstHfMixer *self, gpointer pad)
{
  g_autoptr (GstSample) sample = gst_aggregator_peek_next_sample (GST_AGGREGATOR (self), pad);
  GstCaps *caps = sample ? gst_sample_get_caps (sample) : NULL;
  return caps ? gst_caps_ref (caps) : gst_pad_get_current_caps (pad);
}

static void
input_clear (gpointer input)
{
  gst_clear_caps (&((Input *) input)->given.picture.caps);
}

static void
warn_of_pad (GstHfMixer *self, GstHfMixerPad *pad, const GError *fault)
{
  hf_warn_once (&self->executor->warnings, GST_ELEMENT (self), "Skipped the pad %s: %s",
                GST_PAD_NAME (pad), fault->message);
}

static void
add_input (GstHfMixer *self, GstHfMixerPad *pad, const Settings *settings)
{
  Input input = { pad, { .picture = { get_picture (pad), .may_repeat = TRUE } } };
  g_autoptr (GError) fault = NULL;
  HfLayer layer;

  if (!input.given.picture.buffer || !(input.given.picture.caps = get_picture_caps (self, pad)))
    return;
  if (!hf_mixer_pad_get_layer (pad, settings->zero_size_is_unscaled, &input.given, &fault) ||
      !hf_layer_cache_resolve (self->cache, &input.given, &self->video, &layer, &fault)) {
    warn_of_pad (self, pad, fault);
    input_clear (&input);
    return;
  }
  layer.operation = hf_mixer_pad_get_operator (pad);
  g_array_append_val (self->inputs, input);
  g_array_append_val (self->layers, layer);
}

static void
set_geometry (GstHfMixerPad *pad, HfGeometry geometry)
{
  GST_OBJECT_LOCK (pad);
  pad->geometry = geometry;
  GST_OBJECT_UNLOCK (pad);
}

/* From the top down, so that an input which cannot be read hides nothing. One that is hidden is not
 * read. */
static gboolean
read_inputs (GstHfMixer *self, GstBuffer *output, GError **error)
{
  HfLayer *layers = (HfLayer *) self->layers->data;
  int n_layers = (int) self->layers->len;

  for (int i = n_layers - 1; i >= 0; i--) {
    const Input *input = &g_array_index (self->inputs, Input, i);
    g_autoptr (GError) fault = NULL;

    if (hf_mix_shows_layer (&self->video.format, layers, n_layers, i) &&
        hf_layer_cache_read (self->cache, self->executor, &input->given, &layers[i], &fault)) {
      HfGeometry geometry = hf_layer_get_geometry (&layers[i], &self->video.format);
      hf_metas_add_regions (output, input->given.picture.buffer, &geometry, self->executor);
      set_geometry (input->pad, geometry);
      continue;
    }
    if (fault && !hf_layer_cache_blames_picture (fault)) {
      g_propagate_error (error, g_steal_pointer (&fault));
      return FALSE;
    }
    if (fault)
      warn_of_pad (self, input->pad, fault);
    layers[i].alpha = 0;
    set_geometry (input->pad, (HfGeometry) { 0 });
  }
  return TRUE;
}

static gboolean
mix (GstHfMixer *self, GstBuffer *output, HfBackground background, GError **error)
{
  HfImage frame;

  if (!read_inputs (self, output, error) ||
      !hf_executor_write (self->executor, output, &self->video, GST_MAP_WRITE, &frame, error))
    return FALSE;
  hf_mix_add_passes (self->plan, self->executor->passes, &frame, background,
                     (const HfLayer *) self->layers->data, (int) self->layers->len);
  return hf_passes_run (self->executor->passes, error);
}

static GstFlowReturn
gst_hf_mixer_aggregate_frames (GstVideoAggregator *aggregator, GstBuffer *output)
{
  GstHfMixer *self = GST_HF_MIXER (aggregator);
  g_autoptr (GPtrArray) pads = list_pads (self);
  g_autoptr (GError) error = NULL;

  hf_run_controllers (GST_OBJECT (self),
                      &GST_AGGREGATOR_PAD (GST_AGGREGATOR_SRC_PAD (self))->segment, output);
  Settings settings = get_settings (self);
  hf_layer_cache_sweep (self->cache);
  for (guint i = 0; i < pads->len; i++)
    add_input (self, pads->pdata[i], &settings);

  mix (self, output, settings.background, &error);
  hf_executor_finish (self->executor, &error);
  g_array_set_size (self->inputs, 0);
  g_array_set_size (self->layers, 0);
  if (error)
    hf_post_error (GST_ELEMENT (self), error);
  return error ? GST_FLOW_ERROR : GST_FLOW_OK;
}

/* The lowest picture in a type of memory that names its device decides where the work is done. */
static GstBuffer *
find_leading_picture (GstHfMixer *self)
{
  g_autoptr (GPtrArray) pads = list_pads (self);

  for (guint i = 0; i < pads->len; i++) {
    GstBuffer *picture = get_picture (pads->pdata[i]);
    if (picture && hf_memory_type_of_buffer (picture)->locate)
      return picture;
  }
  return NULL;
}

static GstFlowReturn
gst_hf_mixer_create_output_buffer (GstVideoAggregator *aggregator, GstBuffer **output)
{
  GstHfMixer *self = GST_HF_MIXER (aggregator);
  g_autoptr (GError) error = NULL;

  hf_executor_begin (self->executor, find_leading_picture (self));
  GstFlowReturn flow = hf_src_allocation_acquire (self->allocation, output, &error);
  if (error)
    hf_post_error (GST_ELEMENT (self), error);
  return flow;
}

static GstCaps *
gst_hf_mixer_update_caps (GstVideoAggregator *aggregator, GstCaps *allowed)
{
  return gst_caps_ref (allowed);
}

static GstCaps *
gst_hf_mixer_fixate_src_caps (GstAggregator *aggregator, GstCaps *allowed)
{
  GstHfMixer *self = GST_HF_MIXER (aggregator);
  g_autoptr (GPtrArray) pads = list_pads (self);
  return hf_mixer_fixate_caps (allowed, pads, aggregator->srcpad,
                               get_settings (self).zero_size_is_unscaled);
}

static gboolean
gst_hf_mixer_negotiated_src_caps (GstAggregator *aggregator, GstCaps *caps)
{
  GstHfMixer *self = GST_HF_MIXER (aggregator);
  g_autoptr (GError) error = NULL;

  hf_src_allocation_reset (self->allocation);
  if (hf_video_from_caps (&self->video, caps, &error))
    return PARENT_CLASS->negotiated_src_caps (aggregator, caps);
  hf_post_error (GST_ELEMENT (self), error);
  return FALSE;
}

/* The base class would keep a pool of downstream's, and stop it while we use it. */
static gboolean
gst_hf_mixer_decide_allocation (GstAggregator *aggregator, GstQuery *query)
{
  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  return TRUE;
}

static gboolean
gst_hf_mixer_propose_allocation (GstAggregator *aggregator, GstAggregatorPad *pad,
                                 GstQuery *decided, GstQuery *query)
{
  return hf_propose_allocation (GST_HF_MIXER (aggregator)->executor, GST_PAD (pad), query);
}

/* An input's caps owe nothing to the output's, so the pad's template answers for them. */
static gboolean
gst_hf_mixer_sink_query (GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
  GstQueryType type = GST_QUERY_TYPE (query);

  if (type != GST_QUERY_CAPS && type != GST_QUERY_ACCEPT_CAPS)
    return hf_selection_answer_query (&GST_HF_MIXER (aggregator)->executor->selection, query) ||
           PARENT_CLASS->sink_query (aggregator, pad, query);
  if (type == GST_QUERY_ACCEPT_CAPS)
    return gst_pad_query_default (GST_PAD (pad), GST_OBJECT (aggregator), query);

  GstCaps *filter;
  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) ours = gst_pad_get_pad_template_caps (GST_PAD (pad));
  g_autoptr (GstCaps) caps =
      gst_caps_intersect_full (filter ? filter : ours, ours, GST_CAPS_INTERSECT_FIRST);
  gst_query_set_caps_result (query, caps);
  hf_sort_sink_caps (GST_ELEMENT (aggregator), query);
  return TRUE;
}

static gboolean
gst_hf_mixer_src_query (GstAggregator *aggregator, GstQuery *query)
{
  return hf_selection_answer_query (&GST_HF_MIXER (aggregator)->executor->selection, query) ||
         PARENT_CLASS->src_query (aggregator, query);
}

static gboolean
gst_hf_mixer_src_event (GstAggregator *aggregator, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) != GST_EVENT_NAVIGATION)
    return PARENT_CLASS->src_event (aggregator, event);

  g_autoptr (GPtrArray) pads = list_pads (GST_HF_MIXER (aggregator));
  gboolean handled = FALSE;
  for (guint i = 0; i < pads->len; i++)
    handled |= hf_mixer_pad_navigate (pads->pdata[i], event);
  gst_event_unref (event);
  return handled;
}

static gboolean
gst_hf_mixer_start (GstAggregator *aggregator)
{
  GstHfMixer *self = GST_HF_MIXER (aggregator);
  if (!PARENT_CLASS->start (aggregator) || !hf_executor_start (self->executor))
    return FALSE;

  self->allocation = hf_src_allocation_new (self->executor, aggregator->srcpad);
  self->plan = hf_mix_new ();
  self->cache = hf_layer_cache_new ();
  self->inputs = g_array_new (FALSE, FALSE, sizeof (Input));
  g_array_set_clear_func (self->inputs, input_clear);
  self->layers = g_array_new (FALSE, FALSE, sizeof (HfLayer));
  return TRUE;
}

static gboolean
gst_hf_mixer_stop (GstAggregator *aggregator)
{
  GstHfMixer *self = GST_HF_MIXER (aggregator);

  g_clear_pointer (&self->allocation, hf_src_allocation_free);
  g_clear_pointer (&self->plan, hf_mix_free);
  g_clear_pointer (&self->cache, hf_layer_cache_free);
  g_clear_pointer (&self->inputs, g_array_unref);
  g_clear_pointer (&self->layers, g_array_unref);
  hf_executor_stop (self->executor);
  return PARENT_CLASS->stop (aggregator);
}

static GstPad *
gst_hf_mixer_request_new_pad (GstElement *element, GstPadTemplate *template, const char *name,
                              const GstCaps *caps)
{
  GstPad *pad = GST_ELEMENT_CLASS (PARENT_CLASS)->request_new_pad (element, template, name, caps);
  if (pad) {
    hf_pad_explain_refusals (pad);
    gst_child_proxy_child_added (GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  }
  return pad;
}

static void
gst_hf_mixer_release_pad (GstElement *element, GstPad *pad)
{
  gst_child_proxy_child_removed (GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  GST_ELEMENT_CLASS (PARENT_CLASS)->release_pad (element, pad);
}

static void
gst_hf_mixer_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_IGNORE_INACTIVE_PADS)
    gst_aggregator_set_ignore_inactive_pads (GST_AGGREGATOR (object), g_value_get_boolean (value));
  else
    hf_property_set (object, id, value, pspec);
}

static void
gst_hf_mixer_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_IGNORE_INACTIVE_PADS)
    g_value_set_boolean (value, gst_aggregator_get_ignore_inactive_pads (GST_AGGREGATOR (object)));
  else
    hf_property_get (object, id, value, pspec);
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue backgrounds[] = {
    { HF_BACKGROUND_CHECKER, "Grey squares", "checker" },
    { HF_BACKGROUND_BLACK, "Black", "black" },
    { HF_BACKGROUND_WHITE, "White", "white" },
    { HF_BACKGROUND_TRANSPARENT, "Transparent, or black where there is no alpha", "transparent" },
    { 0 },
  };

  klass->set_property = gst_hf_mixer_set_property;
  klass->get_property = gst_hf_mixer_get_property;
  hf_property_install (
      klass, HF_FIELD (GstHfMixer, settings.background),
      g_param_spec_enum ("background", "Background", "What lies below the inputs",
                         g_enum_register_static ("GstHfMixerBackground", backgrounds),
                         HF_BACKGROUND_CHECKER, HF_PARAM_MUTABLE));
  hf_property_install (
      klass, HF_FIELD (GstHfMixer, settings.zero_size_is_unscaled),
      g_param_spec_boolean (
          "zero-size-is-unscaled", "Zero size is unscaled",
          "A pad's width or height of 0 is the input's own; otherwise it hides the input", TRUE,
          HF_PARAM_MUTABLE));
  g_object_class_install_property (
      klass, PROP_IGNORE_INACTIVE_PADS,
      g_param_spec_boolean ("ignore-inactive-pads", "Ignore inactive pads",
                            "When live, do not wait for pads that have never had a buffer", FALSE,
                            HF_PARAM_MUTABLE));
}

static void
gst_hf_mixer_class_init (GstHfMixerClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);
  GstVideoAggregatorClass *video_class = GST_VIDEO_AGGREGATOR_CLASS (klass);
  g_autoptr (GstCaps) caps = hf_video_caps_new (HF_VIDEO_FORMATS, HF_PROGRESSIVE);

  install_properties (G_OBJECT_CLASS (klass));
  element_class->request_new_pad = gst_hf_mixer_request_new_pad;
  element_class->release_pad = gst_hf_mixer_release_pad;
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new_with_gtype ("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST,
                                                      caps, GST_TYPE_HF_MIXER_PAD));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new_with_gtype ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps,
                                                      GST_TYPE_AGGREGATOR_PAD));
  gst_element_class_set_static_metadata (element_class, "Mixer", "Filter/Editor/Video/Compositor",
                                         "Mixes video streams into one picture",
                                         "The gst-hipfilters authors");

  aggregator_class->start = gst_hf_mixer_start;
  aggregator_class->stop = gst_hf_mixer_stop;
  aggregator_class->sink_query = gst_hf_mixer_sink_query;
  aggregator_class->src_query = gst_hf_mixer_src_query;
  aggregator_class->src_event = gst_hf_mixer_src_event;
  aggregator_class->fixate_src_caps = gst_hf_mixer_fixate_src_caps;
  aggregator_class->negotiated_src_caps = gst_hf_mixer_negotiated_src_caps;
  aggregator_class->decide_allocation = gst_hf_mixer_decide_allocation;
  aggregator_class->propose_allocation = gst_hf_mixer_propose_allocation;

  video_class->update_caps = gst_hf_mixer_update_caps;
  video_class->create_output_buffer = gst_hf_mixer_create_output_buffer;
  video_class->aggregate_frames = gst_hf_mixer_aggregate_frames;
}

static void
gst_hf_mixer_init (GstHfMixer *self)
{
  self->executor = hf_executor_new (GST_ELEMENT (self));
}
