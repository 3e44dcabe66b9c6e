/* A scale is a chain of up to three steps, for the frame or for each field:
 *
 *   unpack -> widen -> scale -> subsample -> pack
 *
 * Widening gives a filter 16 bits where 8 would lose what the output can hold, and premultiplies
 * colours that a filter cannot weight itself. Light is converted on whole pixels, so a subsampled
 * output then gets its chroma in a step of its own. */
#include "common/scale.h"

#include "common/color.h"
#include "common/scale-step.h"

#include <math.h>

enum {
  N_BARS = 4
};

typedef struct {
  HfFieldRows in_rows, out_rows;
  HfScaleStep *widen, *scale, *subsample; /* the first and the last may be NULL */
  HfFormat widened, whole;                /* what lies before `scale` and after it */
} Chain;

struct HfScale {
  HfFormat in, out;
  HfLightPlan *light; /* NULL where the light stays */
  HfRect picture;
  HfPixel bar_colors[HF_MAX_PLANES];
  bool keeps_samples; /* the formats differ in their packing at most, and nothing moves */
  Chain chains[2];
  int n_chains;
};

static HfRect
whole_rect (const HfFormat *format)
{
  return (HfRect) { 0, 0, format->width, format->height };
}

HfRect
hf_window_get_pixels (HfWindow window)
{
  int x = (int) floor (window.x), y = (int) floor (window.y);
  return (HfRect) { x, y, MAX ((int) ceil (window.x + window.width - 1e-9) - x, 1),
                    MAX ((int) ceil (window.y + window.height - 1e-9) - y, 1) };
}

/* For formats of one size. */
static HfScaleStep *
conversion_new (const HfFormat *in, const HfFormat *out)
{
  HfScaleParams params = { .antialias = true, .window = { 0, 0, in->width, in->height } };
  return hf_scale_step_new (&params, whole_rect (in), NULL, in, out);
}

/* Kernels take words in one, two or four channels. Stretching full range would push chroma's lowest
 * level below zero. */
static HfFormat
widened_format (const HfFormat *format)
{
  HfFormat wide = *format;
  wide.is_shifted = true;
  if (format->n_planes == 1 && format->n_components > 1)
    return hf_format_interleaved (&wide, 16);
  wide.type = HF_SAMPLE_UINT16;
  for (int c = 0; c < wide.n_components; c++)
    wide.components[c].depth = 16;
  return wide;
}

static HfFormat
unsubsampled_format (const HfFormat *format)
{
  HfFormat whole = *format;
  for (int c = 0; c < whole.n_components; c++)
    whole.components[c].step_x = whole.components[c].step_y = 1;
  return whole;
}

static bool
moves_whole_pixels (const HfScaleParams *params, const HfFormat *out)
{
  HfWindow window = params->window;
  return params->method == HF_SCALE_NEAREST ||
         (window.x == floor (window.x) && window.y == floor (window.y) &&
          window.width == (params->turn.transposes ? out->height : out->width) &&
          window.height == (params->turn.transposes ? out->width : out->height));
}

/* `in` and `out` are unpacked, and those of the chain's fields. */
static void
chain_init (Chain *chain, const HfScale *self, const HfScaleParams *params, HfRect source,
            const HfFormat *in, const HfFormat *out)
{
  chain->whole = self->light ? unsubsampled_format (out) : *out;
  if (self->light && hf_format_is_subsampled (out))
    chain->subsample = conversion_new (&chain->whole, out);

  chain->widened =
      hf_format_for_filters (in, params->weight_by_alpha && !moves_whole_pixels (params, out));
  chain->scale = hf_scale_step_new (params, source, self->light, &chain->widened, &chain->whole);
  if (chain->widened.type == HF_SAMPLE_UINT8 && (out->type != HF_SAMPLE_UINT8 || self->light) &&
      hf_scale_step_mixes (chain->scale)) {
    chain->widened = widened_format (in);
    chain->widened = hf_format_for_filters (&chain->widened, params->weight_by_alpha);
    hf_scale_step_free (chain->scale);
    chain->scale = hf_scale_step_new (params, source, self->light, &chain->widened, &chain->whole);
  }
  if (!hf_format_equal (&chain->widened, in))
    chain->widen = conversion_new (in, &chain->widened);
}

/* Row r of a field is row 2r or 2r + 1 of its frame. This moves the window and the rows that may be
 * read into the input's field, so that each row of the output shows what it would in a frame. */
static void
enter_fields (const Chain *chain, int out_height, const HfFormat *in, const HfFormat *out,
              HfWindow *window, HfRect *source)
{
  int in_parity = chain->in_rows == HF_FIELD_BOTTOM, bottom = source->y + source->height;
  double ratio = window->height / out_height;

  window->y = (window->y + 0.5 - in_parity) / 2;
  window->height /= 2;
  if (chain->out_rows != HF_FIELD_BOTH) {
    window->y += ratio * (chain->out_rows == HF_FIELD_BOTTOM ? 0.25 : -0.25);
    window->height = ratio * out->height;
  }
  source->y = MIN ((source->y + 1 - in_parity) / 2, in->height - 1);
  source->height = MAX ((bottom + 1 - in_parity) / 2 - source->y, 1);
}

static void
add_chain (HfScale *self, HfScaleParams params, HfFieldRows in_rows, HfFieldRows out_rows)
{
  Chain *chain = &self->chains[self->n_chains++];
  HfFormat in = hf_format_unpacked (&self->in), out = hf_format_unpacked (&self->out);
  HfWindow *window = &params.window;
  HfRect source = hf_rect_is_empty (params.source) ? hf_window_get_pixels (*window) : params.source;

  out.width = self->picture.width;
  out.height = self->picture.height;
  in = hf_format_field (&in, in_rows);
  out = hf_format_field (&out, out_rows);
  *chain = (Chain) { .in_rows = in_rows, .out_rows = out_rows };
  if (in_rows != HF_FIELD_BOTH)
    enter_fields (chain, self->picture.height, &in, &out, window, &source);
  chain_init (chain, self, &params, source, &in, &out);
}

static void
clear_chains (HfScale *self)
{
  for (; self->n_chains > 0; self->n_chains--) {
    Chain *chain = &self->chains[self->n_chains - 1];
    g_clear_pointer (&chain->widen, hf_scale_step_free);
    g_clear_pointer (&chain->scale, hf_scale_step_free);
    g_clear_pointer (&chain->subsample, hf_scale_step_free);
  }
}

void
hf_scale_set_params (HfScale *self, const HfScaleParams *given)
{
  HfFormat in = hf_format_unpacked (&self->in), out = hf_format_unpacked (&self->out);
  HfScaleParams params = *given;
  HfTurn turn = params.turn;

  self->picture = hf_rect_is_empty (params.picture) ? whole_rect (&out) : params.picture;
  if (params.window.width == 0)
    params.window = (HfWindow) { 0, 0, in.width, in.height };
  params.dither &= hf_format_depth (&out) < hf_format_depth (&in);
  for (int i = 0; i < out.n_planes; i++)
    self->bar_colors[i] = hf_color_pixel (&out, i, params.border_color);
  self->keeps_samples = hf_format_equal (&in, &out) && self->picture.width == out.width &&
                        self->picture.height == out.height && params.window.width == in.width &&
                        params.window.height == in.height && !turn.mirrors_x && !turn.mirrors_y &&
                        !turn.transposes &&
                        (params.scan == HF_SCAN_FRAME || params.scan == HF_SCAN_FIELDS);

  clear_chains (self);
  if (self->keeps_samples)
    return;
  if (params.scan == HF_SCAN_FIELDS) {
    add_chain (self, params, HF_FIELD_TOP, HF_FIELD_TOP);
    add_chain (self, params, HF_FIELD_BOTTOM, HF_FIELD_BOTTOM);
  } else {
    G_STATIC_ASSERT ((int) HF_SCAN_TOP_FIELD == HF_FIELD_TOP &&
                     (int) HF_SCAN_BOTTOM_FIELD == HF_FIELD_BOTTOM);
    add_chain (self, params, (HfFieldRows) params.scan, HF_FIELD_BOTH);
  }
}

HfScale *
hf_scale_new (const HfScaleParams *params, const HfFormat *in, const HfFormat *out)
{
  HfScale *self = g_new0 (HfScale, 1);
  self->in = *in;
  self->out = *out;
  if (hf_lighting_differs (&in->lighting, &out->lighting))
    self->light = hf_light_plan_new (&in->lighting, &out->lighting);
  hf_scale_set_params (self, params);
  return self;
}

void
hf_scale_free (HfScale *self)
{
  clear_chains (self);
  g_clear_pointer (&self->light, hf_light_plan_free);
  g_free (self);
}

bool
hf_scale_is_identity (const HfScale *self)
{
  return self->keeps_samples && self->in.packing == self->out.packing;
}

static void
add_bars (const HfScale *self, HfPasses *passes, const HfImage *dst)
{
  hf_passes_begin (passes, HF_PASS_COPY);
  for (int p = 0; p < dst->format.n_planes; p++) {
    const HfPlane *plane = &dst->planes[p];
    HfRect picture = hf_format_plane_rect (&dst->format, p, self->picture);
    HfRect bars[N_BARS];
    hf_rect_cut_hole ((HfRect) { 0, 0, plane->width, plane->height }, picture, bars);
    for (int i = 0; i < N_BARS; i++)
      if (!hf_rect_is_empty (bars[i]))
        *hf_passes_new_job (passes, HfCopyJob) =
            (HfCopyJob) { .dst = hf_plane_crop (plane, bars[i]), .color = self->bar_colors[p] };
  }
}

static void
add_chain_passes (const Chain *chain, HfPasses *passes, const HfImage *src, const HfImage *dst)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfImage in = hf_image_field (src, chain->in_rows), out = hf_image_field (dst, chain->out_rows);
  HfImage widened = in, whole = out;

  if (chain->widen) {
    widened = hf_passes_add_temporary_image (passes, &chain->widened);
    hf_scale_step_add_passes (chain->widen, passes, &in, &widened);
  }
  whole.format = chain->whole;
  for (int i = 1; chain->subsample && i < out.format.n_planes; i++)
    if (hf_format_siting (&out.format, i).step_x > 1)
      whole.planes[i] = hf_passes_add_temporary (passes, hf_format_plane (&chain->whole, i));
  hf_scale_step_add_passes (chain->scale, passes, &widened, &whole);
  if (chain->subsample)
    hf_scale_step_add_passes (chain->subsample, passes, &whole, &out);
  hf_passes_release_temporaries (passes, first_temporary);
}

static void
add_packing (HfPasses *passes, const HfImage *packed, const HfImage *unpacked, bool unpacks)
{
  if (packed->format.packing == HF_PACKING_NONE)
    return;
  hf_passes_begin (passes, HF_PASS_PACK);
  *hf_passes_new_job (passes, HfPackJob) = (HfPackJob) {
    packed->format.packing, unpacks, packed->planes[0], { unpacked->planes[0], unpacked->planes[1] }
  };
}

static HfImage
unpacked_place (HfPasses *passes, const HfImage *image)
{
  if (image->format.packing == HF_PACKING_NONE)
    return *image;
  HfFormat format = hf_format_unpacked (&image->format);
  return hf_passes_add_temporary_image (passes, &format);
}

void
hf_scale_add_passes (const HfScale *self, HfPasses *passes, const HfImage *src, const HfImage *dst)
{
  if (hf_scale_is_identity (self)) {
    hf_passes_add_copy (passes, src, dst);
    return;
  }

  int first_temporary = hf_passes_count_temporaries (passes);
  bool shares = self->keeps_samples,
       unpacks_to_dst = shares && dst->format.packing == HF_PACKING_NONE;
  HfImage in = unpacks_to_dst ? *dst : unpacked_place (passes, src);
  HfImage out = shares ? in : unpacked_place (passes, dst);
  HfImage picture = hf_image_crop (&out, self->picture);

  add_packing (passes, src, &in, true);
  add_bars (self, passes, &out);
  for (int i = 0; i < self->n_chains; i++)
    add_chain_passes (&self->chains[i], passes, &in, &picture);
  add_packing (passes, dst, &out, false);
  hf_passes_release_temporaries (passes, first_temporary);
}

/* The matrix's row for one axis of the input, which the picture shows along its x (0) or y (1). */
static void
fill_row (double row[3], HfCoordinates coordinates, double start, double length, bool mirrors,
          int axis, HfRect picture)
{
  int first = axis ? picture.y : picture.x, size = axis ? picture.height : picture.width;
  double ratio = coordinates == HF_COORDINATES_ALIGN_CORNERS ? (length - 1) / MAX (size - 1, 1)
                                                             : length / size;
  double origin = coordinates == HF_COORDINATES_HALF_PIXEL ? start + (ratio - 1) / 2 : start;

  row[axis] = mirrors ? -ratio : ratio;
  row[2] = origin + ratio * (mirrors ? first + size - 1 : -first);
}

HfMatrix
hf_scale_get_matrix (const HfScaleParams *params, HfCoordinates coordinates)
{
  HfWindow window = params->window;
  HfTurn turn = params->turn;
  HfMatrix matrix = { { [8] = 1 } };

  fill_row (matrix.m, coordinates, window.x, window.width, turn.mirrors_x, turn.transposes,
            params->picture);
  fill_row (matrix.m + 3, coordinates, window.y, window.height, turn.mirrors_y, !turn.transposes,
            params->picture);
  return matrix;
}

/* Places a length, rounded to whole steps, in `room`. */
static void
place (double length, int room, int step, double align, int32_t *start, int32_t *size)
{
  double steps = floor (MIN (length, room + step) / step + 0.5 + 1e-9);
  *size = MIN (MAX ((int) steps, 1) * step, room);
  *start = (int) ((room - *size) * align / step + 1e-9) * step;
}

HfRect
hf_scale_letterbox (const HfFormat *out, HfScan scan, double aspect, double halign, double valign)
{
  HfSiting siting = hf_format_siting (out, hf_format_coarsest_plane (out));
  HfRect rect = whole_rect (out);
  if (aspect * out->height < out->width)
    place (aspect * out->height, out->width, siting.step_x, halign, &rect.x, &rect.width);
  else
    place (out->width / aspect, out->height, scan == HF_SCAN_FIELDS ? 4 : siting.step_y, valign,
           &rect.y, &rect.height);
  return rect;
}
