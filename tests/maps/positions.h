#pragma once

#include "common/remap.h"
#include "tests/core/formats.h"

/* What a remap of such frames samples. A lens's output has their size too. */
static inline GBytes *
find_positions (const HfMap *map, int width, int height, HfLook look, GError **error)
{
  HfFormat in = hf_format_make ("GRAY8", width, height), out = in;
  hf_map_get_size (map, &out.width, &out.height);

  g_autoptr (HfRemap) remap =
      hf_remap_new (&(HfRemapParams) { .map = map, .look = look }, &in, &out, error);
  return remap ? g_bytes_new (hf_remap_get_positions (remap)->positions,
                              (gsize) out.width * out.height * sizeof (HfPosition))
               : NULL;
}
