/* For a file whose routines are written on lanes, and which is therefore compiled as plain C and
 * for each instruction set. NAME gives a routine its level's name. */
#pragma once

#ifdef HF_SIMD
#include "common/cpu/simd/simd.h"
#define NAME LEVEL
#else
#include "common/cpu/routines.h"
#define NAME(name) hf_plain_##name
#endif
