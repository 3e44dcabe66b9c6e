/* What the filters' tests feed to the elements besides frames: maps, regions, settings. */
#pragma once

#include "tests/check/support/support.h"

/* A .npy file. `type` is NumPy's name without the byte order, as "f4"; `shape` is as "(2, 3)". */
GBytes *npy_new (const char *type, const char *shape, const void *numbers, gsize size);
/* A map whose pixel (x, y) samples (x * scale + shift_x, y * scale + shift_y). */
GBytes *map_new (int width, int height, double scale, double shift_x, double shift_y);
/* Smooth or scattered positions in and around a frame, a few of them not finite. */
GBytes *map_new_random (GRand *rand, int width, int height, int frame_width, int frame_height);

GstVideoRegionOfInterestMeta *add_region (GstSample *frame, const char *type,
                                          GstVideoRectangle area);
/* Up to four, which may overlap and reach past the frame's edges. */
void add_random_regions (GstSample *frame, GRand *rand);

/* Valid values for all that shapes the result of "scale", "blur", "warp" or "remap", but for the
 * map and the border's colour, as "property=value" separated by single spaces. */
char *settings_new_random (GRand *rand, const char *filter, int width, int height);
/* `format` with a random matrix, range and siting if it is YUV, for hf_test_caps_new. */
char *format_new_random (GRand *rand, const char *format);
