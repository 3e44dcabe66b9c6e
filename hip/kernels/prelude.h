/* What every file of kernels includes first: the few things that AMD, NVIDIA and the host build
 * spell differently. Nothing here knows how wide a warp is. */
#pragma once

#include <stdint.h>

#if defined(__AMDGCN__) || defined(__NVPTX__)
#define HF_INLINE static inline __attribute__ ((device, always_inline, unused))
#define HF_UNROLL _Pragma ("unroll")
#define HF_NO_UNROLL _Pragma ("nounroll")
extern __attribute__ ((shared, aligned (16))) uint8_t hf_shared_bytes[];
#else
#include "hip/kernels/host.h"
#define HF_INLINE static inline __attribute__ ((unused))
#define HF_UNROLL
#define HF_NO_UNROLL
#endif

/* Defines the kernel `name` as a call of its last argument on `const Args &`. NVIDIA's compiler
 * leaves registers for `resident` blocks of `threads` on one multiprocessor. */
#if defined(__AMDGCN__)
#define HF_KERNEL(name, Args, threads, resident, ...)                                       \
  extern "C" __attribute__ ((global, amdgpu_flat_work_group_size (1, threads))) void name ( \
      const Args args)                                                                      \
  {                                                                                         \
    __VA_ARGS__ (args);                                                                     \
  }
#elif defined(__NVPTX__)
#define HF_KERNEL(name, Args, threads, resident, ...)                                \
  extern "C" __attribute__ ((global, launch_bounds (threads, resident))) void name ( \
      const Args args)                                                               \
  {                                                                                  \
    __VA_ARGS__ (args);                                                              \
  }
#else
#define HF_KERNEL(name, Args, threads, resident, ...)              \
  extern "C" const unsigned name##_argument_bytes = sizeof (Args); \
  extern "C" void name (const void *args)                          \
  {                                                                \
    __VA_ARGS__ (*(const Args *) args);                            \
  }
#endif

/* Words that are loaded and stored by one instruction. */
template <int N> struct alignas (4 * N) Vector {
  uint32_t word[N];
};

/* The same as one value. The compiler may split a struct, to merge its loads with narrower ones. */
template <int N> struct Whole {
  typedef uint32_t Words __attribute__ ((vector_size (4 * N)));
};

struct Block {
  int x, y, z;
};

HF_INLINE int
thread_index ()
{
#if defined(__AMDGCN__)
  return __builtin_amdgcn_workitem_id_x ();
#elif defined(__NVPTX__)
  return __nvvm_read_ptx_sreg_tid_x ();
#else
  return hf_host_thread ()->thread;
#endif
}

HF_INLINE Block
block_index ()
{
#if defined(__AMDGCN__)
  return { (int) __builtin_amdgcn_workgroup_id_x (), (int) __builtin_amdgcn_workgroup_id_y (),
           (int) __builtin_amdgcn_workgroup_id_z () };
#elif defined(__NVPTX__)
  return { __nvvm_read_ptx_sreg_ctaid_x (), __nvvm_read_ptx_sreg_ctaid_y (),
           __nvvm_read_ptx_sreg_ctaid_z () };
#else
  const int *block = hf_host_thread ()->block;
  return { block[0], block[1], block[2] };
#endif
}

HF_INLINE uint8_t *
shared_memory ()
{
#if defined(__AMDGCN__) || defined(__NVPTX__)
  return hf_shared_bytes;
#else
  return hf_host_thread ()->shared;
#endif
}

/* A place in shared memory as a number. NVIDIA's do not start from zero, and its compiler adds the
 * start anew to every offset from shared_memory. */
HF_INLINE uint32_t
shared_address (uint32_t offset)
{
#if defined(__AMDGCN__) || defined(__NVPTX__)
  return (uintptr_t) (__attribute__ ((address_space (3))) uint8_t *) shared_memory () + offset;
#else
  return offset;
#endif
}

template <typename T>
HF_INLINE T &
shared_at (uint32_t address)
{
#if defined(__AMDGCN__) || defined(__NVPTX__)
  return *(T *) (__attribute__ ((address_space (3))) T *) (uintptr_t) address;
#else
  return *(T *) (shared_memory () + address);
#endif
}

HF_INLINE void
barrier ()
{
#if defined(__AMDGCN__)
  __builtin_amdgcn_fence (__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier ();
  __builtin_amdgcn_fence (__ATOMIC_ACQUIRE, "workgroup");
#elif defined(__NVPTX__)
  __syncthreads ();
#else
  hf_host_barrier ();
#endif
}

/* Picks four of the eight bytes of `low` and then `high`, by their numbers. */
HF_INLINE uint32_t
pick_bytes (uint32_t low, uint32_t high, int a, int b, int c, int d)
{
#if defined(__AMDGCN__)
  return __builtin_amdgcn_perm (high, low, a | b << 8 | c << 16 | d << 24);
#elif defined(__NVPTX__)
  return __nvvm_prmt (low, high, a | b << 4 | c << 8 | d << 12);
#else
  uint64_t both = (uint64_t) high << 32 | low;
  return (both >> 8 * a & 255) | (both >> 8 * b & 255) << 8 | (both >> 8 * c & 255) << 16 |
         (both >> 8 * d & 255) << 24;
#endif
}

/* One byte of a word, in one instruction. */
HF_INLINE uint32_t
extract_byte (uint32_t bytes, int index)
{
#if defined(__NVPTX__)
  return pick_bytes (bytes, 0, index, 4, 4, 4);
#else
  return bytes >> 8 * index & 255;
#endif
}

/* Two bytes of a word, by their numbers, as the halves of another. */
HF_INLINE uint32_t
spread_bytes (uint32_t bytes, int low, int high)
{
#if defined(__AMDGCN__)
  constexpr uint32_t ZERO = 0x0c;
  return __builtin_amdgcn_perm (0, bytes, low | ZERO << 8 | high << 16 | ZERO << 24);
#else
  return pick_bytes (bytes, 0, low, 4, high, 4);
#endif
}

/* Picks among the bytes of one word, by the numbers in the bytes of another. */
HF_INLINE uint32_t
reorder_bytes (uint32_t bytes, uint32_t numbers)
{
#if defined(__AMDGCN__)
  return __builtin_amdgcn_perm (0, bytes, numbers);
#elif defined(__NVPTX__)
  return __nvvm_prmt (bytes, 0, pick_bytes (numbers | numbers >> 4, 0, 0, 2, 4, 4));
#else
  return pick_bytes (bytes, 0, numbers & 3, numbers >> 8 & 3, numbers >> 16 & 3, numbers >> 24);
#endif
}

/* The four bytes from number `offset` modulo 4. */
HF_INLINE uint32_t
shift_bytes (uint32_t low, uint32_t high, uint32_t offset)
{
#if defined(__AMDGCN__)
  return __builtin_amdgcn_alignbyte (high, low, offset & 3);
#elif defined(__NVPTX__)
  uint32_t bytes;
  asm ("prmt.b32.f4e %0, %1, %2, %3;" : "=r"(bytes) : "r"(low), "r"(high), "r"(offset));
  return bytes;
#else
  return ((uint64_t) high << 32 | low) >> 8 * (offset & 3);
#endif
}

/* Adds the products of two pairs of signed 16-bit numbers. */
HF_INLINE int32_t
dot_pairs (uint32_t a, uint32_t b, int32_t sum)
{
#if defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_sdot2)
  typedef short Pair __attribute__ ((ext_vector_type (2)));
  return __builtin_amdgcn_sdot2 (__builtin_bit_cast (Pair, a), __builtin_bit_cast (Pair, b), sum,
                                 false);
#elif defined(__GFX11__) || defined(__GFX12__)
  /* These lack that instruction, and the compiler would unpack all four numbers. */
  asm ("v_mad_i32_i16 %0, %1, %2, %3" : "=v"(sum) : "v"(a), "v"(b), "v"(sum));
  asm ("v_mad_i32_i16 %0, %1, %2, %3 op_sel:[1,1,0,0]" : "=v"(sum) : "v"(a), "v"(b), "v"(sum));
  return sum;
#else
  return sum + (int16_t) a * (int16_t) b + ((int32_t) a >> 16) * ((int32_t) b >> 16);
#endif
}

/* Adds the products of a pair of signed 16-bit weights and the low (0) or high (1) two bytes. */
HF_INLINE int32_t
dot_pair_bytes (uint32_t weights, uint32_t bytes, int half, int32_t sum)
{
#if defined(__NVPTX__)
  if (half)
    asm ("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  else
    asm ("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  return sum;
#else
  return dot_pairs (weights, spread_bytes (bytes, 2 * half, 2 * half + 1), sum);
#endif
}

/* Adds the products of two sets of four signed bytes. */
HF_INLINE int32_t
dot_bytes (uint32_t a, uint32_t b, int32_t sum)
{
#if defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_sdot4)
  return __builtin_amdgcn_sdot4 (a, b, sum, false);
#elif defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_sudot4)
  return __builtin_amdgcn_sudot4 (true, a, true, b, sum, false);
#elif defined(__NVPTX__)
  asm ("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
#else
  for (int i = 0; i < 32; i += 8)
    sum += (int8_t) (a >> i) * (int8_t) (b >> i);
  return sum;
#endif
}

/* The same for unsigned bytes. */
HF_INLINE uint32_t
dot_unsigned_bytes (uint32_t a, uint32_t b, uint32_t sum)
{
#if defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_udot4)
  return __builtin_amdgcn_udot4 (a, b, sum, false);
#elif defined(__NVPTX__)
  asm ("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
#else
  for (int i = 0; i < 32; i += 8)
    sum += (a >> i & 255) * (b >> i & 255);
  return sum;
#endif
}

/* The low 32 bits of the product of two numbers below 2^24. AMD multiplies those four times as
 * fast as whole words, and its compiler makes no instruction of the masks. */
HF_INLINE uint32_t
multiply_24 (uint32_t a, uint32_t b)
{
#if defined(__NVPTX__)
  return a * b;
#else
  return (a & 0xffffff) * (b & 0xffffff);
#endif
}

/* The product of two signed 24-bit numbers, which must fit 32 bits. AMD multiplies those four times
 * as fast as whole words. */
HF_INLINE int32_t
multiply_signed_24 (int32_t a, int32_t b)
{
#if defined(__NVPTX__)
  return a * b;
#else
  return ((int32_t) ((uint32_t) a << 8) >> 8) * ((int32_t) ((uint32_t) b << 8) >> 8);
#endif
}

/* Adds a factor times each 16-bit half of a word to that half of the sum. No half may overflow. */
HF_INLINE uint32_t
scale_halves (uint32_t halves, uint32_t factor, uint32_t sum)
{
#if defined(__AMDGCN__)
  typedef unsigned short Halves __attribute__ ((ext_vector_type (2)));
  return __builtin_bit_cast (uint32_t,
                             __builtin_bit_cast (Halves, halves) * (unsigned short) factor +
                                 __builtin_bit_cast (Halves, sum));
#else
  return halves * factor + sum;
#endif
}

/* Four numbers, each held between 0 and 255, as the bytes of a word. */
HF_INLINE uint32_t
pack_clamped (const int32_t values[4])
{
  uint32_t bytes = 0;
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 750
  asm ("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(bytes) : "r"(values[3]), "r"(values[2]));
  asm ("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(bytes) : "r"(values[1]), "r"(values[0]));
#else
  for (int i = 0; i < 4; i++) {
    int32_t above = values[i] > 0 ? values[i] : 0;
    uint32_t byte = above < 255 ? above : 255;
#if defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_ashr_pk_u8_i32)
    /* Clang 22 would use v_ashr_pk_u8_i32, and wrongly trust it to clear the upper half. */
    asm ("" : "+v"(byte));
#endif
    bytes |= byte << 8 * i;
  }
#endif
  return bytes;
}

#if defined(__NVPTX__)
/* NVIDIA converts slowly, so there a byte becomes the low bits of 2^23. */
HF_INLINE float
biased_byte (uint32_t bytes, int index)
{
  return __builtin_bit_cast (
      float, pick_bytes (bytes, __builtin_bit_cast (uint32_t, 0x1p23f), index, 5, 6, 7));
}
#endif

/* One byte of a word. */
HF_INLINE float
byte_to_float (uint32_t bytes, int index)
{
#if defined(__NVPTX__)
  return biased_byte (bytes, index) - 0x1p23f;
#else
  return (float) (bytes >> 8 * index & 255);
#endif
}

/* The same in one instruction instead of two. NVIDIA's slow converter has time for a few. */
HF_INLINE float
convert_byte (uint32_t bytes, int index)
{
#if defined(__NVPTX__)
  float value;
  asm ("cvt.rn.f32.u8 %0, %1;" : "=f"(value) : "h"((uint16_t) (bytes >> 8 * index)));
  return value;
#else
  return byte_to_float (bytes, index);
#endif
}

/* One byte of `to`, less one of `from`. On NVIDIA the two 2^23 cancel. */
HF_INLINE float
byte_difference (uint32_t from, int from_index, uint32_t to, int to_index)
{
#if defined(__NVPTX__)
  return biased_byte (to, to_index) - biased_byte (from, from_index);
#else
  return byte_to_float (to, to_index) - byte_to_float (from, from_index);
#endif
}

/* One over a value, correctly rounded where both are normal, and else zero or not finite. */
HF_INLINE float
reciprocal (float value)
{
#if defined(__NVPTX__)
  float guess = __nvvm_rcp_approx_ftz_f (value);
  return __builtin_fmaf (guess, -__builtin_fmaf (value, guess, -1.0f), guess);
#else
  return 1.0f / value;
#endif
}

/* Rounds down. Huge values stay huge, and NaN gives nothing positive. */
HF_INLINE int32_t
floor_to_int (float value)
{
#if defined(__NVPTX__)
  return __nvvm_f2i_rm (value);
#else
  return (int32_t) __builtin_floorf (__builtin_fminf (__builtin_fmaxf (value, -0x1p30f), 0x1p30f));
#endif
}

/* Tells the compiler where a pointer that it found in memory leads, for a faster load. */
HF_INLINE const uint8_t *
in_device_memory (const uint8_t *address)
{
#if defined(__AMDGCN__) || defined(__NVPTX__)
  return (const uint8_t *) (__attribute__ ((address_space (1)))
                            const uint8_t *) (uintptr_t) address;
#else
  return address;
#endif
}

/* Hides where a value came from, so that the compiler leaves the work that uses it in its branch,
 * and does not work the value out again in a loop. */
HF_INLINE uint32_t
opaque (uint32_t value)
{
#if defined(__AMDGCN__)
  asm volatile ("" : "+v"(value));
#else
  asm volatile ("" : "+r"(value));
#endif
  return value;
}

/* Keeps the compiler from moving the loads before it down to where their results are used. */
HF_INLINE void
start_loads ()
{
  asm volatile ("" ::: "memory");
}

HF_INLINE bool
is_aligned (const void *address, unsigned alignment)
{
  return (uintptr_t) address % alignment == 0;
}
