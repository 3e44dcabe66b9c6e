/* Looks for settings that take far longer than their bytes and taps call for. */
#pragma once

#include "hip/stream.h"

/* Times `count` random cases, the same ones in every run, and prints them with the worst first.
 * `match` may be NULL, and else leaves out the cases whose names do not match it. */
void sweep (HfStream *stream, char **formats, const char *match, int count);
