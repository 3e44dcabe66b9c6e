#include "common/warp.h"

#include "common/converter.h"

#include <math.h>

struct HfWarp {
  HfResampleParams resample;
  HfMatrix matrix;
  bool is_identity;
  HfRect sources[HF_MAX_PLANES];
  HfProjection projections[HF_MAX_PLANES];
  HfDerived phases;
  HfConverter reader, writer;
};

/* The map that takes the corners of the unit square, clockwise from the origin, to four points. */
static gboolean
map_unit_square (const HfPoint points[4], HfMatrix *matrix)
{
  HfPoint a = points[0], b = points[1], c = points[2], d = points[3];
  double skew_x = a.x - b.x + c.x - d.x, skew_y = a.y - b.y + c.y - d.y;
  double area = (b.x - c.x) * (d.y - c.y) - (d.x - c.x) * (b.y - c.y);
  double g = (skew_x * (d.y - c.y) - (d.x - c.x) * skew_y) / area;
  double h = ((b.x - c.x) * skew_y - skew_x * (b.y - c.y)) / area;
  HfMatrix inverse;

  *matrix = (HfMatrix) { { b.x - a.x + g * b.x, d.x - a.x + h * d.x, a.x, b.y - a.y + g * b.y,
                           d.y - a.y + h * d.y, a.y, g, h, 1 } };
  return hf_matrix_invert (*matrix, &inverse);
}

/* From output to input, before rotation and zoom. */
static gboolean
resolve_matrix (const HfWarpParams *params, const HfFormat *in, const HfFormat *out,
                HfMatrix *matrix, GError **error)
{
  const char *fault = NULL;

  *matrix = params->matrix;
  if (params->has_corners && params->corners_are_output) {
    if (!map_unit_square (params->corners, matrix) || !hf_matrix_invert (*matrix, matrix))
      fault = "output-corners must be four finite points with no three on one line";
    *matrix =
        hf_matrix_chain (*matrix, hf_matrix_scale_shift (in->width - 1, in->height - 1, 0, 0));
  } else if (params->has_corners) {
    HfMatrix to_unit =
        hf_matrix_scale_shift (1.0 / MAX (out->width - 1, 1), 1.0 / MAX (out->height - 1, 1), 0, 0);
    if (!map_unit_square (params->corners, matrix))
      fault = "corners must be four finite points with no three on one line";
    *matrix = hf_matrix_chain (to_unit, *matrix);
  } else if (!hf_matrix_is_finite (params->matrix)) {
    fault = "matrix holds a number that is not finite";
  } else if (params->input_to_output && !hf_matrix_invert (params->matrix, matrix)) {
    fault = "matrix is singular, so direction=input-to-output cannot invert it";
  }

  if (fault)
    g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS, fault);
  return fault == NULL;
}

/* From the turned, enlarged and moved output to the plain one. */
static HfMatrix
undo_motion (const HfWarpParams *params, const HfFormat *out)
{
  double degrees = params->rotation, zoom = params->zoom,
         aspect = params->pixel_aspect > 0 ? params->pixel_aspect : 1;
  double angle = fmod (degrees, 360) * G_PI / 180, c = cos (angle), s = sin (angle);
  if (fmod (degrees, 90) == 0) {
    c = round (c);
    s = round (s);
  }
  c /= zoom;
  s /= zoom;

  double x = (out->width - 1) / 2.0, y = (out->height - 1) / 2.0;
  double moved_x = x + params->translation.x, moved_y = y + params->translation.y;
  return (HfMatrix) { { c, s / aspect, x - c * moved_x - s / aspect * moved_y, -s * aspect, c,
                        y + s * aspect * moved_x - c * moved_y, 0, 0, 1 } };
}

static HfProjection
project_plane (const HfWarp *self, const HfFormat *format, int plane)
{
  HfSiting siting = hf_format_siting (format, plane);
  HfRect source = self->sources[plane];
  HfMatrix to_positions = hf_matrix_scale_shift (
      HF_POSITION_ONE, HF_POSITION_ONE, -source.x * HF_POSITION_ONE, -source.y * HF_POSITION_ONE);
  HfMatrix matrix = hf_matrix_chain (hf_matrix_from_plane (siting), self->matrix);
  matrix = hf_matrix_chain (hf_matrix_chain (matrix, hf_matrix_to_plane (siting)), to_positions);
  matrix = hf_matrix_normalize (matrix);

  /* Nearest rounds once, at the half pixel; the others round to the nearest position. */
  HfProjection projection = {
    .bias = self->resample.method == HF_RESAMPLE_NEAREST ? 0.0f : 0.5f,
    .perspective = !hf_matrix_is_affine (matrix),
  };
  for (int i = 0; i < 9; i++) {
    bool biased = !projection.perspective && (i == 2 || i == 5);
    projection.m[i] = (float) (matrix.m[i] + (biased ? projection.bias : 0));
  }
  return projection;
}

/* A perspective's scale varies smoothly, so a coarse grid speaks for the whole plane. */
static bool
may_shrink (const HfProjection *projection, HfPlane dst)
{
  enum {
    STEPS = 8
  };
  HfMatrix matrix;

  if (!projection->perspective)
    return hf_projection_get_spread (projection).count[0] > 1;
  for (int i = 0; i < 9; i++)
    matrix.m[i] = (double) projection->m[i] / (i < 6 ? HF_POSITION_ONE : 1);
  for (int row = 0; row <= STEPS; row++) {
    for (int column = 0; column <= STEPS; column++) {
      HfPoint point = { column * (dst.width - 1.0) / STEPS, row * (dst.height - 1.0) / STEPS };
      double depth = matrix.m[6] * point.x + matrix.m[7] * point.y + matrix.m[8];
      if (depth * matrix.m[8] <= 0 || hf_matrix_get_footprint (matrix, point).count[0] > 1)
        return true;
    }
  }
  return false;
}

/* Returns whether any plane may shrink. */
static bool
plan_planes (HfWarp *self, const HfFormat *in, const HfFormat *out, HfRect source)
{
  HfFormat sampled = hf_resample_format (&self->resample, in);
  HfFormat written = hf_resample_format (&self->resample, out);
  bool shrinks = false;

  for (int i = 0; i < sampled.n_planes; i++) {
    self->sources[i] = hf_format_plane_rect (&sampled, i, source);
    self->projections[i] = project_plane (self, &sampled, i);
    shrinks |= self->resample.antialias &&
               may_shrink (&self->projections[i], hf_format_plane (&written, i));
  }
  return shrinks;
}

HfWarp *
hf_warp_new (const HfWarpParams *params, const HfFormat *in, const HfFormat *out, GError **error)
{
  HfRect frame = { 0, 0, in->width, in->height }, given = params->source_rect;
  bool has_rect = given.x || given.y || given.width || given.height;
  HfRect source = has_rect ? hf_rect_intersect (given, frame) : frame;
  HfMatrix matrix;

  if (hf_rect_is_empty (source)) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "source-rect <%d, %d, %d, %d> holds no pixel of the %dx%d frame", given.x, given.y,
                 given.width, given.height, in->width, in->height);
    return NULL;
  }
  if (!(params->zoom > 0) || !isfinite (params->zoom) || !isfinite (params->rotation)) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "zoom is %g and rotation %g; both must be finite, and zoom above 0", params->zoom,
                 params->rotation);
    return NULL;
  }
  if (!resolve_matrix (params, in, out, &matrix, error))
    return NULL;

  HfWarp *self = g_new0 (HfWarp, 1);
  self->resample = params->resample;
  self->matrix = hf_matrix_normalize (hf_matrix_chain (undo_motion (params, out), matrix));
  self->is_identity = hf_matrix_is_identity (self->matrix, 1e-13) && hf_format_equal (in, out) &&
                      source.width == in->width && source.height == in->height;
  if (!plan_planes (self, in, out, source) && self->resample.antialias) {
    self->resample.antialias = false;
    plan_planes (self, in, out, source);
  }
  return self;
}

void
hf_warp_free (HfWarp *self)
{
  hf_derived_clear (&self->phases);
  hf_converter_clear (&self->reader);
  hf_converter_clear (&self->writer);
  g_free (self);
}

HfMatrix
hf_warp_get_matrix (const HfWarp *self)
{
  return self->matrix;
}

bool
hf_warp_is_identity (const HfWarp *self)
{
  return self->is_identity;
}

void
hf_warp_add_passes (HfWarp *self, HfPasses *passes, const HfImage *src, const HfImage *dst)
{
  if (self->is_identity) {
    hf_passes_add_copy (passes, src, dst);
    return;
  }

  int first_temporary = hf_passes_count_temporaries (passes);
  HfFormat in_format = hf_resample_format (&self->resample, &src->format);
  HfFormat out_format = hf_resample_format (&self->resample, &dst->format);
  HfImage in = hf_converter_read (&self->reader, passes, src, &in_format);
  HfImage out = hf_converter_stand_in (passes, dst, &out_format);

  hf_passes_begin (passes, HF_PASS_RESAMPLE);
  for (int i = 0; i < in_format.n_planes; i++) {
    HfResampleJob *job = hf_resample_add_job (passes, &self->resample, &self->phases, &in, &out, i);
    job->sampler.src = hf_plane_crop (&in.planes[i], self->sources[i]);
    job->projection = self->projections[i];
  }
  hf_converter_write (&self->writer, passes, &out, dst);
  hf_passes_release_temporaries (passes, first_temporary);
}
