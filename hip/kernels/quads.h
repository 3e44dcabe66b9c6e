/* Runs of four pixels, which fill whole words whatever their channels. In registers a pixel is one
 * word with its first channel lowest, and bytes beyond its channels are undefined. What only moves
 * pixels takes a deep one, whose samples are 16 bits, for one of twice as many channels. */
#pragma once

#include "hip/kernels/prelude.h"

#include "common/pixel/plane.h"

enum {
  QUAD = 4
};

template <int BYTES> struct PixelOf {
  typedef uint32_t Type;
};
template <> struct PixelOf<8> {
  typedef uint64_t Type;
};
/* The register for a pixel of that size. */
template <int BYTES> using Pixel = typename PixelOf<BYTES>::Type;

template <int BYTES>
HF_INLINE Pixel<BYTES>
load_pixel (const uint8_t *address)
{
  Pixel<BYTES> pixel = 0;
  for (int i = 0; i < BYTES; i++)
    pixel |= (Pixel<BYTES>) address[i] << 8 * i;
  return pixel;
}

template <int BYTES>
HF_INLINE void
store_pixel (uint8_t *address, Pixel<BYTES> pixel)
{
  for (int i = 0; i < BYTES; i++)
    address[i] = (uint8_t) (pixel >> 8 * i);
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

/* Four pixels as they lie in memory. */
template <int CHANNELS> struct PackedQuad {
  uint32_t word[CHANNELS];
};

template <int CHANNELS>
HF_INLINE uint32_t
unpack_pixel (const PackedQuad<CHANNELS> &quad, int index)
{
  int word = index * CHANNELS / 4, byte = index * CHANNELS % 4;
  return byte == 0
             ? quad.word[word]
             : shift_bytes (quad.word[word], quad.word[hf_min (word + 1, CHANNELS - 1)], byte);
}

template <int CHANNELS>
HF_INLINE uint32_t
unpack_channel (const PackedQuad<CHANNELS> &quad, int index, int channel)
{
  int byte = index * CHANNELS + channel;
  return extract_byte (quad.word[byte / 4], byte % 4);
}

/* Sample number `index` of words that hold two each, as in a plane of HF_SAMPLE_UINT16. */
HF_INLINE int32_t
unpack_level (const HfPlane &plane, const uint32_t *words, int index)
{
  return hf_word_to_level (&plane, words[index / 2] >> 16 * (index % 2));
}

/* Two numbers, each held within such a plane's levels, as a word of it. */
HF_INLINE uint32_t
pack_levels (const HfPlane &plane, const int32_t values[2])
{
  int32_t max = hf_plane_max_level (&plane);
  return pick_bytes (hf_clamp (values[0], 0, max), hf_clamp (values[1], 0, max), 0, 1, 4, 5)
         << plane.shift;
}

HF_INLINE const uint8_t *
clamped_row (const HfPlane &plane, int y, int byte)
{
  return plane.data + (uint32_t) (hf_clamp (y, 0, plane.height - 1) * plane.stride + byte);
}

/* The slow way of load_quads. Rows enter at the end of the array and move up, because a loop that
 * is not unrolled cannot index registers. */
template <int CHANNELS, int ROWS>
HF_INLINE void
load_quads_by_bytes (const HfPlane &plane, int x, int y, PackedQuad<CHANNELS> quads[ROWS])
{
  for (int row = 0; row < ROWS; row++)
    quads[row] = {};
  HF_NO_UNROLL
  for (int row = 0; row < ROWS; row++) {
    PackedQuad<CHANNELS> quad = {};
    HF_UNROLL
    for (int i = 0; i < QUAD; i++) {
      const uint8_t *pixel =
          clamped_row (plane, y + row, hf_min (x + i, plane.width - 1) * CHANNELS);
      for (int byte = i * CHANNELS; byte < (i + 1) * CHANNELS; byte++)
        quad.word[byte / 4] |= (uint32_t) *pixel++ << byte % 4 * 8;
    }
    for (int i = 0; i < ROWS; i++)
      quads[i] = i + 1 < ROWS ? quads[i + 1] : quad;
  }
}

/* Reads a quad from each of ROWS rows, with all the loads in flight at once. `x` is a multiple of
 * four within the plane, and pixels beyond an edge repeat it. */
template <int CHANNELS, int ROWS>
HF_INLINE void
load_quads (const HfPlane &plane, int x, int y, PackedQuad<CHANNELS> quads[ROWS])
{
  constexpr int WIDEST = CHANNELS == 3 ? 1 : CHANNELS < 4 ? CHANNELS : 4;
  typedef typename Whole<WIDEST>::Words Widest;
  uint32_t alignment = (uint32_t) (uintptr_t) plane.data | plane.stride;

  if (x + QUAD > plane.width || alignment % 4 != 0) {
    load_quads_by_bytes<CHANNELS, ROWS> (plane, x, y, quads);
  } else if (WIDEST > 1 && alignment % sizeof (Widest) == 0) {
    for (int row = 0; row < ROWS; row++) {
      for (int part = 0; part < CHANNELS / WIDEST; part++) {
        Widest words = ((const Widest *) clamped_row (plane, y + row, x * CHANNELS))[part];
        for (int i = 0; i < WIDEST; i++)
          quads[row].word[part * WIDEST + i] = words[i];
      }
    }
  } else {
    for (int row = 0; row < ROWS; row++)
      quads[row] = *(const PackedQuad<CHANNELS> *) clamped_row (plane, y + row, x * CHANNELS);
  }
}

/* Four pixels as the words that hold them in memory. */
template <int CHANNELS>
HF_INLINE void
pack_quad (const uint32_t pixels[QUAD], uint32_t words[CHANNELS])
{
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
  } else {
    for (int i = 0; i < QUAD; i++)
      words[i] = pixels[i];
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

  if (CHANNELS == 4 && is_aligned (address, sizeof (Vector<QUAD>)))
    *(Vector<QUAD> *) address = { { pixels[0], pixels[1], pixels[2], pixels[3] } };
  else
    pack_quad<CHANNELS> (pixels, (uint32_t *) address);
}

/* The top bytes of four words, as one word. */
HF_INLINE uint32_t
pack_top_bytes (const uint32_t words[4])
{
  return pick_bytes (pick_bytes (words[0], words[1], 3, 7, 0, 0),
                     pick_bytes (words[2], words[3], 3, 7, 0, 0), 0, 1, 4, 5);
}

/* Turns four pixels into four channels, each a word with the first pixel lowest. They begin with
 * channel `first`, and go round. */
HF_INLINE void
transpose_quad (const uint32_t pixels[QUAD], uint32_t channels[HF_MAX_CHANNELS], int first = 0)
{
  for (int c = 0; c < HF_MAX_CHANNELS; c += 2) {
    int a = (first + c) % 4, b = (a + 1) % 4;
    uint32_t left = pick_bytes (pixels[0], pixels[1], a, a + 4, b, b + 4);
    uint32_t right = pick_bytes (pixels[2], pixels[3], a, a + 4, b, b + 4);
    channels[c] = pick_bytes (left, right, 0, 1, 4, 5);
    channels[c + 1] = pick_bytes (left, right, 2, 3, 6, 7);
  }
}

/* The same from the words that hold four pixels in memory. */
template <int CHANNELS>
HF_INLINE void
split_quad (const uint32_t words[CHANNELS], uint32_t channels[CHANNELS])
{
  if constexpr (CHANNELS == 8) {
    for (int half = 0; half < 2; half++) {
      uint32_t halves[QUAD] = { words[half], words[2 + half], words[4 + half], words[6 + half] };
      transpose_quad (halves, channels + 4 * half);
    }
  } else if constexpr (CHANNELS == 4) {
    transpose_quad (words, channels);
  } else if constexpr (CHANNELS == 3) {
    uint32_t left = pick_bytes (words[0], words[1], 0, 3, 1, 4);
    uint32_t right = pick_bytes (words[1], words[2], 2, 5, 3, 6);
    channels[0] = pick_bytes (left, right, 0, 1, 4, 5);
    channels[1] = pick_bytes (left, right, 2, 3, 6, 7);
    channels[2] = pick_bytes (pick_bytes (words[0], words[1], 2, 5, 0, 0), words[2], 0, 1, 4, 7);
  } else if constexpr (CHANNELS == 2) {
    channels[0] = pick_bytes (words[0], words[1], 0, 2, 4, 6);
    channels[1] = pick_bytes (words[0], words[1], 1, 3, 5, 7);
  } else {
    channels[0] = words[0];
  }
}
