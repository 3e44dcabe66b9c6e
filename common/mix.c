#include "common/mix.h"

#include "common/color.h"

enum {
  /* As compositor draws them. */
  SQUARE = 8,
  DARK = 80,
  LIGHT = 160,
  /* Cutting a rectangle round more layers than this takes longer than drawing it. */
  MAX_PIECES = 256,
};

struct HfMix {
  HfComposite *composite;
  HfConverter checker_reader, packer;
  uint8_t *checker; /* grey, of the size in `checker_format` */
  HfFormat checker_format;
  HfDerived shared_checker;
};

HfMix *
hf_mix_new (void)
{
  HfMix *self = g_new0 (HfMix, 1);
  self->composite = hf_composite_new ();
  return self;
}

void
hf_mix_free (HfMix *self)
{
  hf_composite_free (self->composite);
  hf_converter_clear (&self->checker_reader);
  hf_converter_clear (&self->packer);
  hf_derived_clear (&self->shared_checker);
  g_free (self->checker);
  g_free (self);
}

/* Whether the layers hide all of a rectangle. It gives up when `pieces` runs out. */
static bool
is_covered (HfRect rect, const HfFormat *frame, const HfLayer *layers, int n_layers, int *pieces)
{
  if (hf_rect_is_empty (rect))
    return true;

  for (int i = 0; i < n_layers && --*pieces > 0; i++) {
    HfRect hole = layers[i].subject
                      ? (HfRect) { 0 }
                      : hf_rect_intersect (rect, hf_layer_get_cover (&layers[i], frame));
    if (hf_rect_is_empty (hole))
      continue;
    HfRect rest[4];
    hf_rect_cut_hole (rect, hole, rest);
    for (int j = 0; j < 4; j++)
      if (!is_covered (rest[j], frame, layers + i + 1, n_layers - i - 1, pieces))
        return false;
    return true;
  }
  return false;
}

bool
hf_mix_shows_layer (const HfFormat *frame, const HfLayer *layers, int n_layers, int index)
{
  int pieces = MAX_PIECES;
  return layers[index].alpha > 0 && !is_covered (hf_layer_get_bounds (&layers[index], frame), frame,
                                                 layers + index + 1, n_layers - index - 1, &pieces);
}

static void
add_checker (HfMix *self, HfPasses *passes, const HfImage *frame)
{
  HfFormat grey = hf_format_grey (frame->format.width, frame->format.height);
  gsize size = (gsize) grey.width * grey.height;
  grey.limited_range = frame->format.limited_range;

  if (!hf_format_equal (&grey, &self->checker_format)) {
    hf_derived_clear (&self->shared_checker);
    self->checker = g_realloc (self->checker, size);
    self->checker_format = grey;
    for (gsize i = 0; i < size; i++)
      self->checker[i] = (i % grey.width / SQUARE + i / grey.width / SQUARE) % 2 ? LIGHT : DARK;
  }
  uint8_t *data = (uint8_t *) hf_passes_share (passes, self->checker, size, &self->shared_checker);
  HfImage image = hf_image_lay_out (&grey, 1, data);
  hf_converter_scale (&self->checker_reader, passes, &image, (HfWindow) { 0 }, (HfRect) { 0 },
                      frame);
}

void
hf_mix_add_passes (HfMix *self, HfPasses *passes, const HfImage *frame, HfBackground background,
                   const HfLayer *layers, int n_layers)
{
  static const guint32 colors[] = { [HF_BACKGROUND_BLACK] = 0xff000000,
                                    [HF_BACKGROUND_WHITE] = 0xffffffff,
                                    [HF_BACKGROUND_TRANSPARENT] = 0 };
  int first_temporary = hf_passes_count_temporaries (passes), pieces = MAX_PIECES;
  HfFormat format = hf_format_unpacked (&frame->format);
  HfImage unpacked = hf_converter_stand_in (passes, frame, &format);
  HfRect whole = { 0, 0, format.width, format.height };

  if (!is_covered (whole, &format, layers, n_layers, &pieces)) {
    if (background == HF_BACKGROUND_CHECKER)
      add_checker (self, passes, &unpacked);
    else
      hf_passes_add_fill (passes, &unpacked, whole, colors[background]);
  }
  hf_composite_add_passes (self->composite, passes, &unpacked, layers, n_layers);
  hf_converter_write (&self->packer, passes, &unpacked, frame);
  hf_passes_release_temporaries (passes, first_temporary);
}
