#include "common/cpu/cpu.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

static void
copy_row (uint8_t *dst, const uint8_t *src, gsize bytes)
{
  gsize x = 0;

  for (; x + sizeof (__m128i) <= bytes; x += sizeof (__m128i))
    _mm_stream_si128 ((__m128i *) (dst + x), _mm_loadu_si128 ((const __m128i *) (src + x)));
  memcpy (dst + x, src + x, bytes - x);
}

#define finish_stores _mm_sfence
#else
#define copy_row memcpy
#define finish_stores()
#endif

void
hf_copy_uncached (uint8_t *dst, gsize dst_stride, const uint8_t *src, gsize src_stride, gsize bytes,
                  gsize rows)
{
  for (gsize y = 0; y < rows; y++)
    copy_row (dst + y * dst_stride, src + y * src_stride, bytes);
  finish_stores ();
}
