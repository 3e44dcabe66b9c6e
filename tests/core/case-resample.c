/* Cases of warping and remapping. */
#include "common/remap.h"
#include "tests/core/case.h"
#include "tests/core/dice.h"
#include "tests/core/npy.h"

#include <math.h>

static void
draw_sampling (Case *self, HfFormat *in, HfFormat *out)
{
  GRand *dice = self->dice;
  bool is_weighted = one_in (dice, 4);
  *in = case_draw_format (self);
  if (is_weighted && one_in (dice, 2))
    *in = hf_format_make (one_in (dice, 2) ? "ARGB" : "RGBA", in->width, in->height);
  *out = *in;
  if (one_in (dice, 2)) {
    HfFormat other = case_draw_format (self);
    out->width = other.width;
    out->height = other.height;
  }
  case_add_picture (self, "source", in);
  case_add_picture (self, "output", out);

  HfResampleParams *params = &self->warp.resample;
  params->method = one_in (dice, 4) ? HF_RESAMPLE_BILINEAR : roll (dice, 0, HF_RESAMPLE_LANCZOS);
  params->border = one_in (dice, 4) ? HF_BORDER_CONSTANT : roll (dice, 0, HF_BORDER_WRAP_X);
  params->border_color = g_rand_int (dice);
  params->weight_by_alpha = is_weighted;
  case_note (self, "method %d, border %d, colour %08x, weighted %d", params->method, params->border,
             params->border_color, params->weight_by_alpha);
}

static void
draw_corners (Case *self, const HfFormat *in, const HfFormat *out)
{
  self->warp.corners_are_output = in->width > 1 && in->height > 1 && one_in (self->dice, 2);
  const HfFormat *frame = self->warp.corners_are_output ? out : in;

  case_note (self, "corners of the output %d", self->warp.corners_are_output);
  self->warp.has_corners = true;
  for (int i = 0; i < 4; i++) {
    HfPoint *corner = &self->warp.corners[i];
    corner->x = frame->width * ((i == 1 || i == 2) + roll_real (self->dice, -0.15, 0.15));
    corner->y = frame->height * ((i >= 2) + roll_real (self->dice, -0.15, 0.15));
    case_note (self, "corner %.9g,%.9g", corner->x, corner->y);
  }
}

static void
draw_warp (Case *self)
{
  GRand *dice = self->dice;
  HfWarpParams *params = &self->warp;
  HfFormat in, out;
  draw_sampling (self, &in, &out);

  params->matrix =
      one_in (dice, 20) ? HF_MATRIX_IDENTITY : case_draw_matrix (self, &out, &in, one_in (dice, 3));
  HfMatrix inverse, back;
  if (one_in (dice, 6) && hf_matrix_invert (params->matrix, &inverse) &&
      hf_matrix_invert (inverse, &back)) {
    params->matrix = inverse;
    params->input_to_output = true;
  }
  if (one_in (dice, 8))
    for (int i = 0; i < 9; i++)
      params->matrix.m[i] *= -2;
  if (one_in (dice, 10) && out.width > 1 && out.height > 1)
    draw_corners (self, &in, &out);
  if (one_in (dice, 8))
    params->translation = (HfPoint) { roll_real (dice, -9, 9), roll_real (dice, -9, 9) };
  params->pixel_aspect = one_in (dice, 2) ? 1 : roll_real (dice, 0.7, 1.5);
  case_note (self, "translation %.9g,%.9g, pixel aspect %.9g", params->translation.x,
             params->translation.y, params->pixel_aspect);
  params->rotation = one_in (dice, 8) ? roll_real (dice, -180, 180) : 0;
  params->zoom = one_in (dice, 8) ? roll_real (dice, 0.7, 2) : 1;
  if (one_in (dice, 8)) {
    HfRect rect = case_draw_rect (self, &in);
    if (!hf_rect_is_empty (hf_rect_intersect (rect, (HfRect) { 0, 0, in.width, in.height })))
      params->source_rect = rect;
  }

  case_note_matrix (self, params->matrix);
  case_note (self, "input to output %d, rotation %.9g, zoom %.9g, source %dx%d at %d,%d",
             params->input_to_output, params->rotation, params->zoom, params->source_rect.width,
             params->source_rect.height, params->source_rect.x, params->source_rect.y);
}

static gboolean
run_warp (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  g_autoptr (HfWarp) plan = hf_warp_new (&self->warp, &images[0].format, &images[1].format, error);
  if (!plan)
    return FALSE;
  hf_warp_add_passes (plan, passes, &images[0], &images[1]);
  return hf_passes_run (passes, error);
}

const Operation warp_operation = { "warp", draw_warp, run_warp };

/* Quarter turns and flips by nearest, which back ends have routines of their own for. Some leave a
 * margin of the source out, and some reach one pixel beyond it. */
static void
draw_turn (Case *self)
{
  GRand *dice = self->dice;
  HfFormat in = case_draw_format (self), out = in;
  bool transposes = one_in (dice, 2);
  int sizes[] = { in.width, in.height };
  HfMatrix matrix = { { [8] = 1 } };

  for (int axis = 0; axis < 2; axis++) {
    int margin = one_in (dice, 2) ? 0 : roll (dice, 0, sizes[axis] / 4);
    int first = one_in (dice, 10) ? roll (dice, -1, margin + 1) : roll (dice, 0, margin);
    bool backwards = one_in (dice, 2);
    sizes[axis] -= margin;
    matrix.m[3 * axis + (axis != transposes)] = backwards ? -1 : 1;
    matrix.m[3 * axis + 2] = backwards ? first + sizes[axis] - 1 : first;
  }
  out.width = sizes[transposes];
  out.height = sizes[!transposes];
  case_add_picture (self, "source", &in);
  case_add_picture (self, "output", &out);
  self->warp =
      (HfWarpParams) { .resample.method = HF_RESAMPLE_NEAREST, .matrix = matrix, .zoom = 1 };
  case_note_matrix (self, matrix);
}

const Operation turn_operation = { "turn", draw_turn, run_warp };

/* A lens's bend after a matrix, with positions that are shaken, missing or far away among them. */
static void
draw_remap (Case *self)
{
  static const double shakes[] = { 0, 0, 0, 1, 40, 3000 };
  static const int rarities[] = { 0, 0, 3000, 20 };
  GRand *dice = self->dice;
  HfFormat in, out;
  draw_sampling (self, &in, &out);

  HfMatrix matrix = case_draw_matrix (self, &out, &in, false);
  double bend = roll_real (dice, -0.4, 0.4), shake = PICK (dice, shakes);
  int rarity = PICK (dice, rarities);
  case_note_matrix (self, matrix);
  case_note (self, "bend %g, shake %g, one stray in %d", bend, shake, rarity);

  float *next;
  self->map = npy_map_new (out.width, out.height, &next);
  self->positions = next;
  for (int y = 0; y < out.height; y++) {
    for (int x = 0; x < out.width; x++) {
      double dx = (double) x / out.width - 0.5, dy = (double) y / out.height - 0.5;
      double swell = bend * (dx * dx + dy * dy);
      HfPoint point = hf_matrix_apply (
          matrix, (HfPoint) { x + swell * dx * out.width, y + swell * dy * out.height });
      bool stray = rarity > 0 && one_in (dice, rarity);
      double reach = !stray ? shake : self->flags & CASE_WILD ? 2e6 : 1e5;
      if (reach > 0) {
        point.x += roll_real (dice, -reach, reach);
        point.y += roll_real (dice, -reach, reach);
      }
      *next++ = stray && one_in (dice, 4) ? NAN : (float) point.x;
      *next++ = stray && one_in (dice, 4) ? INFINITY : (float) point.y;
    }
  }
}

static gboolean
run_remap (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  g_autoptr (HfMap) map = hf_map_load (&(HfMapSource) { .data = self->map }, error);
  if (!map)
    return FALSE;
  g_autoptr (HfRemap) plan =
      hf_remap_new (&(HfRemapParams) { self->warp.resample, map, .look.zoom = 1 },
                    &images[0].format, &images[1].format, error);
  if (!plan)
    return FALSE;
  hf_remap_add_passes (plan, passes, &images[0], &images[1]);
  return hf_passes_run (passes, error);
}

const Operation remap_operation = { "remap", draw_remap, run_remap };

static void
draw_antialias (Case *self)
{
  if (one_in (self->dice, 3)) {
    draw_remap (self);
  } else {
    draw_warp (self);
    self->warp.zoom = roll_real (self->dice, 0.4, 1);
    case_note (self, "but zoom %.9g", self->warp.zoom);
  }
  self->warp.resample.antialias = true;

  /* A pixel can take a thousand samples, and many of those with many taps take plain C minutes. */
  const HfFormat *out = &case_picture (self, 1)->image.format;
  if (out->width * out->height > 20000 && self->warp.resample.method > HF_RESAMPLE_BILINEAR) {
    self->warp.resample.method = HF_RESAMPLE_BILINEAR;
    case_note (self, "but bilinear");
  }
}

static gboolean
run_antialias (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  return (self->map ? run_remap : run_warp) (self, passes, images, error);
}

const Operation antialias_operation = { "antialias", draw_antialias, run_antialias };

static void
draw_view (Case *self)
{
  static const int n_terms[] = { 4, 5, 8, 12, 14 };
  GRand *dice = self->dice;
  HfFormat in, out;
  draw_sampling (self, &in, &out);

  double reach = one_in (dice, 2) ? 200 : 20,
         focal = MAX (in.width, in.height) * roll_real (dice, 0.3, 1);
  self->warp.resample.antialias = one_in (dice, 6);
  self->lens_model = roll (dice, HF_LENS_PINHOLE, HF_LENS_EQUIRECTANGULAR);
  self->look.zoom = roll_real (dice, 0.6, 3);
  self->look.yaw = roll_real (dice, -reach, reach);
  self->look.pitch = roll_real (dice, -reach, reach);
  self->look.roll = roll_real (dice, -reach, reach);
  self->look.fov = one_in (dice, 3) ? 0 : roll_real (dice, 1, 150);

  GString *text = g_string_new (NULL);
  g_string_printf (text, "{K: [%g, 0, %d, 0, %g, %d, 0, 0, 1], xi: %g, resolution: [%d, %d], D: [",
                   focal, in.width / 2, focal, in.height / 2,
                   self->lens_model == HF_LENS_OMNIDIRECTIONAL ? roll_real (dice, 0.5, 2) : 0,
                   in.width, in.height);
  for (int left = self->lens_model == HF_LENS_FISHEYE ? 4 : PICK (dice, n_terms); left > 0; left--)
    g_string_append_printf (text, "%g%s", roll_real (dice, -0.05, 0.05), left > 1 ? ", " : "]}");
  case_note (self, "lens %d, %s, yaw %g", self->lens_model, text->str, self->look.yaw);
  self->map = g_string_free_to_bytes (text);
}

/* The second look must replace all that the first has left. */
static gboolean
run_view (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  HfMapSource source = { .data = self->lens_model == HF_LENS_EQUIRECTANGULAR ? NULL : self->map,
                         .lens_model = self->lens_model };
  g_autoptr (HfMap) map = hf_map_load (&source, error);
  g_autoptr (HfRemap) plan =
      map ? hf_remap_new (&(HfRemapParams) { self->warp.resample, map, .look.zoom = 1 },
                          &images[0].format, &images[1].format, error)
          : NULL;

  for (int look = 0; plan && look < 2; look++) {
    hf_remap_add_passes (plan, passes, &images[0], &images[1]);
    if (!hf_passes_run (passes, error) || !hf_remap_set_look (plan, &self->look, error))
      return FALSE;
  }
  return plan != NULL;
}

const Operation view_operation = { "view", draw_view, run_view };
