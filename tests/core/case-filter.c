/* Cases of scaling, converting and blurring. */
#include "tests/core/case.h"
#include "tests/core/dice.h"

#include <math.h>

static int
draw_scaled_side (GRand *dice, int side, double ratio)
{
  int scaled = (int) lround (side * ratio) + (one_in (dice, 6) ? roll (dice, -1, 1) : 0);
  return hf_clamp (scaled, 1, HF_MAX_SIZE);
}

/* Mostly gives `out` a size at some ratio to that of `in`, and else leaves it the one it has. */
static void
draw_scaled_size (GRand *dice, const HfFormat *in, HfFormat *out)
{
  static const double ratios[] = { 1, 0.5, 0.5, 2, 2, 1 / 3., 0.25, 2 / 3., 1.5, 4 / 9., 3 };
  double across = one_in (dice, 2) ? PICK (dice, ratios)
                                   : exp (roll_real (dice, one_in (dice, 3) ? -5 : -1.5, 1));
  double down = one_in (dice, 4) ? PICK (dice, ratios) : across;
  if (one_in (dice, 4) || across * in->width * down * in->height > 4096 * 2304)
    return;
  out->width = draw_scaled_side (dice, in->width, across);
  out->height = draw_scaled_side (dice, in->height, down);
}

static void
draw_scale_params (Case *self, const HfFormat *in, const HfFormat *out, bool always_weighted)
{
  static const double cubic_as[] = { -0.5, -0.5, -0.75, -1, 0 };
  GRand *dice = self->dice;
  HfScaleParams *params = &self->scale;

  params->method = roll (dice, HF_SCALE_NEAREST, HF_SCALE_LANCZOS);
  params->antialias = !one_in (dice, 3);
  params->cubic_a = PICK (dice, cubic_as);
  params->coordinates = one_in (dice, 2) ? HF_COORDINATES_HALF_PIXEL : roll (dice, 0, 2);
  params->border = one_in (dice, 3) ? HF_BORDER_REPLICATE : roll (dice, 0, HF_BORDER_RENORMALIZE);
  params->border_color = g_rand_int (dice);
  params->weight_by_alpha = one_in (dice, 4) || always_weighted;
  params->dither = one_in (dice, 4);
  if (params->scan != HF_SCAN_FRAME)
    params->coordinates = HF_COORDINATES_HALF_PIXEL;
  if (one_in (dice, 6)) {
    double aspect = exp (roll_real (dice, -1, 1)) * out->width / out->height,
           align = roll_real (dice, 0, 1);
    params->picture = hf_scale_letterbox (out, params->scan, aspect, align, align);
  }

  case_add_picture (self, "source", in);
  case_add_picture (self, "output", out);
  case_note (self,
             "method %d, antialias %d, a %g, coordinates %d, border %d, colour %08x, weighted %d, "
             "dither %d, picture %dx%d at %d,%d",
             params->method, params->antialias, params->cubic_a, params->coordinates,
             params->border, params->border_color, params->weight_by_alpha, params->dither,
             params->picture.width, params->picture.height, params->picture.x, params->picture.y);
}

static void
draw_scale (Case *self)
{
  HfFormat in = case_draw_format (self), other = case_draw_format (self), out = in;
  out.width = other.width;
  out.height = other.height;
  draw_scaled_size (self->dice, &in, &out);
  draw_scale_params (self, &in, &out, false);
}

static void
draw_convert (Case *self)
{
  HfFormat in = case_draw_format (self);
  HfFormat out = case_draw_format_sized (self, in.width, in.height);
  if (!one_in (self->dice, 4))
    draw_scaled_size (self->dice, &in, &out);
  draw_scale_params (self, &in, &out, false);
}

static void
draw_span (GRand *dice, int size, double *start, double *length)
{
  *length = one_in (dice, 3) ? size : roll_real (dice, 1, size);
  *start = roll_real (dice, 0, size - *length);
  if (one_in (dice, 2)) {
    *start = floor (*start);
    *length = floor (*length);
  }
}

/* Windows, turns and fields. */
static void
draw_framing (Case *self)
{
  GRand *dice = self->dice;
  HfScaleParams *params = &self->scale;
  HfWindow *window = &params->window;
  HfFormat in = case_draw_format (self),
           out = one_in (dice, 2) ? in : case_draw_format_sized (self, 1, 1);

  if (in.height >= 4 && one_in (dice, 2))
    params->scan = roll (dice, HF_SCAN_TOP_FIELD, HF_SCAN_FIELDS);
  int turn = roll (dice, 0, params->scan == HF_SCAN_FIELDS ? 1 : 7);
  params->turn = (HfTurn) { turn & 1, turn & 2, turn & 4 };
  draw_span (dice, in.width, &window->x, &window->width);
  draw_span (dice, in.height, &window->y, &window->height);

  out.width = (int) (params->turn.transposes ? window->height : window->width);
  out.height = (int) (params->turn.transposes ? window->width : window->height);
  HfFormat shown = out;
  draw_scaled_size (dice, &shown, &out);
  out.height = MAX (out.height, params->scan == HF_SCAN_FIELDS ? 4 : 1);
  draw_scale_params (self, &in, &out, false);
  case_note (self, "scan %d, turn %d, window %.9gx%.9g at %.9g,%.9g", params->scan, turn,
             window->width, window->height, window->x, window->y);
}

static void
draw_light (Case *self)
{
  HfFormat in = case_draw_format (self), out = case_draw_format_sized (self, in.width, in.height);
  if (one_in (self->dice, 5)) { /* the usual formats have a kernel of their own */
    in = hf_format_make ("P010_10LE", in.width, in.height);
    out = hf_format_make ("NV12", in.width, in.height);
  }
  case_draw_lighting (self, &in);
  case_draw_lighting (self, &out);
  if (one_in (self->dice, 3))
    draw_scaled_size (self->dice, &in, &out);
  draw_scale_params (self, &in, &out, false);
}

/* Between RGB and subsampled YUV of one size, which back ends have routines of their own for. */
static void
draw_subsampling (Case *self)
{
  HfFormat size = case_draw_format (self), formats[2];
  bool to_rgb = one_in (self->dice, 2);
  for (int i = 0; i < 2; i++) {
    do
      formats[i] = case_draw_format_sized (self, size.width, size.height);
    while (formats[i].model != (i == to_rgb ? HF_MODEL_RGB : HF_MODEL_YUV) ||
           formats[i].type != HF_SAMPLE_UINT8);
  }
  draw_scale_params (self, &formats[0], &formats[1], false);
}

/* Half of the sources are all but transparent, where premultiplied colours have the fewest bits. */
static void
draw_weighted (Case *self)
{
  bool alpha_leads = one_in (self->dice, 2);
  HfFormat size = case_draw_format (self);
  HfFormat in = hf_format_make (alpha_leads ? "ARGB" : "RGBA", size.width, size.height), out = in;
  draw_scaled_size (self->dice, &in, &out);
  draw_scale_params (self, &in, &out, true);
  if (one_in (self->dice, 2))
    return;

  const HfPlane *source = &case_picture (self, 0)->image.planes[0];
  for (int y = 0; y < source->height; y++) {
    for (int x = 0; x < source->width; x++) {
      uint8_t *alpha = hf_plane_at (source, x, y) + (alpha_leads ? 0 : 3);
      *alpha = (*alpha + 127) / 128;
    }
  }
  case_note (self, "the source's alpha is from 0 to 2");
}

/* From a tall strip to a wide one, which runs transposed, or the reverse, whose filter across is
 * longer than any other. */
static void
draw_lopsided (Case *self)
{
  GRand *dice = self->dice;
  int from_short = roll (dice, 1, 9),
      from_long = roll (dice, 200, one_in (dice, 4) ? HF_MAX_SIZE : 900);
  int to_short = roll (dice, 1, 9), to_long = roll (dice, 200, 500);
  bool widens = one_in (dice, 2);

  HfFormat in = case_draw_format_sized (self, widens ? from_short : from_long,
                                        widens ? from_long : from_short);
  HfFormat out = one_in (dice, 2) ? in : case_draw_format_sized (self, 1, 1);
  out.width = widens ? to_long : to_short * roll (dice, 1, 8);
  out.height = widens ? to_short : to_long;
  draw_scale_params (self, &in, &out, false);
}

static gboolean
run_scale (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  g_autoptr (HfScale) plan = hf_scale_new (&self->scale, &images[0].format, &images[1].format);
  hf_scale_add_passes (plan, passes, &images[0], &images[1]);
  return hf_passes_run (passes, error);
}

const Operation scale_operation = { "scale", draw_scale, run_scale };
const Operation convert_operation = { "convert", draw_convert, run_scale };
const Operation framing_operation = { "framing", draw_framing, run_scale };
const Operation light_operation = { "light", draw_light, run_scale };
const Operation subsampling_operation = { "subsampling", draw_subsampling, run_scale };
const Operation weighted_operation = { "weighted", draw_weighted, run_scale };
const Operation lopsided_operation = { "lopsided", draw_lopsided, run_scale };

typedef struct {
  HfScaleMethod method;
  struct {
    const char *format;
    int width, height;
  } in, out;
} Scaling;

static const Scaling rare_scalings[] = {
  /* The direct kernel as it converts. */
  { HF_SCALE_BILINEAR, { "NV12", 50, 30 }, { "RGB", 77, 41 } },
  { HF_SCALE_BILINEAR, { "NV12", 50, 30 }, { "BGRA", 77, 41 } },
  { HF_SCALE_BILINEAR, { "I420", 50, 30 }, { "RGB", 77, 41 } },
  { HF_SCALE_BILINEAR, { "I420", 50, 30 }, { "BGRA", 77, 41 } },
  /* The same on deep RGBA. */
  { HF_SCALE_AREA, { "RGBA64_LE", 282, 14 }, { "RGBA64_LE", 141, 7 } },
  /* The 4:2:0 kernels, on whole and on partial quads. */
  { HF_SCALE_BILINEAR, { "RGB", 141, 19 }, { "NV12", 141, 19 } },
  { HF_SCALE_BILINEAR, { "RGB", 32, 18 }, { "I420", 32, 18 } },
  { HF_SCALE_BILINEAR, { "ARGB", 32, 18 }, { "NV12", 32, 18 } },
  { HF_SCALE_BILINEAR, { "BGRx", 142, 21 }, { "I420", 142, 21 } },
  { HF_SCALE_BILINEAR, { "NV12", 77, 41 }, { "RGB", 77, 41 } },
  { HF_SCALE_BILINEAR, { "NV12", 77, 41 }, { "BGRA", 77, 41 } },
  { HF_SCALE_BILINEAR, { "I420", 77, 41 }, { "RGB", 77, 41 } },
  { HF_SCALE_BILINEAR, { "I420", 77, 41 }, { "BGRA", 77, 41 } },
  /* The general kernel on two and three channels. */
  { HF_SCALE_LANCZOS, { "NV12", 3000, 12 }, { "NV12", 6, 9 } },
  { HF_SCALE_LANCZOS, { "RGB", 12, 3000 }, { "RGB", 9, 6 } },
  /* The same in two strips. */
  { HF_SCALE_AREA, { "RGBA", 12, HF_MAX_SIZE }, { "RGBA", 131, 3 } },
  /* Each of HF_MMA_KERNELS in turn, some with their spans split. */
  { HF_SCALE_BILINEAR, { "GRAY8", 72, 10 }, { "GRAY8", 144, 20 } },
  { HF_SCALE_BILINEAR, { "GRAY8", 288, 40 }, { "GRAY8", 144, 20 } },
  { HF_SCALE_AREA, { "GRAY8", 1152, 160 }, { "GRAY8", 144, 20 } },
  { HF_SCALE_BICUBIC, { "GRAY8", 72, 10 }, { "GRAY8", 144, 20 } },
  { HF_SCALE_LANCZOS, { "RGB", 26, 10 }, { "RGB", 52, 20 } },
  { HF_SCALE_BICUBIC, { "RGB", 208, 80 }, { "RGB", 52, 20 } },
  { HF_SCALE_LANCZOS, { "RGB", 104, 40 }, { "RGB", 52, 20 } },
  { HF_SCALE_BICUBIC, { "GRAY8", 72, 50 }, { "GRAY8", 144, 20 } },
  { HF_SCALE_LANCZOS, { "RGB", 312, 120 }, { "RGB", 52, 20 } },
  { HF_SCALE_BICUBIC, { "RGB", 130, 50 }, { "RGB", 52, 20 } },
  { HF_SCALE_LANCZOS, { "GRAY8", 864, 120 }, { "GRAY8", 144, 20 } },
  { HF_SCALE_LANCZOS, { "RGB", 208, 240 }, { "RGB", 52, 20 } },
  { HF_SCALE_BILINEAR, { "GRAY16_LE", 72, 10 }, { "GRAY16_LE", 144, 20 } },
  { HF_SCALE_BILINEAR, { "P010_10LE", 288, 40 }, { "P010_10LE", 144, 20 } },
  { HF_SCALE_BICUBIC, { "I420_10LE", 72, 10 }, { "I420_10LE", 144, 20 } },
  { HF_SCALE_LANCZOS, { "RGBA64_LE", 26, 10 }, { "RGBA64_LE", 52, 20 } },
  { HF_SCALE_BICUBIC, { "P010_10LE", 288, 40 }, { "P010_10LE", 144, 20 } },
  { HF_SCALE_LANCZOS, { "RGBA64_LE", 104, 40 }, { "RGBA64_LE", 52, 20 } },
  { HF_SCALE_BICUBIC, { "GRAY16_LE", 72, 50 }, { "GRAY16_LE", 144, 20 } },
  { HF_SCALE_LANCZOS, { "P010_10LE", 288, 120 }, { "P010_10LE", 144, 20 } },
  { HF_SCALE_BICUBIC, { "RGBA64_LE", 130, 50 }, { "RGBA64_LE", 52, 20 } },
  { HF_SCALE_BILINEAR, { "RGBA", 38, 10 }, { "RGBA", 76, 20 } },
  { HF_SCALE_BICUBIC, { "RGBA", 38, 10 }, { "RGBA", 76, 20 } },
  { HF_SCALE_LANCZOS, { "RGBA", 140, 30 }, { "RGBA", 76, 20 } },
  { HF_SCALE_BICUBIC, { "RGBA", 38, 50 }, { "RGBA", 76, 20 } },
  { HF_SCALE_LANCZOS, { "RGBA", 38, 120 }, { "RGBA", 76, 20 } },
};
const int n_rare_scalings = G_N_ELEMENTS (rare_scalings);

static void
draw_rare_scale (Case *self)
{
  const Scaling *row = &rare_scalings[self->number % n_rare_scalings];
  HfFormat in = hf_format_make (row->in.format, row->in.width, row->in.height);
  HfFormat out = hf_format_make (row->out.format, row->out.width, row->out.height);

  self->scale = (HfScaleParams) { .method = row->method, .antialias = true, .cubic_a = -0.5 };
  self->alignment = MAX (self->alignment, 4); /* as the mma kernels need */
  if (self->number / n_rare_scalings % 2 == 1) {
    self->scale.border = HF_BORDER_CONSTANT;
    self->scale.border_color = g_rand_int (self->dice);
  }
  case_add_picture (self, "source", &in);
  case_add_picture (self, "output", &out);
  case_note (self, "method %d, border %d", row->method, self->scale.border);
}

const Operation rare_scale_operation = { "rare", draw_rare_scale, run_scale };

static void
draw_blur_params (Case *self, const HfFormat *format, bool is_short)
{
  static const double sigmas[][2] = {
    { 0, 0 }, { 0.05, 0.8 }, { 0.5, 1.5 }, { 0.5, 1.5 }, { 1, 4 },
    { 1, 4 }, { 4, 9 },      { 7, 30 },    { 7, 30 },    { 30, HF_BLUR_MAX_SIGMA }
  };
  GRand *dice = self->dice;
  HfBlurParams *params = &self->blur;

  const double *range = PICK (dice, sigmas);
  params->sigma = roll_real (dice, range[0], range[1]);
  if (is_short)
    params->radius = roll (dice, 1, 2);
  else if (one_in (dice, 6))
    params->radius = MIN ((int) ceil (3 * params->sigma), HF_BLUR_MAX_RADIUS);
  else if (one_in (dice, 3))
    params->radius = roll (dice, 1, one_in (dice, 4) ? HF_BLUR_MAX_RADIUS : 16);
  params->region_sigma = one_in (dice, 2) ? roll_real (dice, 0.01, 0.3) : 0;
  params->style = one_in (dice, 6)    ? HF_BLUR_PIXELATE
                  : one_in (dice, 16) ? HF_BLUR_FILL
                                      : HF_BLUR_GAUSSIAN;
  params->border = is_short ? HF_BORDER_REPLICATE : roll (dice, 0, HF_BORDER_WRAP_X);
  params->border_color = g_rand_int (dice);
  params->weight_by_alpha = one_in (dice, 4);
  params->by_fields = format->height >= 4 && one_in (dice, 6);
  case_note (self,
             "by fields %d, sigma %.9g, radius %d, region sigma %.9g, style %d, border %d, colour "
             "%08x, weighted %d",
             params->by_fields, params->sigma, params->radius, params->region_sigma, params->style,
             params->border, params->border_color, params->weight_by_alpha);

  for (int i = 0; i < self->n_parts; i++) {
    HfRect rect = self->shapes[i].box = case_draw_rect (self, format);
    case_note (self, "region %dx%d at %d,%d", rect.width, rect.height, rect.x, rect.y);
  }
}

static void
draw_blur (Case *self)
{
  HfFormat format = case_draw_format (self);
  /* A GPU has a kernel for these, which the draws below would seldom reach. */
  bool is_short = one_in (self->dice, 4);
  if (is_short) {
    format.width = hf_ceil_div (format.width, 8) * 8;
    self->alignment = MAX (self->alignment, 8);
  }
  case_add_picture (self, "source", &format);
  case_add_picture (self, "output", &format);
  self->n_parts = one_in (self->dice, 6) ? roll (self->dice, 1, 3) : 0;
  draw_blur_params (self, &format, is_short);
}

static void
fill_in_shapes (const Case *self, const HfImage *images, HfShape *shapes)
{
  for (int i = 0; i < self->n_parts; i++) {
    shapes[i] = self->shapes[i];
    shapes[i].mask = images[self->pictures->len - 1].planes[0];
  }
}

static gboolean
run_blur (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  g_autoptr (HfBlur) plan = hf_blur_new (&self->blur, &images[0].format);
  HfShape shapes[MAX_PARTS];

  fill_in_shapes (self, images, shapes);
  hf_blur_add_passes (plan, passes, &images[0], &images[1], shapes, self->n_parts);
  return hf_passes_run (passes, error);
}

static void
draw_blur_inside (Case *self)
{
  HfFormat format = case_draw_format (self);
  case_add_picture (self, "frame", &format);
  self->n_parts = roll (self->dice, 1, 3);
  draw_blur_params (self, &format, false);
}

static gboolean
run_blur_inside (const Case *self, HfPasses *passes, const HfImage *images, GError **error)
{
  g_autoptr (HfBlur) plan = hf_blur_new (&self->blur, &images[0].format);
  HfShape shapes[MAX_PARTS];

  fill_in_shapes (self, images, shapes);
  hf_blur_add_passes_inside (plan, passes, &images[0], shapes, self->n_parts);
  return hf_passes_run (passes, error);
}

const Operation blur_operation = { "blur", draw_blur, run_blur };
const Operation blur_inside_operation = { "blur-inside", draw_blur_inside, run_blur_inside };

static void
draw_polygon (Case *self, HfShape *shape)
{
  HfRect box = shape->box;

  shape->points = self->points;
  shape->n_points = roll (self->dice, 3, MAX_POINTS);
  shape->margin = one_in (self->dice, 2) ? 0 : roll_real (self->dice, 0, 5);
  for (int i = 0; i < shape->n_points; i++)
    self->points[i] = (HfPoint) { box.x + roll_real (self->dice, 0, 1) * (box.width - 1),
                                  box.y + roll (self->dice, 0, box.height - 1) };
}

/* The first shape may be a polygon or a mask. */
static void
draw_shapes (Case *self, const HfFormat *format)
{
  GRand *dice = self->dice;

  self->n_parts = roll (dice, 1, 3);
  draw_blur_params (self, format, false);
  for (int i = 0; i < self->n_parts; i++) {
    HfShape *shape = &self->shapes[i];
    shape->kind = roll (dice, 0, i == 0 ? HF_SHAPE_MASK : HF_SHAPE_ELLIPSE);
    shape->feather = shape->kind == HF_SHAPE_MASK || one_in (dice, 2) ? 0 : roll_real (dice, 0, 9);
    if (shape->kind == HF_SHAPE_POLYGON)
      draw_polygon (self, shape);
    case_note (self, "shape %d, feather %.9g", shape->kind, shape->feather);
  }
  if (self->shapes->kind != HF_SHAPE_MASK)
    return;

  int width = roll (dice, 1, 60), height = roll (dice, 1, 60);
  HfFormat mask = hf_format_make (one_in (dice, 4) ? "GRAY16_LE" : "GRAY8", width, height);
  case_add_picture (self, "mask", &mask);
  self->shapes->to_mask = case_draw_matrix (self, format, &mask, one_in (dice, 4));
  self->shapes->covers_unknown = one_in (dice, 2);
  case_note_matrix (self, self->shapes->to_mask);
}

static void
draw_shaped (Case *self)
{
  HfFormat format = case_draw_format (self);
  case_add_picture (self, "source", &format);
  case_add_picture (self, "output", &format);
  draw_shapes (self, &format);
}

static void
draw_shaped_inside (Case *self)
{
  HfFormat format = case_draw_format (self);
  case_add_picture (self, "frame", &format);
  draw_shapes (self, &format);
}

const Operation shaped_operation = { "shaped", draw_shaped, run_blur };
const Operation shaped_inside_operation = { "shaped-inside", draw_shaped_inside, run_blur_inside };
