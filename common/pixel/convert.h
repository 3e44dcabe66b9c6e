/* The arithmetic of converting pixels one by one. A pixel's inputs are the channels of the source
 * planes in a row, and its outputs those of the destination planes, so that one matrix reorders
 * bytes, packs or splits planes and changes colour space. */
#pragma once

#include "common/pixel/plane.h"

enum {
  HF_CONVERT_BITS = 13
};

typedef struct {
  int16_t gain[HF_MAX_CHANNELS][HF_MAX_CHANNELS]; /* [output][input]; 0 beyond the channels */
  int32_t offset[HF_MAX_CHANNELS];                /* includes the half that rounds */
} HfConversion;

/* The planes have one size. Sources have 1, 2, 3, 4, 1+1, 1+2 or 1+1+1 channels, and destinations
 * 1, 2, 3, 4 or 1+1. */
typedef struct {
  HfConversion conversion;
  int32_t n_src, n_dst;
  HfPlane src[HF_MAX_PLANES], dst[HF_MAX_PLANES];
} HfConvertJob;

HF_INLINE uint8_t
hf_convert_channel (const HfConversion *conversion, const uint8_t inputs[HF_MAX_CHANNELS],
                    int output)
{
  int32_t sum = conversion->offset[output];
  for (int i = 0; i < HF_MAX_CHANNELS; i++)
    sum += conversion->gain[output][i] * inputs[i];
  return (uint8_t) hf_clamp (sum >> HF_CONVERT_BITS, 0, 255);
}
