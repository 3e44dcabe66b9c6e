/* What NVIDIA has from compute capability 8.0: products of byte matrices, and copies to shared
 * memory that run in the background. The host build imitates both, provided that all threads of a
 * block multiply in step. */
#pragma once

#include "hip/kernels/prelude.h"

enum {
  WARP = 32
};

/* A warp multiplies a 16 by K matrix and a K by 8 one into a 16 by 8 one, for a K of 16 or 32. With
 * g = lane / 4 and t = lane % 4, a thread holds:
 *   a  rows g and g + 8 at k = 4t to 4t + 3, and then the same at 16 further
 *   b  column g at k = 4t to 4t + 3, and then the same at 16 further
 *   c  row g at columns 2t and 2t + 1, and then row g + 8 */
struct alignas (16) Sums {
  int32_t at[4];
};

#if defined(__NVPTX__)

#define MULTIPLY(types)                                                                \
  if (K == 32)                                                                         \
    asm volatile ("mma.sync.aligned.m16n8k32.row.col.s32." types                       \
                  ".s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"         \
                  : "+r"(c.at[0]), "+r"(c.at[1]), "+r"(c.at[2]), "+r"(c.at[3])         \
                  : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1])); \
  else                                                                                 \
    asm volatile ("mma.sync.aligned.m16n8k16.row.col.s32." types                       \
                  ".s32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"                  \
                  : "+r"(c.at[0]), "+r"(c.at[1]), "+r"(c.at[2]), "+r"(c.at[3])         \
                  : "r"(a[0]), "r"(a[1]), "r"(b[0]))

/* A and B are int8_t or uint8_t. */
template <typename A, typename B, int K>
HF_INLINE void
multiply_add (const uint32_t *a, const uint32_t *b, Sums &c)
{
  constexpr bool A_SIGNED = (A) -1 < 0, B_SIGNED = (B) -1 < 0;
  if (A_SIGNED && B_SIGNED) {
    MULTIPLY ("s8.s8");
  } else if (A_SIGNED) {
    MULTIPLY ("s8.u8");
  } else if (B_SIGNED) {
    MULTIPLY ("u8.s8");
  } else {
    MULTIPLY ("u8.u8");
  }
}

/* Starts to copy 16 aligned bytes to an offset in shared memory. */
HF_INLINE void
start_copy (uint32_t to, const uint8_t *from)
{
  asm volatile ("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address (to)), "l"(from));
}

HF_INLINE void
start_word_copy (uint32_t to, const uint8_t *from)
{
  asm volatile ("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared_address (to)), "l"(from));
}

HF_INLINE void
end_copy_batch ()
{
  asm volatile ("cp.async.commit_group;" ::: "memory");
}

/* Waits for all of this thread's batches but the last PENDING. */
template <int PENDING>
HF_INLINE void
wait_for_copies ()
{
  asm volatile ("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
}

#else

#include <string.h>

template <typename A, typename B, int K>
HF_INLINE void
multiply_add (const uint32_t *a, const uint32_t *b, Sums &c)
{
  constexpr int MAX_WARPS = 32;
  static A rows[MAX_WARPS][16][K];
  static B columns[MAX_WARPS][8][K];
  int warp = thread_index () / WARP, g = thread_index () % WARP / 4, t = thread_index () % 4;

  for (int i = 0; i < K / 8; i++)
    memcpy (&rows[warp][g + 8 * (i % 2)][4 * t + 16 * (i / 2)], &a[i], 4);
  for (int i = 0; i < K / 16; i++)
    memcpy (&columns[warp][g][4 * t + 16 * i], &b[i], 4);
  barrier ();
  for (int i = 0; i < 4; i++)
    for (int k = 0; k < K; k++)
      c.at[i] += rows[warp][g + 8 * (i / 2)][k] * columns[warp][2 * t + i % 2][k];
  barrier ();
}

HF_INLINE void
start_copy (uint32_t to, const uint8_t *from)
{
  hf_host_start_copy (shared_memory () + to, from, sizeof (Vector<4>));
}

HF_INLINE void
start_word_copy (uint32_t to, const uint8_t *from)
{
  hf_host_start_copy (shared_memory () + to, from, sizeof (uint32_t));
}

HF_INLINE void
end_copy_batch ()
{
  hf_host_end_copy_batch ();
}

template <int PENDING>
HF_INLINE void
wait_for_copies ()
{
  hf_host_wait_for_copies (PENDING);
}

#endif
