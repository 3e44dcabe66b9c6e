/* Runs of four pixels, which fill whole words whatever their channels. In registers a pixel is one
 * word with its first channel lowest, and bytes beyond its channels are undefined. */
#pragma once

#include "hip/kernels/prelude.h"

#include "common/pixel/plane.h"

enum {
  QUAD = 4
};

template <int CHANNELS>
HF_INLINE uint32_t
load_pixel (const uint8_t *address)
{
  uint32_t pixel = 0;
  for (int c = 0; c < CHANNELS; c++)
    pixel |= (uint32_t) address[c] << 8 * c;
  return pixel;
}

template <int CHANNELS>
HF_INLINE void
store_pixel (uint8_t *address, uint32_t pixel)
{
  for (int c = 0; c < CHANNELS; c++)
    address[c] = (uint8_t) (pixel >> 8 * c);
}

HF_INLINE uint32_t
pixel_word (HfPixel pixel)
{
  return load_pixel<HF_MAX_CHANNELS> (pixel.channel);
}

/* Writes the first `count` bytes of a word, or all four if it is more. */
HF_INLINE void
store_bytes (uint8_t *address, int count, uint32_t bytes)
{
  if (count >= 4 && is_aligned (address, 4)) {
    *(uint32_t *) address = bytes;
    return;
  }
  for (int i = 0; i < 4; i++)
    if (i < count)
      address[i] = (uint8_t) (bytes >> 8 * i);
}

/* Reads the first `count` pixels, or all four if it is more. */
template <int CHANNELS>
HF_INLINE void
load_quad (const uint8_t *address, int count, uint32_t pixels[QUAD])
{
  if (count < QUAD || !is_aligned (address, 4)) {
    for (int i = 0; i < QUAD; i++)
      pixels[i] = i < count ? load_pixel<CHANNELS> (address + i * CHANNELS) : 0;
    return;
  }

  uint32_t words[CHANNELS + 1] = {};
  for (int i = 0; i < CHANNELS; i++)
    words[i] = ((const uint32_t *) address)[i];
  for (int i = 0; i < QUAD; i++) {
    int word = i * CHANNELS / 4, byte = i * CHANNELS % 4;
    pixels[i] = byte == 0 ? words[word] : shift_bytes (words[word], words[word + 1], byte);
  }
}

/* Writes the first `count` pixels, or all four if it is more. */
template <int CHANNELS>
HF_INLINE void
store_quad (uint8_t *address, int count, const uint32_t pixels[QUAD])
{
  if (count < QUAD || !is_aligned (address, 4)) {
    for (int i = 0; i < QUAD; i++)
      if (i < count)
        store_pixel<CHANNELS> (address + i * CHANNELS, pixels[i]);
    return;
  }

  uint32_t *words = (uint32_t *) address;
  if (CHANNELS == 1) {
    words[0] = pick_bytes (pick_bytes (pixels[0], pixels[1], 0, 4, 0, 0),
                           pick_bytes (pixels[2], pixels[3], 0, 4, 0, 0), 0, 1, 4, 5);
  } else if (CHANNELS == 2) {
    words[0] = pick_bytes (pixels[0], pixels[1], 0, 1, 4, 5);
    words[1] = pick_bytes (pixels[2], pixels[3], 0, 1, 4, 5);
  } else if (CHANNELS == 3) {
    words[0] = pick_bytes (pixels[0], pixels[1], 0, 1, 2, 4);
    words[1] = pick_bytes (pixels[1], pixels[2], 1, 2, 4, 5);
    words[2] = pick_bytes (pixels[2], pixels[3], 2, 4, 5, 6);
  } else if (is_aligned (address, sizeof (Vector<QUAD>))) {
    *(Vector<QUAD> *) address = { { pixels[0], pixels[1], pixels[2], pixels[3] } };
  } else {
    for (int i = 0; i < QUAD; i++)
      words[i] = pixels[i];
  }
}

/* Turns four pixels into four channels, each a word with the first pixel lowest. */
HF_INLINE void
transpose_quad (const uint32_t pixels[QUAD], uint32_t channels[HF_MAX_CHANNELS])
{
  for (int c = 0; c < HF_MAX_CHANNELS; c += 2) {
    uint32_t left = pick_bytes (pixels[0], pixels[1], c, c + 4, c + 1, c + 5);
    uint32_t right = pick_bytes (pixels[2], pixels[3], c, c + 4, c + 1, c + 5);
    channels[c] = pick_bytes (left, right, 0, 1, 4, 5);
    channels[c + 1] = pick_bytes (left, right, 2, 3, 6, 7);
  }
}
