#include "gst/tensor/slots.h"

#include "gst/filters/properties.h"

#include <math.h>

#define FIELD(member) hf_field_within (field, HF_FIELD (HfSlotSettings, member))

static void
work_clear (gpointer data)
{
  HfSlotWork *work = data;

  gst_clear_buffer (&work->picture.buffer);
  gst_clear_buffer (&work->mask.buffer);
  gst_clear_buffer (&work->frame_mask.buffer);
}

GArray *
hf_slot_works_new (void)
{
  GArray *works = g_array_new (FALSE, FALSE, sizeof (HfSlotWork));
  g_array_set_clear_func (works, work_clear);
  return works;
}

static void
install_shape (GObjectClass *klass, HfField field)
{
  static const GEnumValue layouts[] = {
    { FALSE, "Slot, channel, row, column", "nchw" },
    { TRUE, "Slot, row, column, channel", "nhwc" },
    { 0 },
  };
  static const GEnumValue types[] = {
    { HF_TENSOR_FLOAT32, "Floats of 32 bits", "float32" },
    { HF_TENSOR_FLOAT16, "Floats of 16 bits", "float16" },
    { HF_TENSOR_UINT8, "Levels from 0 to 255, without mean and std", "uint8" },
    { 0 },
  };
  static const GEnumValue channels[] = {
    { HF_CHANNELS_RGB, "Red, green, blue", "rgb" },
    { HF_CHANNELS_BGR, "Blue, green, red", "bgr" },
    { HF_CHANNELS_GRAY, "Luma alone", "gray" },
    { 0 },
  };

  hf_property_install (
      klass, FIELD (shape.width),
      g_param_spec_int ("width", "Width", "Of a slot", 1, HF_MAX_SIZE, 640, HF_PARAM_MUTABLE));
  hf_property_install (
      klass, FIELD (shape.height),
      g_param_spec_int ("height", "Height", "Of a slot", 1, HF_MAX_SIZE, 640, HF_PARAM_MUTABLE));
  hf_property_install (klass, FIELD (shape.is_interleaved),
                       g_param_spec_enum ("layout", "Layout",
                                          "The order of the tensor's dimensions",
                                          g_enum_register_static ("GstHfTensorLayout", layouts),
                                          FALSE, HF_PARAM_MUTABLE));
  hf_property_install (klass, FIELD (shape.type),
                       g_param_spec_enum ("type", "Type", "What the tensor's elements are",
                                          g_enum_register_static ("GstHfTensorType", types),
                                          HF_TENSOR_FLOAT32, HF_PARAM_MUTABLE));
  hf_property_install (klass, FIELD (shape.channels),
                       g_param_spec_enum ("channels", "Channels", "What the tensor's channels are",
                                          g_enum_register_static ("GstHfTensorChannels", channels),
                                          HF_CHANNELS_RGB, HF_PARAM_MUTABLE));
}

void
hf_slot_settings_install (GObjectClass *klass, HfField field)
{
  static const GEnumValue sources[] = {
    { FALSE, "One slot for the frame", "frame" },
    { TRUE, "One slot for each region", "regions" },
    { 0 },
  };

  hf_alignment_install (klass, FIELD (template), HF_TEMPLATE_NONE);
  install_shape (klass, field);
  hf_property_install (klass, FIELD (from_regions),
                       g_param_spec_enum ("source", "Source", "What the slots show",
                                          g_enum_register_static ("GstHfTensorSource", sources),
                                          FALSE, HF_PARAM_MUTABLE));
  hf_property_install (
      klass, FIELD (mean),
      hf_param_spec_numbers (
          "mean", "Mean",
          "One number, or one for each channel: a float is (level / 255 - mean) / std"));
  hf_property_install (
      klass, FIELD (std),
      hf_param_spec_numbers ("std", "Standard deviation", "One number, or one for each channel"));
  hf_property_install (
      klass, FIELD (margin),
      g_param_spec_double ("margin", "Margin",
                           "The share of a box's longer side that is added at each edge", 0, 10, 0,
                           HF_PARAM_CONTROLLABLE));
  hf_region_choice_install (klass, FIELD (choice), NULL);
  hf_framing_install_sizing (klass, FIELD (framing), HF_SIZING_KEEP_ASPECT_RATIO);
  hf_framing_install_alignment (klass, FIELD (framing));
  hf_scale_method_install (klass, FIELD (params.method), FIELD (params.antialias));
  hf_border_color_install (klass, FIELD (params.border_color));
}

static gboolean
read_numbers (const HfNumbers *numbers, const char *name, int channels, double unset,
              double values[HF_TENSOR_MAX_CHANNELS], GError **error)
{
  if (numbers->count > 0 && !hf_numbers_check (numbers, name, numbers->count == 1 ? 1 : channels,
                                               "one for each channel, or else one for all", error))
    return FALSE;
  for (int c = 0; c < HF_TENSOR_MAX_CHANNELS; c++)
    values[c] = numbers->count == 0 ? unset : numbers->values[c % numbers->count];
  return TRUE;
}

gboolean
hf_slot_settings_normalize (const HfSlotSettings *self, HfNormalization *normalization,
                            GError **error)
{
  int channels = hf_tensor_shape_count_channels (&self->shape);

  if (!read_numbers (&self->mean, "mean", channels, 0, normalization->mean, error) ||
      !read_numbers (&self->std, "std", channels, 1, normalization->std, error))
    return FALSE;
  for (int c = 0; c < channels; c++) {
    double mean = normalization->mean[c], std = normalization->std[c];
    if (!(fabs (std) >= 1e-6 && fabs (std) <= 1e6 && fabs (mean) <= 1e6)) {
      g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                   "mean is %g and std %g. In size, neither may be over 1e6, nor std under 1e-6.",
                   mean, std);
      return FALSE;
    }
  }
  return TRUE;
}

/* Fits a rectangle of the frame into the slot. */
static void
fit (HfSlotWork *work, const HfSlotSettings *settings, const HfVideo *video, HfRect box)
{
  HfVideo in = *video,
          slot = { .info = { .par_n = 1, .par_d = 1 },
                   .format = hf_format_grey (settings->shape.width, settings->shape.height) };
  HfScaleParams params = { 0 };

  in.format.width = box.width;
  in.format.height = box.height;
  hf_framing_apply (&settings->framing, &in, &slot, &params, NULL);
  params.window.x += box.x;
  params.window.y += box.y;
  hf_matrix_invert (hf_scale_get_matrix (&params, HF_COORDINATES_HALF_PIXEL), &work->params.matrix);
  work->params.picture = params.picture;
  work->window = hf_window_get_pixels (params.window);
}

static gboolean
place_region (HfSlotWork *work, const HfSlotSettings *settings, const GArray *template_points,
              const HfVideo *video, const HfRegion *region, GError **error)
{
  HfAlignment alignment = { settings->shape.width, settings->shape.height, settings->template,
                            template_points };
  HfRect box = region->rect;

  work->info.has_region = TRUE;
  work->info.region = hf_region_describe (region);
  if (region->has_landmarks && (template_points || settings->template != HF_TEMPLATE_NONE)) {
    work->params.picture = (HfRect) { 0, 0, alignment.width, alignment.height };
    return hf_align_landmarks (&alignment, region, &work->params.matrix, error);
  }
  if (!hf_align_check_box (box, error))
    return FALSE;
  int margin = (int) lround (settings->margin * MAX (box.width, box.height));
  fit (
      work, settings, video,
      (HfRect) { box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin });
  return TRUE;
}

static void
add_work (GArray *works, HfSlotWork *work)
{
  memcpy (work->info.matrix, work->params.matrix.m, sizeof work->info.matrix);
  g_array_append_val (works, *work);
}

void
hf_slots_find (GArray *works, const HfSlotSettings *settings, const GArray *template_points,
               GstBuffer *frame, const HfVideo *video, HfExecutor *executor)
{
  HfSlotWork work = { { executor->element, .timestamp = GST_BUFFER_PTS (frame) },
                      settings->params,
                      .is_deep = video->format.type != HF_SAMPLE_UINT8 };

  hf_slot_settings_normalize (settings, &work.params.normalization, NULL);
  if (!settings->from_regions) {
    fit (&work, settings, video, (HfRect) { 0, 0, video->format.width, video->format.height });
    add_work (works, &work);
    return;
  }

  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (HfRegion));
  hf_regions_find (regions, frame, &settings->choice, executor);
  for (guint i = 0; i < regions->len; i++) {
    const HfRegion *region = &g_array_index (regions, HfRegion, i);
    g_autoptr (GError) fault = NULL;
    if (place_region (&work, settings, template_points, video, region, &fault))
      add_work (works, &work);
    else
      hf_warn_once (&executor->warnings, executor->element, "Skipped region %d: %s", region->index,
                    fault->message);
  }
}
