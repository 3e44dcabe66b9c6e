/* The arithmetic of converting pixels one by one. A pixel's inputs are the channels of the source
 * planes in a row, and its outputs those of the destination planes, so that one matrix reorders
 * bytes, packs or splits planes and changes colour space.
 *
 * The usual conversions of bytes are in integers. All others are in float32, by recolor.h. */
#pragma once

#include "common/pixel/light.h"

enum {
  HF_CONVERT_BITS = 13
};

typedef struct {
  int16_t gain[HF_MAX_CHANNELS][HF_MAX_CHANNELS]; /* [output][input]; 0 beyond the channels */
  int32_t offset[HF_MAX_CHANNELS];                /* includes the half that rounds */
} HfConversion;

/* The planes have one size, and hold bytes. Sources have 1, 2, 3, 4, 1+1, 1+2 or 1+1+1 channels,
 * and destinations 1, 2, 3, 4 or 1+1. */
typedef struct {
  HfConversion conversion;
  int32_t n_src, n_dst;
  HfPlane src[HF_MAX_PLANES], dst[HF_MAX_PLANES];
} HfConvertJob;

/* Gives each channel of a destination's planes, in a row, from a picture's values. */
typedef struct {
  float gain[HF_MAX_CHANNELS][HF_MAX_CHANNELS];
  float offset[HF_MAX_CHANNELS];
} HfColorMap;

enum {
  /* A premultiplied pixel is four words: three of its levels times its opacity, and then that.
   * Each is held at half its scale, which leaves room for a filter's overshoot. */
  HF_PREMULTIPLIED_SCALE = 2,
};

/* The planes have one size. Of several, the first has one channel, the second one or two, and the
 * others one. */
typedef struct {
  int32_t n_src, n_dst;
  HfPlane src[HF_MAX_PLANES], dst[HF_MAX_PLANES];
  HfColorMap
      to_signal; /* where the light changes: gives red, green and blue from 0 to 1, and alpha */
  HfLight light;
  HfColorMap map;
  bool unpremultiplies, premultiplies, dithers;
} HfRecolorJob;

HF_INLINE uint8_t
hf_convert_channel (const HfConversion *conversion, const uint8_t inputs[HF_MAX_CHANNELS],
                    int output)
{
  int32_t sum = conversion->offset[output];
  for (int i = 0; i < HF_MAX_CHANNELS; i++)
    sum += conversion->gain[output][i] * inputs[i];
  return (uint8_t) hf_clamp (sum >> HF_CONVERT_BITS, 0, 255);
}
