#include "gst/element/framing.h"

#define FIELD(member) hf_field_within (field, HF_FIELD (HfFraming, member))

static GParamSpec *
crop_spec_new (const char *name, const char *nick)
{
  return g_param_spec_double (name, nick, "Input pixels to leave out at that edge; fractions count",
                              0, HF_MAX_SIZE, 0, HF_PARAM_CONTROLLABLE);
}

static GParamSpec *
align_spec_new (const char *name, const char *nick)
{
  return g_param_spec_double (
      name, nick, "Where the picture lies between the bars, or the window in the picture", 0, 1,
      0.5, HF_PARAM_CONTROLLABLE);
}

void
hf_framing_install_crop (GObjectClass *klass, HfField field)
{
  hf_property_install (klass, FIELD (crop_left), crop_spec_new ("crop-left", "Crop left"));
  hf_property_install (klass, FIELD (crop_right), crop_spec_new ("crop-right", "Crop right"));
  hf_property_install (klass, FIELD (crop_top), crop_spec_new ("crop-top", "Crop top"));
  hf_property_install (klass, FIELD (crop_bottom), crop_spec_new ("crop-bottom", "Crop bottom"));
}

void
hf_framing_install_sizing (GObjectClass *klass, HfField field, HfSizingPolicy default_value)
{
  static const GEnumValue policies[] = {
    { HF_SIZING_NONE, "Stretch; a scaler follows pixel-aspect-ratio and add-borders", "none" },
    { HF_SIZING_KEEP_ASPECT_RATIO, "Keep the shape, and show all of the picture",
      "keep-aspect-ratio" },
    { HF_SIZING_KEEP_ASPECT_RATIO_WITH_CROP, "Keep the shape, and crop to fill",
      "keep-aspect-ratio-with-crop" },
    { 0 },
  };

  hf_property_install (klass, FIELD (sizing_policy),
                       g_param_spec_enum ("sizing-policy", "Sizing policy",
                                          "How the picture fits a place of another shape",
                                          hf_enum_type ("GstHfSizingPolicy", policies),
                                          default_value, HF_PARAM_MUTABLE));
}

void
hf_framing_install_alignment (GObjectClass *klass, HfField field)
{
  hf_property_install (klass, FIELD (halign), align_spec_new ("halign", "Horizontal alignment"));
  hf_property_install (klass, FIELD (valign), align_spec_new ("valign", "Vertical alignment"));
}

void
hf_framing_install (GObjectClass *klass, HfField field)
{
  g_object_class_override_property (klass, hf_property_id (FIELD (direction)), "video-direction");
  hf_framing_install_crop (klass, field);
  hf_framing_install_sizing (klass, field, HF_SIZING_NONE);
  hf_framing_install_alignment (klass, field);
  hf_property_install (klass, FIELD (add_borders),
                       g_param_spec_boolean ("add-borders", "Add borders",
                                             "Letterbox where the display aspect would change",
                                             TRUE, HF_PARAM_MUTABLE));
}

HfTurn
hf_framing_get_turn (const HfFraming *self)
{
  static const HfTurn turns[GST_VIDEO_ORIENTATION_CUSTOM + 1] = {
    [GST_VIDEO_ORIENTATION_90R] = { .mirrors_y = true, .transposes = true },
    [GST_VIDEO_ORIENTATION_180] = { .mirrors_x = true, .mirrors_y = true },
    [GST_VIDEO_ORIENTATION_90L] = { .mirrors_x = true, .transposes = true },
    [GST_VIDEO_ORIENTATION_HORIZ] = { .mirrors_x = true },
    [GST_VIDEO_ORIENTATION_VERT] = { .mirrors_y = true },
    [GST_VIDEO_ORIENTATION_UL_LR] = { .transposes = true },
    [GST_VIDEO_ORIENTATION_UR_LL] = { .transposes = true, .mirrors_x = true, .mirrors_y = true },
  };
  return turns[self->direction == GST_VIDEO_ORIENTATION_AUTO ? self->tagged_direction
                                                             : self->direction];
}

static HfWindow
crop (const HfFraming *self, int width, int height)
{
  return (HfWindow) { self->crop_left, self->crop_top, width - self->crop_left - self->crop_right,
                      height - self->crop_top - self->crop_bottom };
}

HfPoint
hf_framing_get_size (const HfFraming *self, int width, int height)
{
  HfWindow window = crop (self, width, height);
  HfPoint size = { MAX (window.width, 1), MAX (window.height, 1) };
  return hf_framing_get_turn (self).transposes ? (HfPoint) { size.y, size.x } : size;
}

/* Keeps a share of the window along one axis of the output, `align` of the way along it. */
static void
narrow (HfWindow *window, HfTurn turn, bool across, double share, double align)
{
  double *start = across != turn.transposes ? &window->x : &window->y;
  double *length = across != turn.transposes ? &window->width : &window->height;
  bool is_mirrored = across != turn.transposes ? turn.mirrors_x : turn.mirrors_y;

  *start += *length * (1 - share) * (is_mirrored ? 1 - align : align);
  *length *= share;
}

gboolean
hf_framing_apply (const HfFraming *self, const HfVideo *in, const HfVideo *out,
                  HfScaleParams *params, GError **error)
{
  if (self->direction == GST_VIDEO_ORIENTATION_CUSTOM) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS,
                         "video-direction is custom. Use hipwarp for other transforms.");
    return FALSE;
  }
  params->turn = hf_framing_get_turn (self);
  params->window = crop (self, in->format.width, in->format.height);
  if (params->window.width < 1 || params->window.height < 1) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "crop-left %g, crop-right %g, crop-top %g and crop-bottom %g must leave a pixel "
                 "of the %dx%d frame.",
                 self->crop_left, self->crop_right, self->crop_top, self->crop_bottom,
                 in->format.width, in->format.height);
    return FALSE;
  }

  /* The window's width over its height, in the output's pixels. */
  double aspect = params->window.width * in->info.par_n / (params->window.height * in->info.par_d);
  aspect = (params->turn.transposes ? 1 / aspect : aspect) * out->info.par_d / out->info.par_n;
  double excess = aspect * out->format.height / out->format.width;
  params->picture = (HfRect) { 0, 0, out->format.width, out->format.height };
  if (self->sizing_policy == HF_SIZING_KEEP_ASPECT_RATIO_WITH_CROP && excess > 1)
    narrow (&params->window, params->turn, true, 1 / excess, self->halign);
  else if (self->sizing_policy == HF_SIZING_KEEP_ASPECT_RATIO_WITH_CROP)
    narrow (&params->window, params->turn, false, excess, self->valign);
  else if (self->sizing_policy == HF_SIZING_KEEP_ASPECT_RATIO || self->add_borders)
    params->picture =
        hf_scale_letterbox (&out->format, params->scan, aspect, self->halign, self->valign);
  return TRUE;
}
