/* hipblur and cpublur: blur, pixelate or fill a frame, or its regions of interest.
 *
 * |[
 * gst-launch-1.0 filesrc location=in.mkv ! decodebin ! hipblur sigma=4 ! \
 *   videoconvert ! autovideosink
 * ]| */
#include "common/blur.h"
#include "gst/element/frame-mask.h"
#include "gst/element/message.h"
#include "gst/elements.h"
#include "gst/filters/hold.h"
#include "gst/filters/properties.h"
#include "gst/filters/zones.h"

#include <math.h>

typedef enum {
  REGIONS_ALL,
  REGIONS_INSIDE,
  REGIONS_OUTSIDE,
} Regions;

typedef struct {
  HfBlurParams params;
  Regions regions;
  HfRegionChoice choice;
  double margin, feather;
  bool is_ellipse, hides_empty_frames;
  guint64 hold;
} Settings;

struct _GstHfBlur {
  GstHfBaseTransform parent;
  Settings settings;
  HfFileLoader *loader;

  /* For the streaming thread. */
  const Settings *planned;
  HfVideo video;
  HfBlur *plan;
  HfZones *zones;
  HfHold *hold;
  HfMaskState mask;
  GArray *regions; /* HfRegion: the current frame's */
  GArray *shapes;  /* HfShape: those and the zones, and once they have been read, the masks */
};

G_DEFINE_ABSTRACT_TYPE (GstHfBlur, gst_hf_blur, GST_TYPE_HF_BASE_TRANSFORM)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_hf_blur_parent_class)

static GstFlowReturn
gst_hf_blur_submit_input_buffer (GstBaseTransform *transform, gboolean is_discont, GstBuffer *input)
{
  GstHfBlur *self = GST_HF_BLUR (transform);
  g_autoptr (GError) error = NULL;

  if (hf_file_loader_update (self->loader, (gpointer *) &self->zones, &error))
    return PARENT_CLASS->submit_input_buffer (transform, is_discont, input);
  hf_post_error (GST_ELEMENT (self), error);
  gst_buffer_unref (input);
  return GST_FLOW_ERROR;
}

static gboolean
gst_hf_blur_plan (GstHfBaseTransform *base, gconstpointer snapshot, const HfVideo *in,
                  const HfVideo *out, GError **error)
{
  GstHfBlur *self = GST_HF_BLUR (base);
  self->planned = snapshot;
  self->video = *in;
  HfBlurParams params = self->planned->params;
  params.by_fields = in->first_field != HF_FIELD_BOTH;
  self->plan = hf_blur_new (&params, &in->format);
  return TRUE;
}

static void
gst_hf_blur_unplan (GstHfBaseTransform *base)
{
  g_clear_pointer (&GST_HF_BLUR (base)->plan, hf_blur_free);
}

static HfRect
whole_frame (const GstHfBlur *self)
{
  return (HfRect) { 0, 0, self->video.format.width, self->video.format.height };
}

/* A rectangle or a polygon, with the margin, shape and feather of the properties. */
static void
add_shape (GstHfBlur *self, HfShape shape)
{
  const Settings *settings = self->planned;
  HfRect box = shape.box;
  double margin = settings->margin * MAX (box.width, box.height);

  if (shape.kind == HF_SHAPE_POLYGON) {
    shape.margin = margin;
  } else {
    margin = ceil (margin - 1e-9);
    shape.kind = settings->is_ellipse ? HF_SHAPE_ELLIPSE : HF_SHAPE_RECTANGLE;
    shape.box = hf_rect_within_reach (box.x - margin, box.y - margin, box.width + 2 * margin,
                                      box.height + 2 * margin);
  }
  shape.feather = settings->feather * (MIN (box.width, box.height) + 2 * margin);
  g_array_append_val (self->shapes, shape);
}

static void
add_regions (GstHfBlur *self, GstBuffer *buffer)
{
  HfExecutor *executor = hf_executor_of (self);

  hf_regions_find (self->regions, buffer, &self->planned->choice, executor);
  for (guint i = 0; i < self->regions->len;) {
    const HfRegion *region = &g_array_index (self->regions, HfRegion, i);
    if (!hf_rect_is_empty (region->rect)) {
      i++;
      continue;
    }
    hf_warn_once (&executor->warnings, GST_ELEMENT (self),
                  "Skipping region %d at (%d, %d): its size is %dx%d, and must be positive.",
                  region->id, region->rect.x, region->rect.y, region->rect.width,
                  region->rect.height);
    g_array_remove_index (self->regions, i);
  }
  hf_hold_apply (self->hold, self->regions, buffer, &self->video,
                 self->planned->regions == REGIONS_INSIDE ? self->planned->hold : 0);
  for (guint i = 0; i < self->regions->len; i++)
    add_shape (self, (HfShape) { .box = g_array_index (self->regions, HfRegion, i).rect });
}

static void
add_zones (GstHfBlur *self)
{
  for (guint i = 0; self->zones && i < self->zones->shapes->len; i++) {
    HfShape zone = g_array_index (self->zones->shapes, HfShape, i);
    if (hf_rect_is_empty (hf_rect_intersect (zone.box, whole_frame (self))))
      hf_warn_once (&hf_executor_of (self)->warnings, GST_ELEMENT (self),
                    "Zone %u lies outside the %dx%d frame.", i + 1, self->video.format.width,
                    self->video.format.height);
    add_shape (self, zone);
  }
}

/* Where it is not known what to hide, all is. */
static bool
must_hide_all (const GstHfBlur *self)
{
  return self->planned->regions == REGIONS_INSIDE &&
         (self->mask == HF_MASK_MISSING || (self->planned->hides_empty_frames &&
                                            self->regions->len == 0 && self->mask == HF_MASK_NONE));
}

static HfTransformMode
gst_hf_blur_get_mode (GstHfBaseTransform *base, GstBuffer *input)
{
  GstHfBlur *self = GST_HF_BLUR (base);
  HfExecutor *executor = hf_executor_of (self);
  Regions regions = self->planned->regions;
  bool is_identity = hf_blur_is_identity (self->plan);

  g_array_set_size (self->shapes, 0);
  if (regions == REGIONS_ALL && self->zones)
    hf_warn_once (&executor->warnings, GST_ELEMENT (self),
                  "zones and mask-location are unused. Set regions to inside or outside.");
  if (regions != REGIONS_ALL) {
    self->mask = hf_frame_mask_follow (self->mask, input, executor,
                                       regions == REGIONS_INSIDE ? "all of the frame is hidden"
                                                                 : "its subject is hidden too");
    add_regions (self, input);
    add_zones (self);
  }
  if (regions != REGIONS_INSIDE)
    return is_identity ? HF_TRANSFORM_PASS : HF_TRANSFORM_TO_NEW;

  if (must_hide_all (self))
    g_array_append_vals (self->shapes, &(HfShape) { .box = whole_frame (self) }, 1);
  bool has_work = self->shapes->len > 0 || self->zones || self->mask == HF_MASK_PRESENT;
  return has_work && (!is_identity || self->planned->params.region_sigma > 0)
             ? HF_TRANSFORM_IN_PLACE
             : HF_TRANSFORM_PASS;
}

static gboolean
add_masks (GstHfBlur *self, const HfTransformFrame *frame, GError **error)
{
  HfShape shape;

  if (self->zones && self->zones->mask.data) {
    shape = hf_zones_get_mask (self->zones, &self->video.format);
    shape.mask.data = (uint8_t *) hf_passes_share (frame->passes, shape.mask.data,
                                                   (gsize) shape.mask.stride * shape.mask.height,
                                                   &self->zones->shared_mask);
    g_array_append_val (self->shapes, shape);
  }
  if (self->mask != HF_MASK_PRESENT)
    return TRUE;
  if (!hf_frame_mask_read (frame->buffer, &self->video.format, frame->executor, &shape, error))
    return FALSE;
  shape.covers_unknown = self->planned->regions == REGIONS_INSIDE;
  g_array_prepend_val (self->shapes, shape);
  return TRUE;
}

static gboolean
gst_hf_blur_process (GstHfBaseTransform *base, const HfTransformFrame *frame, GError **error)
{
  GstHfBlur *self = GST_HF_BLUR (base);

  if (self->planned->regions != REGIONS_ALL && !add_masks (self, frame, error))
    return FALSE;
  const HfShape *shapes = (const HfShape *) self->shapes->data;
  if (frame->mode == HF_TRANSFORM_IN_PLACE)
    hf_blur_add_passes_inside (self->plan, frame->passes, &frame->dst, shapes, self->shapes->len);
  else
    hf_blur_add_passes (self->plan, frame->passes, &frame->src, &frame->dst, shapes,
                        self->shapes->len);
  return hf_passes_run (frame->passes, error);
}

static gboolean
gst_hf_blur_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    hf_hold_clear (GST_HF_BLUR (transform)->hold);
  return PARENT_CLASS->sink_event (transform, event);
}

static gboolean
gst_hf_blur_start (GstBaseTransform *transform)
{
  if (!PARENT_CLASS->start (transform))
    return FALSE;
  hf_file_loader_start (GST_HF_BLUR (transform)->loader);
  return TRUE;
}

static gboolean
gst_hf_blur_stop (GstBaseTransform *transform)
{
  GstHfBlur *self = GST_HF_BLUR (transform);

  hf_file_loader_stop (self->loader);
  g_clear_pointer (&self->zones, hf_zones_loader.free);
  hf_hold_clear (self->hold);
  self->mask = HF_MASK_NONE;
  return PARENT_CLASS->stop (transform);
}

static void
gst_hf_blur_finalize (GObject *object)
{
  GstHfBlur *self = GST_HF_BLUR (object);

  hf_hold_free (self->hold);
  g_array_unref (self->regions);
  g_array_unref (self->shapes);
  G_OBJECT_CLASS (gst_hf_blur_parent_class)->finalize (object);
}

static void
install_region_properties (GObjectClass *klass)
{
  static const GEnumValue shapes[] = {
    { FALSE, "The box", "rectangle" },
    { TRUE, "The ellipse inside the box", "ellipse" },
    { 0 },
  };
  static const GEnumValue empties[] = {
    { FALSE, "Leave it as it is", "pass" },
    { TRUE, "Hide all of it", "whole-frame" },
    { 0 },
  };

  hf_property_install (
      klass, HF_FIELD (GstHfBlur, settings.margin),
      g_param_spec_double ("margin", "Margin",
                           "The share of a region's longer side by which each edge moves out", 0,
                           10, 0, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, HF_FIELD (GstHfBlur, settings.is_ellipse),
                       g_param_spec_enum ("shape", "Shape", "What of a region's grown box counts",
                                          g_enum_register_static ("GstHfBlurShape", shapes), FALSE,
                                          HF_PARAM_MUTABLE));
  hf_property_install (
      klass, HF_FIELD (GstHfBlur, settings.feather),
      g_param_spec_double ("feather", "Feather",
                           "The soft edge outside a shape, as a share of its shorter side", 0, 1, 0,
                           HF_PARAM_CONTROLLABLE));
  hf_property_install (
      klass, HF_FIELD (GstHfBlur, settings.hold),
      g_param_spec_uint64 ("hold", "Hold",
                           "Nanoseconds for which a region that has vanished stays hidden", 0,
                           G_MAXUINT64, 0, HF_PARAM_CONTROLLABLE));
  hf_property_install (
      klass, HF_FIELD (GstHfBlur, settings.hides_empty_frames),
      g_param_spec_enum (
          "when-empty", "When empty", "What regions=inside does with a frame that has no region",
          g_enum_register_static ("GstHfBlurWhenEmpty", empties), FALSE, HF_PARAM_MUTABLE));
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue regions[] = {
    { REGIONS_ALL, "The whole frame", "all" },
    { REGIONS_INSIDE, "Only the regions of interest", "inside" },
    { REGIONS_OUTSIDE, "All but the regions of interest", "outside" },
    { 0 },
  };
  static const GEnumValue styles[] = {
    { HF_BLUR_GAUSSIAN, "Gaussian blur", "gaussian" },
    { HF_BLUR_PIXELATE, "Means of blocks of twice sigma", "pixelate" },
    { HF_BLUR_FILL, "Fill with border-color", "fill" },
    { 0 },
  };

  hf_property_install (klass, HF_FIELD (GstHfBlur, settings.params.sigma),
                       g_param_spec_double ("sigma", "Sigma",
                                            "Standard deviation in pixels; 0 passes through", 0,
                                            HF_BLUR_MAX_SIGMA, 1.2, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, HF_FIELD (GstHfBlur, settings.params.radius),
                       g_param_spec_int ("radius", "Radius",
                                         "Where the Gaussian is cut, in pixels; 0 keeps all of it",
                                         0, HF_BLUR_MAX_RADIUS, 0, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, HF_FIELD (GstHfBlur, settings.regions),
                       g_param_spec_enum ("regions", "Regions", "Which part of the frame to blur",
                                          g_enum_register_static ("GstHfBlurRegions", regions),
                                          REGIONS_ALL, HF_PARAM_MUTABLE));
  hf_region_choice_install (klass, HF_FIELD (GstHfBlur, settings.choice), NULL);
  hf_property_install (
      klass, HF_FIELD (GstHfBlur, settings.params.region_sigma),
      g_param_spec_double ("region-sigma", "Region sigma",
                           "Sigma inside a region, as a share of its shorter side; 0 uses sigma", 0,
                           1, 0.1, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, HF_FIELD (GstHfBlur, settings.params.style),
                       g_param_spec_enum ("style", "Style", "How detail is removed",
                                          g_enum_register_static ("GstHfBlurStyle", styles),
                                          HF_BLUR_GAUSSIAN, HF_PARAM_MUTABLE));
  hf_border_install (klass, HF_FIELD (GstHfBlur, settings.params.border), HF_BORDER_REPLICATE,
                     FALSE);
  hf_border_color_install (klass, HF_FIELD (GstHfBlur, settings.params.border_color));
  hf_alpha_mode_install (klass, HF_FIELD (GstHfBlur, settings.params.weight_by_alpha));
}

static void
gst_hf_blur_class_init (GstHfBlurClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstHfBaseTransformClass *base_class = GST_HF_BASE_TRANSFORM_CLASS (klass);

  object_class->finalize = gst_hf_blur_finalize;
  hf_zones_install (object_class);
  install_properties (object_class);
  install_region_properties (object_class);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Blur", "Filter/Effect/Video",
      "Blurs, pixelates or fills video, or its regions of interest", "The gst-hipfilters authors");

  transform_class->start = gst_hf_blur_start;
  transform_class->stop = gst_hf_blur_stop;
  transform_class->sink_event = gst_hf_blur_sink_event;
  transform_class->submit_input_buffer = gst_hf_blur_submit_input_buffer;

  gst_hf_base_transform_class_set_video (base_class, HF_VIDEO_FORMATS, HF_ANY_SCAN);
  base_class->settings = HF_FIELD (GstHfBlur, settings);
  base_class->overlays = HF_OVERLAYS_PASS_ON;
  base_class->plan = gst_hf_blur_plan;
  base_class->unplan = gst_hf_blur_unplan;
  base_class->get_mode = gst_hf_blur_get_mode;
  base_class->process = gst_hf_blur_process;
}

static void
gst_hf_blur_init (GstHfBlur *self)
{
  self->regions = g_array_new (FALSE, FALSE, sizeof (HfRegion));
  self->shapes = g_array_new (FALSE, FALSE, sizeof (HfShape));
  self->hold = hf_hold_new ();
  self->loader = hf_file_loader_new (GST_ELEMENT (self), &hf_zones_loader);
}
