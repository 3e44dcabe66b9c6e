/* The sampling of layer-pixel.h for planes of bytes, cut in two so that a thread can load for
 * several samples before it uses the first. */
#pragma once

#include "hip/kernels/prelude.h"

#include "common/layer-pixel.h"

/* hf_clamp_float from zero, and hf_span, in the instructions that a GPU has for them. */
HF_INLINE float
clamp (float value, float high)
{
  return __builtin_fminf (__builtin_fmaxf (value, 0.0f), high);
}

HF_INLINE HfSpan
span_of (float position, int32_t size)
{
  float held = clamp (position, (float) (size - 1));
  int32_t low = (int32_t) held;
  return { low, hf_min (low + 1, size - 1), held - (float) low };
}

/* The same where the taps must lie side by side. A fraction of one between two bytes is exact. */
HF_INLINE HfSpan
pair_span_of (float position, int32_t size)
{
  float held = clamp (position, (float) (size - 1));
  int32_t low = hf_min ((int32_t) held, size - 2);
  return { low, low + 1, held - (float) low };
}

/* The two rows of taps around a position: a word for each, or for RGB the words that hold them. */
struct Taps {
  uint32_t words[2][3];
  HfSpan across, down;
};

/* Rows of three or four channels are whole, aligned words; one of one channel is two bytes or more.
 */
template <int CHANNELS>
HF_INLINE Taps
load_taps (const HfPlane &plane, float x, float y)
{
  Taps taps = { {},
                CHANNELS == 4 ? span_of (x, plane.width) : pair_span_of (x, plane.width),
                span_of (y, plane.height) };
  uint32_t byte = taps.across.low * CHANNELS;

  for (int j = 0; j < 2; j++) {
    uint32_t row = (j ? taps.down.high : taps.down.low) * plane.stride;
    const uint8_t *first =
        in_device_memory (plane.data) + (row + (CHANNELS == 3 ? byte & ~3u : byte));
    const uint32_t *words = (const uint32_t *) first;
    if (CHANNELS == 1) {
      taps.words[j][0] = first[0];
      taps.words[j][1] = first[1];
    } else if (CHANNELS == 3) {
      taps.words[j][0] = words[0];
      taps.words[j][1] = words[1];
      taps.words[j][2] = byte % 4 == 3 ? words[2] : 0;
    } else {
      taps.words[j][0] = words[0];
      taps.words[j][1] = words[taps.across.high - taps.across.low];
    }
  }
  return taps;
}

template <int CHANNELS>
HF_INLINE void
mix_taps (const Taps &taps, int alpha, float values[HF_MAX_CHANNELS])
{
  float floats[4][HF_MAX_CHANNELS] = {};
  for (int j = 0; j < 2; j++) {
    uint32_t run[2] = { taps.words[j][0], taps.words[j][1] };
    for (int i = 0; CHANNELS == 3 && i < 2; i++)
      run[i] = shift_bytes (taps.words[j][i], taps.words[j][i + 1], taps.across.low * CHANNELS);
    for (int i = 0; i < 2 * CHANNELS; i++) {
      int byte = CHANNELS == 1 ? 4 * i : i;
      floats[2 * j + i / CHANNELS][i % CHANNELS] = byte_to_float (run[byte / 4], byte % 4);
    }
  }
  hf_mix_taps (floats, taps.across, taps.down, alpha, values);
}

HF_INLINE float
sample_profile (const float *profile, int32_t size, float position)
{
  const float *values = (const float *) in_device_memory ((const uint8_t *) profile);
  HfSpan span = span_of (position, size);
  return hf_lerp (values[(uint32_t) span.low], values[(uint32_t) span.high], span.fraction);
}
