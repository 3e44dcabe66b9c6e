#include "common/maps/lens.h"

#include "common/cpu/parallel.h"
#include "common/maps/reader.h"

#include <stdlib.h>

enum {
  RUN_PIXELS = 256
};

static HfPoint
centre_offsets (const HfLens *self, double width, double height)
{
  return (HfPoint) { fabs ((self->camera.m[2] + 0.5) / MAX (width, 1) - 0.5),
                     fabs ((self->camera.m[5] + 0.5) / MAX (height, 1) - 0.5) };
}

double
hf_lens_centre_offset (const HfLens *self, double width, double height)
{
  HfPoint offsets = centre_offsets (self, width, height);
  return MAX (offsets.x, offsets.y);
}

/* A wrong size moves the centre along both axes. A shifted lens or a cropped sensor may move it far
 * along one. */
static gboolean
check_centre (const HfLens *self, int width, int height, GError **error)
{
  HfPoint offsets = centre_offsets (self, width, height);
  if (MIN (offsets.x, offsets.y) <= HF_LENS_MAX_CENTRE_OFFSET && MAX (offsets.x, offsets.y) < 0.5)
    return TRUE;
  return HF_REFUSE (
      error,
      "gives no picture size, and its centre (%g, %g) is far from the middle of frames of %dx%d; "
      "add the size that it was made at as image_width and image_height",
      self->camera.m[2], self->camera.m[5], width, height);
}

gboolean
hf_lens_check_size (const HfLens *self, int width, int height, GError **error)
{
  if (self->width == 0)
    return check_centre (self, width, height, error);

  /* Less than a pixel off is rounding, as from 1920x1080 to 854x480. */
  int skew = abs (width * self->height - height * self->width);
  if (skew >= MAX (self->width, self->height))
    return HF_REFUSE (error,
                      "was calibrated at %dx%d, and the frames are %dx%d, which is another "
                      "aspect; calibrate the camera in the mode that it is used in",
                      self->width, self->height, width, height);
  return TRUE;
}

static HfMatrix
stretch (double scale_x, double scale_y)
{
  return hf_matrix_scale_shift (scale_x, scale_y, (scale_x - 1) / 2, (scale_y - 1) / 2);
}

/* From the ideal image plane to a sensor that is turned about x and then y. */
static HfMatrix
tilt (double tau_x, double tau_y)
{
  double cx = cos (tau_x), sx = sin (tau_x), cy = cos (tau_y), sy = sin (tau_y);
  return (HfMatrix) { { cx, 0, 0, -sx * sy, cy, 0, sy, -cy * sx, cy * cx } };
}

/* hf_matrix_apply, inlined. What lies behind the camera has no position. */
static inline HfPoint
project (const HfMatrix *matrix, double x, double y)
{
  const double *m = matrix->m;
  double depth = m[6] * x + m[7] * y + m[8];
  double scale = depth > 0 ? 1 / depth : NAN;
  return (HfPoint) { (m[0] * x + m[1] * y + m[2]) * scale, (m[3] * x + m[4] * y + m[5]) * scale };
}

static inline HfPoint
distort_pinhole (const double *k, HfPoint ray)
{
  double x = ray.x, y = ray.y, r2 = x * x + y * y;
  double radial =
      (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
  return (HfPoint) {
    x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x) + r2 * (k[8] + r2 * k[9]),
    y * radial + 2 * k[3] * x * y + k[2] * (r2 + 2 * y * y) + r2 * (k[10] + r2 * k[11]),
  };
}

static inline HfPoint
distort_fisheye (const double *k, HfPoint ray)
{
  double r = sqrt (ray.x * ray.x + ray.y * ray.y);
  double angle = atan (r), a2 = angle * angle;
  double radial = angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));
  double scale = r > 0 ? radial / r : 1;
  return (HfPoint) { ray.x * scale, ray.y * scale };
}

typedef struct {
  const HfLens *lens;
  HfMatrix to_ray, to_frame;
  int width;
  HfPosition *positions;
} Fill;

/* One short loop for each step keeps many pixels' divisions in flight. */
static void
fill_run (Fill fill, int left, int y, int count)
{
  const double *k = fill.lens->coefficients;
  HfPosition *positions = fill.positions + (gsize) y * fill.width + left;
  HfPoint run[RUN_PIXELS];

  for (int i = 0; i < count; i++)
    run[i] = project (&fill.to_ray, left + i, y);
  for (int i = 0; i < count; i++)
    run[i] = fill.lens->fisheye ? distort_fisheye (k, run[i]) : distort_pinhole (k, run[i]);
  for (int i = 0; i < count; i++) {
    HfPoint point = project (&fill.to_frame, run[i].x, run[i].y);
    positions[i] = hf_position_round (point.x, point.y);
  }
}

static void
fill_row (int y, gpointer data)
{
  const Fill *fill = data;
  for (int left = 0; left < fill->width; left += RUN_PIXELS)
    fill_run (*fill, left, y, MIN (fill->width - left, RUN_PIXELS));
}

void
hf_lens_fill (const HfLens *self, int width, int height, double zoom, int n_threads,
              HfPosition *positions)
{
  const double *k = self->coefficients, *camera = self->camera.m;
  double scale_x = self->width ? (double) width / self->width : 1;
  double scale_y = self->height ? (double) height / self->height : 1;

  HfMatrix to_ray = hf_matrix_chain (stretch (1 / scale_x, 1 / scale_y), self->output_to_ray);
  to_ray = hf_matrix_chain (to_ray, hf_matrix_scale_shift (1 / zoom, 1 / zoom, 0, 0));
  to_ray = hf_matrix_chain (to_ray, self->unrectify);

  /* OpenCV's maps leave the camera's skew out of this step. */
  HfMatrix to_frame = hf_matrix_scale_shift (camera[0], camera[4], camera[2], camera[5]);
  to_frame = hf_matrix_chain (tilt (k[12], k[13]), to_frame);
  to_frame = hf_matrix_chain (to_frame, stretch (scale_x, scale_y));

  hf_parallel_for (height, n_threads, fill_row,
                   &(Fill) { self, to_ray, to_frame, width, positions });
}
