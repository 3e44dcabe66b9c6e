/* Random choices for test cases, on top of GRand. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Both ends are included. */
static inline int
roll (GRand *dice, int low, int high)
{
  return g_rand_int_range (dice, low, high + 1);
}

static inline double
roll_real (GRand *dice, double low, double high)
{
  return g_rand_double_range (dice, low, high);
}

static inline bool
one_in (GRand *dice, int n)
{
  return roll (dice, 1, n) == 1;
}

#define PICK(dice, array) ((array)[roll ((dice), 0, G_N_ELEMENTS (array) - 1)])
