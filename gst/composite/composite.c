/* hipcomposite and cpucomposite: paste each frame's overlays, a still picture, and then its layers.
 *
 * |[
 * gst-launch-1.0 filesrc location=in.mkv ! decodebin ! \
 *   hipcomposite location=logo.png xpos=16 ypos=16 alpha=0.8 ! videoconvert ! autovideosink
 * ]| */
#include "common/composite.h"
#include "gst/composite/layer-cache.h"
#include "gst/composite/layer-properties.h"
#include "gst/composite/still.h"
#include "gst/element/file-loader.h"
#include "gst/element/frame-mask.h"
#include "gst/element/message.h"
#include "gst/elements.h"

enum {
  PROP_LOCATION = 1,
  PROP_MASK_LOCATION,
};

typedef struct {
  HfPlacement placement;
  HfBlending blending;
  guint n_stills_adopted;
} Settings;

struct _GstHfComposite {
  GstHfBaseTransform parent;
  Settings settings;
  HfFileLoader *loader;

  /* From READY to PAUSED and back, for the streaming thread. */
  GstHfLayer *still;
  HfComposite *plan;
  HfLayerCache *cache;
  HfVideo video;
  HfMaskState mask;
  HfShape subject; /* the frame's mask, once a background has asked for it; else with no data */
  GArray *layers;  /* this frame's HfLayer */
};

G_DEFINE_ABSTRACT_TYPE (GstHfComposite, gst_hf_composite, GST_TYPE_HF_BASE_TRANSFORM)

static const char *
get_path (const GValue *value)
{
  const char *path = g_value_get_string (value);
  return path && *path ? path : NULL;
}

static gpointer
load_still (const GValue *values, GError **error)
{
  const char *location = get_path (&values[PROP_LOCATION]);
  return location ? hf_still_load (location, get_path (&values[PROP_MASK_LOCATION]), error) : NULL;
}

static GstFlowReturn
gst_hf_composite_submit_input_buffer (GstBaseTransform *transform, gboolean is_discont,
                                      GstBuffer *input)
{
  GstHfComposite *self = GST_HF_COMPOSITE (transform);
  g_autoptr (GError) error = NULL;
  gpointer still;

  if (hf_file_loader_take (self->loader, &still, &error)) {
    g_clear_pointer (&self->still, gst_hf_layer_free);
    self->still = still;
    GST_OBJECT_LOCK (self);
    self->settings.n_stills_adopted++;
    GST_OBJECT_UNLOCK (self);
  }
  if (error) {
    hf_post_error (GST_ELEMENT (self), error);
    gst_buffer_unref (input);
    return GST_FLOW_ERROR;
  }
  return GST_BASE_TRANSFORM_CLASS (gst_hf_composite_parent_class)
      ->submit_input_buffer (transform, is_discont, input);
}

static gboolean
gst_hf_composite_plan (GstHfBaseTransform *base, gconstpointer snapshot, const HfVideo *in,
                       const HfVideo *out, GError **error)
{
  GstHfComposite *self = GST_HF_COMPOSITE (base);
  const Settings *settings = snapshot;

  self->video = *out;
  return !self->still || (hf_placement_apply (&settings->placement, self->still, error) &&
                          hf_blending_apply (&settings->blending, self->still, error));
}

static HfTransformMode
gst_hf_composite_get_mode (GstHfBaseTransform *base, GstBuffer *input)
{
  GstHfComposite *self = GST_HF_COMPOSITE (base);
  hf_layer_cache_sweep (self->cache);
  return self->still || gst_buffer_get_meta (input, gst_hf_layer_meta_api_get_type ()) ||
                 gst_buffer_get_video_overlay_composition_meta (input)
             ? HF_TRANSFORM_IN_PLACE
             : HF_TRANSFORM_PASS;
}

static gboolean
find_subject (GstHfComposite *self, const HfTransformFrame *frame, HfLayer *layer, GError **error)
{
  self->mask = hf_frame_mask_follow (self->mask, frame->buffer, frame->executor,
                                     "the background covers all of the frame");
  if (self->mask != HF_MASK_PRESENT)
    return TRUE;
  layer->subject = &self->subject;
  return self->subject.mask.data || hf_frame_mask_read (frame->buffer, &frame->dst.format,
                                                        frame->executor, &self->subject, error);
}

static gboolean
add_layer (GstHfComposite *self, const HfTransformFrame *frame, const GstHfLayer *given,
           GError **error)
{
  HfLayer layer;
  if (!hf_layer_cache_resolve (self->cache, given, &self->video, &layer, error) ||
      !hf_layer_cache_read (self->cache, frame->executor, given, &layer, error))
    return FALSE;
  /* A face comes back in the light in which it was cut. */
  if (given->frame_width > 0 && !hf_caps_state_colors (given->picture.caps))
    layer.picture.format.lighting = frame->dst.format.lighting;
  if (given->is_background && !find_subject (self, frame, &layer, error))
    return FALSE;
  g_array_append_val (self->layers, layer);
  return TRUE;
}

/* A layer that is itself at fault is skipped, unless it is a background and so hides something.
 * `kind` and `index` name it. */
static gboolean
add_or_skip (GstHfComposite *self, const HfTransformFrame *frame, const GstHfLayer *given,
             const char *kind, guint index, GError **error)
{
  g_autoptr (GError) fault = NULL;

  if (add_layer (self, frame, given, &fault))
    return TRUE;
  if (given->is_background || !hf_layer_cache_blames_picture (fault)) {
    g_propagate_error (error, g_steal_pointer (&fault));
    return FALSE;
  }
  hf_warn_once (&frame->executor->warnings, GST_ELEMENT (self), "Skipped %s %u%s%s: %s", kind,
                index, given->pad ? ", from the pad " : "",
                given->pad ? g_quark_to_string (given->pad) : "", fault->message);
  return TRUE;
}

static gboolean
add_overlays (GstHfComposite *self, const HfTransformFrame *frame, GError **error)
{
  GType api = GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE;
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered (frame->buffer, &state, api));) {
    GstVideoOverlayComposition *overlays = ((GstVideoOverlayCompositionMeta *) meta)->overlay;
    for (guint i = 0; i < gst_video_overlay_composition_n_rectangles (overlays); i++) {
      GstHfLayer given =
          hf_layer_from_overlay (gst_video_overlay_composition_get_rectangle (overlays, i));
      if (!add_or_skip (self, frame, &given, "overlay", i, error))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
add_attached_layers (GstHfComposite *self, const HfTransformFrame *frame, GError **error)
{
  GType api = gst_hf_layer_meta_api_get_type ();
  gpointer state = NULL;
  GstMeta *meta;

  for (guint i = 0; (meta = gst_buffer_iterate_meta_filtered (frame->buffer, &state, api)); i++)
    if (!add_or_skip (self, frame, &((GstHfLayerMeta *) meta)->layer, "layer", i, error))
      return FALSE;
  return TRUE;
}

static gboolean
remove_layer (GstBuffer *buffer, GstMeta **meta, gpointer user_data)
{
  GType api = (*meta)->info->api;
  if (api == gst_hf_layer_meta_api_get_type () ||
      api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
    *meta = NULL;
  return TRUE;
}

static gboolean
gst_hf_composite_process (GstHfBaseTransform *base, const HfTransformFrame *frame, GError **error)
{
  GstHfComposite *self = GST_HF_COMPOSITE (base);

  g_array_set_size (self->layers, 0);
  self->subject.mask.data = NULL;
  if (!add_overlays (self, frame, error) ||
      (self->still && !add_layer (self, frame, self->still, error)) ||
      !add_attached_layers (self, frame, error))
    return FALSE;
  hf_composite_add_passes (self->plan, frame->passes, &frame->dst,
                           (const HfLayer *) self->layers->data, self->layers->len);
  if (!hf_passes_run (frame->passes, error))
    return FALSE;
  gst_buffer_foreach_meta (frame->buffer, remove_layer, NULL);
  return TRUE;
}

static gboolean
gst_hf_composite_start (GstBaseTransform *transform)
{
  GstHfComposite *self = GST_HF_COMPOSITE (transform);
  if (!GST_BASE_TRANSFORM_CLASS (gst_hf_composite_parent_class)->start (transform))
    return FALSE;

  hf_file_loader_start (self->loader);
  self->mask = HF_MASK_NONE;
  self->plan = hf_composite_new ();
  self->cache = hf_layer_cache_new ();
  self->layers = g_array_new (FALSE, FALSE, sizeof (HfLayer));
  return TRUE;
}

static gboolean
gst_hf_composite_stop (GstBaseTransform *transform)
{
  GstHfComposite *self = GST_HF_COMPOSITE (transform);
  hf_file_loader_stop (self->loader);
  g_clear_pointer (&self->still, gst_hf_layer_free);
  g_clear_pointer (&self->plan, hf_composite_free);
  g_clear_pointer (&self->cache, hf_layer_cache_free);
  g_clear_pointer (&self->layers, g_array_unref);
  return GST_BASE_TRANSFORM_CLASS (gst_hf_composite_parent_class)->stop (transform);
}

static void
gst_hf_composite_class_init (GstHfCompositeClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstHfBaseTransformClass *base_class = GST_HF_BASE_TRANSFORM_CLASS (klass);

  hf_file_loader_install (object_class, PROP_LOCATION,
                          g_param_spec_string ("location", "Location",
                                               "A picture file to paste on every frame", NULL,
                                               HF_PARAM_MUTABLE));
  hf_file_loader_install (
      object_class, PROP_MASK_LOCATION,
      g_param_spec_string ("mask-location", "Mask location",
                           "A picture file that is white where that picture shows", NULL,
                           HF_PARAM_MUTABLE));
  hf_placement_install (object_class, HF_FIELD (GstHfComposite, settings.placement), 0);
  hf_placement_install_background (object_class, HF_FIELD (GstHfComposite, settings.placement));
  hf_blending_install (object_class, HF_FIELD (GstHfComposite, settings.blending));
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Composite", "Filter/Editor/Video/Compositor",
      "Pastes pictures onto video through soft masks", "The gst-hipfilters authors");

  transform_class->start = gst_hf_composite_start;
  transform_class->stop = gst_hf_composite_stop;
  transform_class->submit_input_buffer = gst_hf_composite_submit_input_buffer;

  gst_hf_base_transform_class_set_video (base_class, HF_VIDEO_FORMATS, HF_ANY_SCAN);
  base_class->settings = HF_FIELD (GstHfComposite, settings);
  base_class->overlays = HF_OVERLAYS_DRAW;
  base_class->plan = gst_hf_composite_plan;
  base_class->get_mode = gst_hf_composite_get_mode;
  base_class->process = gst_hf_composite_process;
}

static void
gst_hf_composite_init (GstHfComposite *self)
{
  static const HfFileLoaderFuncs funcs = { "picture", load_still,
                                           (GDestroyNotify) gst_hf_layer_free, NULL };
  self->loader = hf_file_loader_new (GST_ELEMENT (self), &funcs);
}
