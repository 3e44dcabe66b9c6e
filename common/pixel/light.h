/* The tables for converting light between transfer functions and primaries:
 *
 *   signal -> decode -> from_scene -> primaries -> tone -> to_scene -> encode -> signal
 *
 * Each curve is a table that the host builds in float64. What remains for recolor.h is float32
 * multiplying and adding, which every back end rounds alike. Light is in units of 10000 nits. */
#pragma once

#include "common/pixel/plane.h"

enum {
  HF_SIGNAL_STEPS = 1024,
  /* A table over light has equal steps within each octave, so a float's upper bits are its index.
   */
  HF_LIGHT_STEP_BITS = 5,
  HF_LIGHT_FRACTION_BITS = 23 - HF_LIGHT_STEP_BITS,
  HF_LIGHT_OCTAVES = 42,
  HF_LIGHT_STEPS = HF_LIGHT_OCTAVES << HF_LIGHT_STEP_BITS,
  HF_LIGHT_END = (127 + 2) << 23, /* the bits of 4.0 */
  HF_LIGHT_START = HF_LIGHT_END - (HF_LIGHT_OCTAVES << 23),
};

/* One straight piece of a curve: its value at x is fmaf (x, slope, base). */
typedef struct __attribute__ ((aligned (8))) {
  float base, slope;
} HfCurveStep;

typedef struct {
  HfCurveStep decode[HF_SIGNAL_STEPS + 1]; /* over the signal times HF_SIGNAL_STEPS */
  HfCurveStep from_scene[HF_LIGHT_STEPS];  /* HLG in: a gain, by luminance */
  HfCurveStep tone[HF_LIGHT_STEPS];        /* a gain, by the largest of red, green and blue */
  HfCurveStep to_scene[HF_LIGHT_STEPS];    /* HLG out: a gain, by luminance */
  HfCurveStep encode[HF_LIGHT_STEPS];
} HfLightTables;

typedef struct {
  const HfLightTables *tables; /* readable by the back end; NULL leaves the light alone */
  float primaries[3][3];
  float luminance_in[3], luminance_out[3];
  bool from_scene, tone, to_scene; /* whether each of those steps is taken */
} HfLight;
