#include "common/view.h"

#include "common/maps/keys.h"

#include <float.h>
#include <math.h>

#define RADIANS (G_PI / 180)
#define DEFAULT_FOV 90

enum {
  LIMIT_STEPS = 4096
};

static double
distort_radius (const HfLens *lens, double radius)
{
  const double *k = lens->coefficients;
  double s = radius * radius;

  if (lens->model == HF_LENS_FISHEYE)
    return radius * (1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3]))));
  return radius * (1 + s * (k[0] + s * (k[1] + s * k[4]))) /
         (1 + s * (k[5] + s * (k[6] + s * k[7])));
}

/* A rational model may have a pole that its numerator all but cancels. The curve goes on behind
 * that, so only a fall that lasts counts. */
double
hf_lens_find_limit (const HfLens *lens)
{
  bool is_fisheye = lens->model == HF_LENS_FISHEYE;
  double last = 0, peak = 0;

  if (lens->field > 0)
    return lens->field / 2 * RADIANS;
  for (int i = 1, falls = 0; i < LIMIT_STEPS; i++) {
    double angle = G_PI * i / LIMIT_STEPS, radius = is_fisheye ? angle : tan (angle / 2);
    double distorted = distort_radius (lens, radius);
    falls = distorted < last ? falls + 1 : 0;
    peak = falls ? peak : radius;
    last = distorted;
    if (falls > LIMIT_STEPS / 32)
      return is_fisheye ? peak : peak * peak;
  }
  return FLT_MAX;
}

static HfMatrix
stretch (double scale_x, double scale_y)
{
  return hf_matrix_scale_shift (scale_x, scale_y, (scale_x - 1) / 2, (scale_y - 1) / 2);
}

/* From the calibration's pixels to the frame's, or back. */
static HfMatrix
rescale (const HfViewer *self, double power)
{
  if (self->lens.width == 0)
    return HF_MATRIX_IDENTITY;
  return stretch (pow ((double) self->in_width / self->lens.width, power),
                  pow ((double) self->in_height / self->lens.height, power));
}

/* From the ideal image plane to a sensor that is turned about x and then y. */
static HfMatrix
tilt (double tau_x, double tau_y)
{
  double cx = cos (tau_x), sx = sin (tau_x), cy = cos (tau_y), sy = sin (tau_y);
  return (HfMatrix) { { cx, 0, 0, -sx * sy, cy, 0, sy, -cy * sx, cy * cx } };
}

/* Turns axis `from` towards axis `to`. */
static HfMatrix
turn (int from, int to, double degrees)
{
  HfMatrix matrix = HF_MATRIX_IDENTITY;
  double angle = fmod (degrees, 360) * RADIANS;

  matrix.m[4 * from] = matrix.m[4 * to] = cos (angle);
  matrix.m[3 * to + from] = sin (angle);
  matrix.m[3 * from + to] = -sin (angle);
  return matrix;
}

/* From the output's pixels to rays of the unturned view. */
static HfMatrix
unproject (const HfViewer *self, double fov)
{
  HfMatrix centre =
      hf_matrix_scale_shift (1, 1, (1 - self->out_width) / 2.0, (1 - self->out_height) / 2.0);

  if (fov > 0 || hf_lens_is_ideal (&self->lens)) {
    double step = 2 * tan ((fov > 0 ? fov : DEFAULT_FOV) / 2 * RADIANS) / self->out_width;
    return hf_matrix_chain (centre, hf_matrix_scale_shift (step, step / self->pixel_aspect, 0, 0));
  }

  double ratio = (double) self->in_width / self->out_width;
  HfMatrix matrix =
      hf_matrix_chain (centre, hf_matrix_scale_shift (ratio, ratio, (self->in_width - 1) / 2.0,
                                                      (self->in_height - 1) / 2.0));
  return hf_matrix_chain (hf_matrix_chain (matrix, rescale (self, -1)), self->lens.output_to_ray);
}

static HfMatrix
find_rays (const HfViewer *self, const HfLook *look)
{
  enum {
    RIGHT,
    DOWN,
    AHEAD
  };
  HfMatrix matrix = hf_matrix_chain (unproject (self, look->fov),
                                     hf_matrix_scale_shift (1 / look->zoom, 1 / look->zoom, 0, 0));

  matrix = hf_matrix_chain (matrix, turn (RIGHT, DOWN, look->roll));
  matrix = hf_matrix_chain (matrix, turn (DOWN, AHEAD, look->pitch));
  matrix = hf_matrix_chain (matrix, turn (AHEAD, RIGHT, look->yaw));
  return hf_lens_is_ideal (&self->lens) ? matrix : hf_matrix_chain (matrix, self->lens.unrectify);
}

/* From the lens's distorted points to the frame's pixels. */
static HfMatrix
find_sensor (const HfViewer *self)
{
  const HfLens *lens = &self->lens;
  double width = self->in_width, height = self->in_height, x = (width - 1) / 2,
         y = (height - 1) / 2;

  if (lens->model == HF_LENS_EQUIRECTANGULAR)
    return hf_matrix_scale_shift (width / (2 * G_PI), height / G_PI, x, y);
  if (lens->field > 0) {
    double focal = MIN (width, height) / (lens->field * RADIANS);
    return hf_matrix_scale_shift (focal, focal, x, y);
  }

  /* OpenCV's maps leave the camera's skew out of this step, except in its omnidir module. */
  HfMatrix camera = lens->camera;
  if (lens->model != HF_LENS_OMNIDIRECTIONAL)
    camera.m[1] = 0;
  camera = hf_matrix_chain (tilt (lens->coefficients[12], lens->coefficients[13]), camera);
  return hf_matrix_chain (camera, rescale (self, 1));
}

/* Whatever OpenCV would show of the calibration's own view stays, even where that is folded. */
static double
find_limit (const HfViewer *self, const HfLook *look)
{
  HfMatrix rays = find_rays (self, &(HfLook) { .zoom = look->zoom });
  const double *m = rays.m;
  double limit = self->limit;

  for (int corner = 0; corner < 4 && look->fov == 0 && !hf_lens_is_ideal (&self->lens); corner++) {
    double x = corner % 2 ? self->out_width : -1, y = corner / 2 ? self->out_height : -1;
    double angle = atan2 (hypot (m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]),
                          m[6] * x + m[7] * y + m[8]);
    double square = pow (tan (MIN (angle, G_PI / 2)), 2);
    limit = MAX (limit, self->lens.model == HF_LENS_FISHEYE ? angle : square);
  }
  return limit;
}

static float
narrow (double value)
{
  return (float) CLAMP (value, -FLT_MAX, FLT_MAX);
}

HfView
hf_viewer_look (const HfViewer *self, const HfLook *look, HfSiting siting)
{
  const HfLens *lens = &self->lens;
  HfView view = {
    lens->model,
    self->out_width / 2 / siting.step_x,
    self->out_height / 2 / siting.step_y,
    .xi = narrow (lens->xi),
    .limit = narrow (find_limit (self, look)),
    .least_cosine = narrow (lens->xi > 1 ? -1 / lens->xi : -lens->xi),
    .is_plain = hf_are_zero (lens->coefficients + 5, HF_LENS_MAX_COEFFICIENTS - 5),
    .origin = { self->in_width / 2 / siting.step_x * HF_POSITION_ONE,
                self->in_height / 2 / siting.step_y * HF_POSITION_ONE },
  };
  HfMatrix to_ray = hf_matrix_chain (hf_matrix_scale_shift (1, 1, view.middle_x, view.middle_y),
                                     hf_matrix_from_plane (siting));
  HfMatrix to_frame = hf_matrix_chain (find_sensor (self), hf_matrix_to_plane (siting));

  to_ray = hf_matrix_chain (to_ray, find_rays (self, look));
  to_frame =
      hf_matrix_chain (to_frame, hf_matrix_scale_shift (HF_POSITION_ONE, HF_POSITION_ONE,
                                                        0.5 - view.origin.x, 0.5 - view.origin.y));
  for (int i = 0; i < 9; i++) {
    view.to_ray[i] = narrow (to_ray.m[i]);
    view.to_frame[i] = narrow (to_frame.m[i]);
  }
  for (int i = 0; i < HF_VIEW_COEFFICIENTS; i++)
    view.k[i] = narrow (lens->coefficients[i]);
  return view;
}

bool
hf_viewer_is_identity (const HfViewer *self, const HfLook *look)
{
  HfMatrix matrix = hf_matrix_chain (find_rays (self, look), find_sensor (self));
  bool is_identity = self->lens.model == HF_LENS_PINHOLE &&
                     hf_are_zero (self->lens.coefficients, HF_LENS_MAX_COEFFICIENTS);

  return is_identity && hf_matrix_is_identity (matrix, 1e-10);
}
