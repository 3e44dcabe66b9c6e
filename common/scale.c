/* The output has one or two grids of samples: its first plane's, and its chroma's. For each, the
 * source planes that its colours depend on are filtered onto it, and then converted pixel by pixel.
 * A step that would change nothing is left out.
 *
 * A filter goes across first, so making a picture much wider and much lower would pass through one
 * far larger than both. Such a plane is transposed, filtered and transposed back, which reduces it
 * first. A temporary between two filters would not do: it would clip the first one's overshoot. */
#include "common/scale.h"

#include "common/color.h"
#include "common/pixel/convert.h"
#include "common/resample.h"

#include <math.h>

enum {
  MAX_GRIDS = 2,
  N_BARS = 4,
  /* Transposing pays once the picture between a filter's passes is this many times its source and
   * its output together. */
  MAX_SWELLING = 8,
};

/* Planes `first` to `end`, less one. */
typedef struct {
  int first, end;
} Planes;

typedef struct {
  Planes in, out;
  HfFilter *filters[HF_MAX_PLANES]; /* by source plane; NULL where it lies on the grid already */
  bool transposed[HF_MAX_PLANES];   /* whether that filter runs between transposes */
  bool converts;
  HfConversion conversion;
} Grid;

struct HfScale {
  HfFormat in, out;
  HfRect picture;
  HfPixel bar_colors[HF_MAX_PLANES];
  Grid grids[MAX_GRIDS];
  int n_grids;
};

static int
count_values (const HfFormat *format, Planes planes)
{
  return hf_format_first_value (format, planes.end) - hf_format_first_value (format, planes.first);
}

/* With two taps down, back ends filter only the rows that some output reads. */
static bool
would_swell (const HfPlane *src, const HfRealAxis *x, const HfRealAxis *y)
{
  gint64 ends = (gint64) src->width * src->height + (gint64) x->size * y->size;
  return y->taps > 2 && (gint64) x->size * src->height > MAX_SWELLING * ends;
}

static void
grid_add_filter (Grid *grid, const HfScale *self, const HfScaleParams *params, int in_plane)
{
  HfSiting from = hf_format_siting (&self->in, in_plane);
  HfSiting to = hf_format_siting (&self->out, grid->out.first);
  g_autoptr (HfRealAxis) x =
      hf_scale_axis_new (params, (HfScaleSide) { self->in.width, from.step_x, from.offset_x },
                         (HfScaleSide) { self->picture.width, to.step_x, to.offset_x });
  g_autoptr (HfRealAxis) y =
      hf_scale_axis_new (params, (HfScaleSide) { self->in.height, from.step_y, from.offset_y },
                         (HfScaleSide) { self->picture.height, to.step_y, to.offset_y });
  HfFilterSource source = hf_filter_source (&self->in, in_plane, params->border,
                                            params->border_color, params->weight_by_alpha);

  grid->transposed[in_plane] = would_swell (&source.src, x, y);
  g_autoptr (HfFilter) filter = grid->transposed[in_plane]
                                    ? hf_filter_new_transposed (&source, x, y)
                                    : hf_filter_new (&source, x, y);
  if (!hf_filter_is_identity (filter))
    grid->filters[in_plane] = g_steal_pointer (&filter);
}

/* The source planes on which a grid's values depend. A grid that depends on none still reads plane
 * 0, with no gain. */
static Planes
planes_needed (const HfScale *self, const HfColorTransform *color, Planes out)
{
  Planes needed = { 0, 0 };
  for (int p = 0; p < self->in.n_planes; p++)
    for (int i = hf_format_first_value (&self->in, p); i < hf_format_first_value (&self->in, p + 1);
         i++)
      for (int o = hf_format_first_value (&self->out, out.first);
           o < hf_format_first_value (&self->out, out.end); o++)
        if (color->gain[o][i] != 0)
          needed = (Planes) { needed.end > 0 ? needed.first : p, p + 1 };
  return (Planes) { needed.first, MAX (needed.end, 1) };
}

static void
grid_init (Grid *grid, const HfScale *self, const HfScaleParams *params, Planes out)
{
  HfColorTransform color = hf_color_transform (&self->in, &self->out);
  Planes in = planes_needed (self, &color, out);
  int n_inputs = count_values (&self->in, in), n_outputs = count_values (&self->out, out);
  int input = hf_format_first_value (&self->in, in.first);
  int output = hf_format_first_value (&self->out, out.first);

  grid->in = in;
  grid->out = out;
  for (int i = in.first; i < in.end; i++)
    grid_add_filter (grid, self, params, i);

  grid->converts = n_inputs != n_outputs || in.end - in.first != out.end - out.first;
  for (int o = 0; o < n_outputs; o++) {
    /* The offset takes up the gains' rounding at mid-grey, so that grey stays neutral. */
    double offset = ldexp (color.offset[output + o] + 0.5, HF_CONVERT_BITS);
    grid->converts |= color.offset[output + o] != 0;
    for (int i = 0; i < n_inputs; i++) {
      double gain = color.gain[output + o][input + i], exact = ldexp (gain, HF_CONVERT_BITS);
      grid->conversion.gain[o][i] = (int16_t) lround (exact);
      offset += 128 * (exact - grid->conversion.gain[o][i]);
      grid->converts |= gain != (i == o);
    }
    grid->conversion.offset[o] = (int32_t) lround (offset);
  }
}

HfScale *
hf_scale_new (const HfScaleParams *params, const HfFormat *in, const HfFormat *out)
{
  HfScale *self = g_new0 (HfScale, 1);
  int n_planes = out->n_planes;

  self->in = *in;
  self->out = *out;
  self->picture = hf_rect_is_empty (params->picture) ? (HfRect) { 0, 0, out->width, out->height }
                                                     : params->picture;
  for (int i = 0; i < n_planes; i++)
    self->bar_colors[i] = hf_color_pixel (out, i, params->border_color);

  /* Without a change of size only chroma moves, and no method or border has a say in that. */
  HfScaleParams used = *params;
  if (self->picture.width == in->width && self->picture.height == in->height) {
    used.method = HF_SCALE_BILINEAR;
    used.coordinates = HF_COORDINATES_HALF_PIXEL;
    used.border = HF_BORDER_REPLICATE;
  }

  grid_init (&self->grids[self->n_grids++], self, &used, (Planes) { 0, 1 });
  if (n_planes > 1)
    grid_init (&self->grids[self->n_grids++], self, &used, (Planes) { 1, n_planes });
  return self;
}

void
hf_scale_free (HfScale *self)
{
  for (int g = 0; g < self->n_grids; g++)
    for (int i = 0; i < HF_MAX_PLANES; i++)
      g_clear_pointer (&self->grids[g].filters[i], hf_filter_free);
  g_free (self);
}

bool
hf_scale_is_identity (const HfScale *self)
{
  return hf_format_equal (&self->in, &self->out) && self->picture.width == self->out.width &&
         self->picture.height == self->out.height;
}

static void
add_bars (HfPasses *passes, const HfPlane *plane, HfRect picture, HfPixel color)
{
  int right = picture.x + picture.width, bottom = picture.y + picture.height;
  HfRect bars[N_BARS] = {
    { 0, 0, plane->width, picture.y },
    { 0, bottom, plane->width, plane->height - bottom },
    { 0, picture.y, picture.x, picture.height },
    { right, picture.y, plane->width - right, picture.height },
  };
  for (int i = 0; i < N_BARS; i++)
    if (!hf_rect_is_empty (bars[i]))
      *hf_passes_new_job (passes, HfCopyJob) =
          (HfCopyJob) { .dst = hf_plane_crop (plane, bars[i]), .color = color };
}

static HfPlane
transposed_shape (HfPlane plane)
{
  HfPlane shape = plane;
  shape.width = plane.height;
  shape.height = plane.width;
  shape.stride = shape.width * shape.channels;
  return shape;
}

static void
add_transposition (HfPasses *passes, HfPlane src, HfPlane dst)
{
  hf_passes_begin (passes, HF_PASS_RESAMPLE);
  *hf_passes_new_job (passes, HfResampleJob) = (HfResampleJob) {
    .sampler = { .src = src, .method = HF_RESAMPLE_NEAREST, .alpha = HF_NO_ALPHA },
    .dst = dst,
    .projection.m = { 0, HF_POSITION_ONE, 0, HF_POSITION_ONE, 0, 0, 0, 0, 1 },
  };
}

static void
add_transposed_filter (HfPasses *passes, HfFilter *filter, HfPlane src, HfPlane dst)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfPlane from = hf_passes_add_temporary (passes, transposed_shape (src));
  HfPlane to = hf_passes_add_temporary (passes, hf_filter_get_output (filter));

  add_transposition (passes, src, from);
  hf_passes_begin (passes, HF_PASS_FILTER);
  *hf_passes_new_job (passes, HfFilterJob) = (HfFilterJob) { filter, from, to };
  add_transposition (passes, to, dst);
  hf_passes_release_temporaries (passes, first_temporary);
}

/* Gives `planes` the place of each source plane once it lies on the grid, and adds the passes of
 * those that are transposed on their way. */
static void
place_on_grid (HfPasses *passes, const Grid *grid, const HfImage *src, const HfPlane *pictures,
               HfPlane *planes)
{
  for (int i = grid->in.first, n = 0; i < grid->in.end; i++, n++) {
    HfFilter *filter = grid->filters[i];
    if (!filter) {
      planes[n] = src->planes[i];
    } else if (!grid->converts) {
      planes[n] = pictures[grid->out.first + n];
    } else {
      HfPlane shape = hf_filter_get_output (filter);
      planes[n] =
          hf_passes_add_temporary (passes, grid->transposed[i] ? transposed_shape (shape) : shape);
    }
    if (grid->transposed[i])
      add_transposed_filter (passes, filter, src->planes[i], planes[n]);
  }
}

static void
add_filters (HfPasses *passes, const Grid *grid, const HfImage *src, const HfPlane *planes)
{
  for (int i = grid->in.first, n = 0; i < grid->in.end; i++, n++)
    if (grid->filters[i] && !grid->transposed[i])
      *hf_passes_new_job (passes, HfFilterJob) =
          (HfFilterJob) { grid->filters[i], src->planes[i], planes[n] };
}

static void
add_conversion (HfPasses *passes, const Grid *grid, const HfPlane *planes, const HfPlane *pictures)
{
  HfConvertJob *job = hf_passes_new_job (passes, HfConvertJob);
  *job = (HfConvertJob) { .conversion = grid->conversion };
  for (int i = grid->in.first; i < grid->in.end; i++)
    job->src[job->n_src++] = *planes++;
  for (int i = grid->out.first; i < grid->out.end; i++)
    job->dst[job->n_dst++] = pictures[i];
}

void
hf_scale_add_passes (const HfScale *self, HfPasses *passes, const HfImage *src, const HfImage *dst)
{
  const Grid *grids = self->grids;
  int first_temporary = hf_passes_count_temporaries (passes);
  HfPlane pictures[HF_MAX_PLANES] = { 0 }, on_grid[MAX_GRIDS][HF_MAX_PLANES] = { 0 };

  hf_passes_begin (passes, HF_PASS_COPY);
  for (int i = 0; i < self->out.n_planes; i++) {
    HfRect picture = hf_format_plane_rect (&self->out, i, self->picture);
    pictures[i] = hf_plane_crop (&dst->planes[i], picture);
    add_bars (passes, &dst->planes[i], picture, self->bar_colors[i]);
  }
  for (int g = 0; g < self->n_grids; g++)
    for (int i = grids[g].in.first, o = grids[g].out.first; i < grids[g].in.end; i++, o++)
      if (!grids[g].converts && !grids[g].filters[i])
        *hf_passes_new_job (passes, HfCopyJob) = (HfCopyJob) { src->planes[i], .dst = pictures[o] };

  for (int g = 0; g < self->n_grids; g++)
    place_on_grid (passes, &grids[g], src, pictures, on_grid[g]);
  HfPass *filters = hf_passes_begin (passes, HF_PASS_FILTER);
  filters->feeds_next_only = true;
  for (int g = 0; g < self->n_grids; g++) {
    filters->feeds_next_only &= grids[g].converts;
    add_filters (passes, &grids[g], src, on_grid[g]);
  }

  hf_passes_begin (passes, HF_PASS_CONVERT);
  for (int g = 0; g < self->n_grids; g++)
    if (grids[g].converts)
      add_conversion (passes, &grids[g], on_grid[g], pictures);
  hf_passes_release_temporaries (passes, first_temporary);
}

/* Centres a length, rounded to whole steps, in `room`. */
static void
center (double length, int room, int step, int32_t *start, int32_t *size)
{
  double steps = floor (MIN (length, room + step) / step + 0.5 + 1e-9);
  *size = MIN (MAX ((int) steps, 1) * step, room);
  *start = (room - *size) / (2 * step) * step;
}

HfRect
hf_scale_letterbox (const HfFormat *out, double aspect)
{
  HfSiting siting = hf_format_siting (out, hf_format_coarsest_plane (out));
  HfRect rect = { 0, 0, out->width, out->height };
  if (aspect * out->height < out->width)
    center (aspect * out->height, out->width, siting.step_x, &rect.x, &rect.width);
  else
    center (out->width / aspect, out->height, siting.step_y, &rect.y, &rect.height);
  return rect;
}
