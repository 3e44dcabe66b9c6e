/* hipblur and cpublur: blur, pixelate or fill a frame, or its regions of interest.
 *
 * |[
 * gst-launch-1.0 filesrc location=in.mkv ! decodebin ! hipblur sigma=4 ! \
 *   videoconvert ! autovideosink
 * ]| */
#include "common/blur.h"
#include "gst/element/regions.h"
#include "gst/elements.h"
#include "gst/filters/properties.h"

typedef enum {
  REGIONS_ALL,
  REGIONS_INSIDE,
  REGIONS_OUTSIDE,
} Regions;

typedef struct {
  HfBlurParams params;
  Regions regions;
  HfRegionChoice choice;
} Settings;

struct _GstHfBlur {
  GstHfBaseTransform parent;
  Settings settings;

  const Settings *planned;
  HfBlur *plan;
  GArray *regions; /* of HfRegion: the current frame's */
  GArray *rects;   /* of HfRect: those of them that have an area */
};

G_DEFINE_ABSTRACT_TYPE (GstHfBlur, gst_hf_blur, GST_TYPE_HF_BASE_TRANSFORM)

static gboolean
gst_hf_blur_plan (GstHfBaseTransform *base, gconstpointer snapshot, const HfVideo *in,
                  const HfVideo *out, GError **error)
{
  GstHfBlur *self = GST_HF_BLUR (base);
  self->planned = snapshot;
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

static void
collect_regions (GstHfBlur *self, GstBuffer *buffer)
{
  g_array_set_size (self->rects, 0);
  if (self->planned->regions == REGIONS_ALL)
    return;

  HfExecutor *executor = hf_executor_of (self);
  hf_regions_find (self->regions, buffer, &self->planned->choice, executor);
  for (guint i = 0; i < self->regions->len; i++) {
    const HfRegion *region = &g_array_index (self->regions, HfRegion, i);
    if (hf_rect_is_empty (region->rect))
      hf_warn_once (&executor->warnings, GST_ELEMENT (self),
                    "Skipping region %d at (%d, %d): its size is %dx%d, and must be positive.",
                    region->id, region->rect.x, region->rect.y, region->rect.width,
                    region->rect.height);
    else
      g_array_append_val (self->rects, region->rect);
  }
}

static HfTransformMode
gst_hf_blur_get_mode (GstHfBaseTransform *base, GstBuffer *input)
{
  GstHfBlur *self = GST_HF_BLUR (base);
  bool is_identity = hf_blur_is_identity (self->plan);

  collect_regions (self, input);
  if (self->planned->regions != REGIONS_INSIDE)
    return is_identity ? HF_TRANSFORM_PASS : HF_TRANSFORM_TO_NEW;
  if (self->rects->len == 0 || (is_identity && self->planned->params.region_sigma == 0))
    return HF_TRANSFORM_PASS;
  return HF_TRANSFORM_IN_PLACE;
}

static gboolean
gst_hf_blur_process (GstHfBaseTransform *base, const HfTransformFrame *frame, GError **error)
{
  GstHfBlur *self = GST_HF_BLUR (base);
  const HfRect *rects = (const HfRect *) self->rects->data;

  if (frame->mode == HF_TRANSFORM_IN_PLACE)
    hf_blur_add_passes_inside (self->plan, frame->passes, &frame->dst, rects, self->rects->len);
  else
    hf_blur_add_passes (self->plan, frame->passes, &frame->src, &frame->dst, rects,
                        self->rects->len);
  return hf_passes_run (frame->passes, error);
}

static void
gst_hf_blur_finalize (GObject *object)
{
  g_array_unref (GST_HF_BLUR (object)->regions);
  g_array_unref (GST_HF_BLUR (object)->rects);
  G_OBJECT_CLASS (gst_hf_blur_parent_class)->finalize (object);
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
  GstHfBaseTransformClass *base_class = GST_HF_BASE_TRANSFORM_CLASS (klass);

  object_class->finalize = gst_hf_blur_finalize;
  install_properties (object_class);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Blur", "Filter/Effect/Video",
      "Blurs, pixelates or fills video, or its regions of interest", "The gst-hipfilters authors");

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
  self->rects = g_array_new (FALSE, FALSE, sizeof (HfRect));
}
