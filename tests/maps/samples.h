/* Map files for the tests, and the checks that they share. */
#pragma once

#include "common/maps/map.h"

/* One camera, which every sample below holds: 640x480, with these numbers. */
#define CAMERA_LIST "535.91573396, 0, 342.28315473, 0, 535.91573396, 235.57082910, 0, 0, 1"
#define DISTORTION_LIST "-0.26637260910, -0.03858889892, 0.00178319470, -2.81221e-04, 0.23839153081"
#define CAMERA_YAML "K: [" CAMERA_LIST "]\n"
#define DISTORTION_YAML "D: [" DISTORTION_LIST "]\n"
#define SIZE_YAML "image_width: 640\nimage_height: 480\n"

extern const char sample_opencv_yaml[], sample_opencv_xml[], sample_opencv_json[], sample_ros[];

GBytes *bytes_from_text (const char *text);
/* A version 1 .npy file. */
GBytes *npy_new (const char *header, const void *numbers, gsize size);
/* A float64 map that holds x and y for each pixel. */
GBytes *npy_from_points (const double *points, int width, int height);
/* The path of a file in a folder that goes when the test ends. */
char *save_file (const char *name, GBytes *contents);

/* Adds a test for each row of a table whose rows have a `name`. */
#define ADD_CASES(path, cases, func)                                       \
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {                       \
    g_autofree char *full = g_strconcat (path "/", (cases)[i].name, NULL); \
    g_test_add_data_func (full, &(cases)[i], func);                        \
  }

/* The source must fail to load, with a message that holds both texts. */
void assert_refused (const HfMapSource *source, const char *name, const char *cause);
