/* The output has up to three grids of samples: luma's, chroma's and alpha's. For each, the source
 * planes that its colours depend on are filtered onto it, turned, and then converted pixel by
 * pixel. Whatever would change nothing is left out.
 *
 * A filter goes across first, so making a picture much wider and much lower would pass through one
 * far larger than both. Such a plane is transposed, filtered and transposed back, which reduces it
 * first. A temporary between two filters would not do: it would clip the first one's overshoot. */
#include "common/scale-step.h"

#include "common/color.h"
#include "common/resample.h"

#include <math.h>

enum {
  MAX_GRIDS = 3,
  /* Transposing pays once the picture between a filter's passes is this many times its source and
   * its output together. */
  MAX_SWELLING = 8,
};

/* Planes `first` to `end`, less one. */
typedef struct {
  int first, end;
} Planes;

/* How a source plane comes to lie on a grid, before it is turned. */
typedef struct {
  HfRect source;    /* the samples that are read */
  HfFilter *filter; /* NULL where they lie there already */
  bool transposed;  /* whether the filter runs between transposes */
} Route;

typedef struct {
  Planes in, out;
  Route routes[HF_MAX_PLANES]; /* by source plane */
  bool converts;
  HfConversion conversion;
} Grid;

struct HfScaleStep {
  HfFormat in, out;
  HfTurn turn;
  HfLightPlan *light;
  HfColorTransform color;
  bool dithers;
  bool recolors; /* the conversions are in floats */
  Grid grids[MAX_GRIDS];
  int n_grids;
};

static int
count_values (const HfFormat *format, Planes planes)
{
  return hf_format_first_value (format, planes.end) - hf_format_first_value (format, planes.first);
}

static bool
turns (HfTurn turn)
{
  return turn.mirrors_x || turn.mirrors_y || turn.transposes;
}

/* With two taps down, back ends filter only the rows that some output reads. */
static bool
would_swell (const HfPlane *src, const HfRealAxis *x, const HfRealAxis *y)
{
  gint64 ends = (gint64) src->width * src->height + (gint64) x->size * y->size;
  return y->taps > 2 && (gint64) x->size * src->height > MAX_SWELLING * ends;
}

/* An axis of an output plane, as it lies along the input's x (0) or y (1) before it is turned. */
static HfScaleSide
unturned_side (const HfScaleStep *self, int plane, int axis)
{
  HfSiting siting = hf_format_siting (&self->out, plane);
  HfPlane shape = hf_format_plane (&self->out, plane);
  HfScaleSide side =
      axis == self->turn.transposes
          ? (HfScaleSide) { 0, self->out.width, shape.width, siting.step_x, siting.offset_x }
          : (HfScaleSide) { 0, self->out.height, shape.height, siting.step_y, siting.offset_y };
  if (axis == 0 ? self->turn.mirrors_x : self->turn.mirrors_y)
    side.offset = side.length - 1 - (side.size - 1) * side.step - side.offset;
  return side;
}

static Route
find_route (const HfScaleStep *self, const HfScaleParams *params, HfRect source, int in_plane,
            int out_plane)
{
  HfSiting from = hf_format_siting (&self->in, in_plane);
  HfWindow window = params->window;
  HfRect rect = hf_format_plane_rect (&self->in, in_plane, source);
  HfScaleSide across = { window.x, window.width, rect.width, from.step_x,
                         from.offset_x + rect.x * from.step_x };
  HfScaleSide down = { window.y, window.height, rect.height, from.step_y,
                       from.offset_y + rect.y * from.step_y };
  g_autoptr (HfRealAxis) x = hf_scale_axis_new (params, across, unturned_side (self, out_plane, 0));
  g_autoptr (HfRealAxis) y = hf_scale_axis_new (params, down, unturned_side (self, out_plane, 1));
  HfFilterSource plane = hf_filter_source (&self->in, in_plane, params->border,
                                           params->border_color, params->weight_by_alpha);
  plane.src = hf_plane_resize (plane.src, rect.width, rect.height);

  Route route = { rect, .transposed = would_swell (&plane.src, x, y) };
  route.filter =
      route.transposed ? hf_filter_new_transposed (&plane, x, y) : hf_filter_new (&plane, x, y);
  if (hf_filter_is_identity (route.filter))
    g_clear_pointer (&route.filter, hf_filter_free);
  return route;
}

/* The source planes on which a grid's values depend. A grid that depends on none still reads plane
 * 0, with no gain. */
static Planes
planes_needed (const HfScaleStep *self, Planes out)
{
  Planes needed = { 0, 0 };
  for (int p = 0; p < self->in.n_planes; p++)
    for (int i = hf_format_first_value (&self->in, p); i < hf_format_first_value (&self->in, p + 1);
         i++)
      for (int o = hf_format_first_value (&self->out, out.first);
           o < hf_format_first_value (&self->out, out.end); o++)
        if (self->color.gain[o][i] != 0 || self->light)
          needed = (Planes) { needed.end > 0 ? needed.first : p, p + 1 };
  return (Planes) { needed.first, MAX (needed.end, 1) };
}

/* Returns whether it changes anything. */
static bool
quantize_conversion (const HfScaleStep *self, Grid *grid)
{
  const HfColorTransform *color = &self->color;
  int input = hf_format_first_value (&self->in, grid->in.first);
  int output = hf_format_first_value (&self->out, grid->out.first);
  bool changes = false;

  for (int o = 0; o < count_values (&self->out, grid->out); o++) {
    /* The offset takes up the gains' rounding at mid-grey, so that grey stays neutral. */
    double offset = ldexp (color->offset[output + o] + 0.5, HF_CONVERT_BITS);
    changes |= color->offset[output + o] != 0;
    for (int i = 0; i < count_values (&self->in, grid->in); i++) {
      double gain = color->gain[output + o][input + i], exact = ldexp (gain, HF_CONVERT_BITS);
      grid->conversion.gain[o][i] = (int16_t) lround (exact);
      offset += 128 * (exact - grid->conversion.gain[o][i]);
      changes |= gain != (i == o);
    }
    grid->conversion.offset[o] = (int32_t) lround (offset);
  }
  return changes;
}

static bool
have_same_samples (const HfFormat *a, const HfFormat *b)
{
  return hf_format_depth (a) == hf_format_depth (b) &&
         a->components[0].shift == b->components[0].shift &&
         a->is_premultiplied == b->is_premultiplied;
}

static void
add_grid (HfScaleStep *self, const HfScaleParams *params, HfRect source, Planes out)
{
  Grid *grid = &self->grids[self->n_grids++];
  Planes in = grid->in = planes_needed (self, out);
  int n_src = in.end - in.first, n_dst = out.end - out.first;
  int n_outputs = count_values (&self->out, out);

  grid->out = out;
  for (int i = in.first; i < in.end; i++)
    grid->routes[i] = find_route (self, params, source, i, out.first);
  grid->converts = quantize_conversion (self, grid) || count_values (&self->in, in) != n_outputs ||
                   n_src != n_dst || !have_same_samples (&self->in, &self->out) || self->light;
  self->recolors |= grid->converts && (n_src == HF_MAX_PLANES || (n_dst > 1 && n_outputs > 2));
}

/* Without a change of size only chroma moves, and no method or border has a say in that. */
static bool
keeps_pixels (const HfScaleStep *self, HfWindow window)
{
  return window.x == floor (window.x) && window.y == floor (window.y) &&
         window.width == unturned_side (self, 0, 0).length &&
         window.height == unturned_side (self, 0, 1).length;
}

HfScaleStep *
hf_scale_step_new (const HfScaleParams *params, HfRect source, HfLightPlan *light,
                   const HfFormat *in, const HfFormat *out)
{
  HfScaleStep *self = g_new (HfScaleStep, 1);
  *self = (HfScaleStep) {
    .in = *in,
    .out = *out,
    .turn = params->turn,
    .light = light,
    .color = hf_color_transform (in, out),
    .dithers = params->dither,
    .recolors = light || in->type != HF_SAMPLE_UINT8 || out->type != HF_SAMPLE_UINT8,
  };

  HfScaleParams used = *params;
  if (keeps_pixels (self, params->window)) {
    used.method = HF_SCALE_BILINEAR;
    used.coordinates = HF_COORDINATES_HALF_PIXEL;
    used.border = HF_BORDER_REPLICATE;
  }

  int n_planes = out->n_planes, chroma_end = n_planes - (out->has_alpha && n_planes > 1);
  if (!hf_format_is_subsampled (out)) {
    add_grid (self, &used, source, (Planes) { 0, n_planes });
    return self;
  }
  add_grid (self, &used, source, (Planes) { 0, 1 });
  add_grid (self, &used, source, (Planes) { 1, chroma_end });
  if (chroma_end < n_planes)
    add_grid (self, &used, source, (Planes) { chroma_end, n_planes });
  return self;
}

void
hf_scale_step_free (HfScaleStep *self)
{
  for (int g = 0; g < self->n_grids; g++)
    for (int i = 0; i < HF_MAX_PLANES; i++)
      g_clear_pointer (&self->grids[g].routes[i].filter, hf_filter_free);
  g_free (self);
}

bool
hf_scale_step_mixes (const HfScaleStep *self)
{
  for (int g = 0; g < self->n_grids; g++) {
    for (int i = 0; i < HF_MAX_PLANES; i++) {
      const HfFilter *filter = self->grids[g].routes[i].filter;
      if (filter && MAX (filter->x.taps, filter->y.taps) > 1)
        return true;
    }
  }
  return false;
}

/* A source plane on its way to a grid. Two of these are the same where nothing lies between them.
 */
typedef struct {
  const Route *route;
  HfPlane src, filtered, turned;
} Journey;

typedef struct {
  Journey journeys[MAX_GRIDS * HF_MAX_PLANES]; /* those of each grid in turn */
  int count;
} Journeys;

static HfPlane
transposed_shape (HfPlane plane)
{
  return hf_plane_resize (plane, plane.height, plane.width);
}

static void
add_turn (HfPasses *passes, HfTurn turn, HfPlane src, HfPlane dst)
{
  HfResampleJob *job = hf_passes_new_job (passes, HfResampleJob);
  *job = (HfResampleJob) {
    .sampler = { .src = src, .method = HF_RESAMPLE_NEAREST, .alpha = HF_NO_ALPHA },
    .dst = dst,
  };
  float *m = job->projection.m;
  m[turn.transposes] = turn.mirrors_x ? -HF_POSITION_ONE : HF_POSITION_ONE;
  m[2] = (float) (turn.mirrors_x * (src.width - 1) * HF_POSITION_ONE);
  m[3 + !turn.transposes] = turn.mirrors_y ? -HF_POSITION_ONE : HF_POSITION_ONE;
  m[5] = (float) (turn.mirrors_y * (src.height - 1) * HF_POSITION_ONE);
  m[8] = 1;
}

static void
add_transposed_filter (HfPasses *passes, HfFilter *filter, HfPlane src, HfPlane dst)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfPlane from = hf_passes_add_temporary (passes, transposed_shape (src));
  HfPlane to = hf_passes_add_temporary (passes, hf_filter_get_output (filter));

  hf_passes_begin (passes, HF_PASS_RESAMPLE);
  add_turn (passes, (HfTurn) { .transposes = true }, src, from);
  hf_passes_begin (passes, HF_PASS_FILTER);
  *hf_passes_new_job (passes, HfFilterJob) = (HfFilterJob) { filter, from, to };
  hf_passes_begin (passes, HF_PASS_RESAMPLE);
  add_turn (passes, (HfTurn) { .transposes = true }, to, dst);
  hf_passes_release_temporaries (passes, first_temporary);
}

/* Declares the temporaries of a grid's journeys, and adds to a pass of copies those that need
 * nothing else. */
static void
plan_journeys (const HfScaleStep *self, HfPasses *passes, const Grid *grid, const HfImage *src,
               const HfImage *dst, Journeys *all)
{
  const HfPlane *target = &dst->planes[grid->out.first];

  for (int i = grid->in.first; i < grid->in.end; i++) {
    const Route *route = &grid->routes[i];
    Journey *journey = &all->journeys[all->count++];
    HfPlane from = hf_plane_crop (&src->planes[i], route->source);
    HfPlane shape = hf_plane_resize (from, target->width, target->height);
    *journey = (Journey) { route, from, from, from };

    if (!grid->converts)
      journey->turned = target[i - grid->in.first];
    else if (route->filter || turns (self->turn))
      journey->turned = hf_passes_add_temporary (passes, shape);

    if (route->filter && turns (self->turn))
      journey->filtered = hf_passes_add_temporary (
          passes, self->turn.transposes ? transposed_shape (shape) : shape);
    else if (route->filter)
      journey->filtered = journey->turned;
    else if (!turns (self->turn) && journey->turned.data != from.data)
      *hf_passes_new_job (passes, HfCopyJob) = (HfCopyJob) { from, .dst = journey->turned };
  }
}

static void
add_conversion (HfPasses *passes, const Grid *grid, const Journey *journeys, const HfImage *dst)
{
  HfConvertJob *job = hf_passes_new_job (passes, HfConvertJob);
  *job = (HfConvertJob) { .conversion = grid->conversion };
  for (int i = grid->in.first; i < grid->in.end; i++)
    job->src[job->n_src++] = journeys++->turned;
  for (int i = grid->out.first; i < grid->out.end; i++)
    job->dst[job->n_dst++] = dst->planes[i];
}

/* The signals of red, green and blue run to 1, where the transforms have 255. */
static void
describe_light (const HfScaleStep *self, HfPasses *passes, HfRecolorJob *job)
{
  HfColorTransform to = hf_color_to_rgba (&self->in), from = hf_color_from_rgba (&self->out);
  for (int c = HF_RED; c <= HF_BLUE; c++) {
    to.offset[c] /= 255;
    for (int i = 0; i < HF_MAX_CHANNELS; i++) {
      to.gain[c][i] /= 255;
      from.gain[i][c] *= 255;
    }
  }
  job->to_signal = hf_color_map_from (&to, 0, 0);
  job->light = hf_light_plan_share (self->light, passes);
  job->map = hf_color_map_from (&from, 0, 0);
}

static void
add_recoloring (const HfScaleStep *self, HfPasses *passes, const Grid *grid,
                const Journey *journeys, const HfImage *dst)
{
  HfRecolorJob *job = hf_passes_new_job (passes, HfRecolorJob);
  *job = (HfRecolorJob) {
    .map = hf_color_map_from (&self->color, hf_format_first_value (&self->in, grid->in.first),
                              hf_format_first_value (&self->out, grid->out.first)),
    .unpremultiplies = self->in.is_premultiplied,
    .premultiplies = self->out.is_premultiplied,
    .dithers = self->dithers,
  };
  for (int i = grid->in.first; i < grid->in.end; i++)
    job->src[job->n_src++] = journeys++->turned;
  for (int i = grid->out.first; i < grid->out.end; i++)
    job->dst[job->n_dst++] = dst->planes[i];
  if (self->light)
    describe_light (self, passes, job);
}

static void
add_filters (const HfScaleStep *self, HfPasses *passes, const Journeys *all)
{
  const Journey *end = all->journeys + all->count;
  for (const Journey *journey = all->journeys; journey < end; journey++)
    if (journey->route->transposed)
      add_transposed_filter (passes, journey->route->filter, journey->src, journey->filtered);

  HfPass *filters = hf_passes_begin (passes, HF_PASS_FILTER);
  filters->feeds_next_only = true;
  for (int g = 0; g < self->n_grids; g++)
    filters->feeds_next_only &= self->grids[g].converts;
  for (const Journey *journey = all->journeys; journey < end; journey++)
    if (journey->route->filter && !journey->route->transposed)
      *hf_passes_new_job (passes, HfFilterJob) =
          (HfFilterJob) { journey->route->filter, journey->src, journey->filtered };
}

void
hf_scale_step_add_passes (const HfScaleStep *self, HfPasses *passes, const HfImage *src,
                          const HfImage *dst)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  Journeys all;

  all.count = 0;
  hf_passes_begin (passes, HF_PASS_COPY);
  for (int g = 0; g < self->n_grids; g++)
    plan_journeys (self, passes, &self->grids[g], src, dst, &all);
  add_filters (self, passes, &all);

  hf_passes_begin (passes, HF_PASS_RESAMPLE);
  for (int i = 0; turns (self->turn) && i < all.count; i++)
    add_turn (passes, self->turn, all.journeys[i].filtered, all.journeys[i].turned);

  const Journey *journeys = all.journeys;
  hf_passes_begin (passes, self->recolors ? HF_PASS_RECOLOR : HF_PASS_CONVERT);
  for (const Grid *grid = self->grids; grid < self->grids + self->n_grids; grid++) {
    if (grid->converts && self->recolors)
      add_recoloring (self, passes, grid, journeys, dst);
    else if (grid->converts)
      add_conversion (passes, grid, journeys, dst);
    journeys += grid->in.end - grid->in.first;
  }
  hf_passes_release_temporaries (passes, first_temporary);
}
