/* Writes a map's positions to standard output as pairs of int32, and the time that they took to
 * standard error. */
#include "common/maps/map.h"
#include "tests/maps/positions.h"

#include <stdio.h>

int
main (int argc, char **argv)
{
  int width = 640, height = 480;
  HfLook look = { .zoom = 1 };
  double input_fov = 0;
  gboolean fisheye = FALSE;
  const GOptionEntry entries[] = {
    { "width", 0, 0, G_OPTION_ARG_INT, &width, "The frame's width", "N" },
    { "height", 0, 0, G_OPTION_ARG_INT, &height, "The frame's height", "N" },
    { "zoom", 0, 0, G_OPTION_ARG_DOUBLE, &look.zoom, "As on hipremap", "Z" },
    { "yaw", 0, 0, G_OPTION_ARG_DOUBLE, &look.yaw, "Likewise", "DEGREES" },
    { "pitch", 0, 0, G_OPTION_ARG_DOUBLE, &look.pitch, "Likewise", "DEGREES" },
    { "roll", 0, 0, G_OPTION_ARG_DOUBLE, &look.roll, "Likewise", "DEGREES" },
    { "fov", 0, 0, G_OPTION_ARG_DOUBLE, &look.fov, "Likewise", "DEGREES" },
    { "input-fov", 0, 0, G_OPTION_ARG_DOUBLE, &input_fov, "Likewise", "DEGREES" },
    { "fisheye", 0, 0, G_OPTION_ARG_NONE, &fisheye, "As lens-model=fisheye", NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context =
      g_option_context_new ("[FILE [Y-FILE]] - with none, the lens is equirectangular");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error)) {
    g_printerr ("%s\n", error->message);
    return 2;
  }

  HfMapSource source = {
    .location = argv[1],
    .location_y = argc > 2 ? argv[2] : NULL,
    .lens_model = fisheye                     ? HF_LENS_FISHEYE
                  : argc > 1 || input_fov > 0 ? HF_LENS_AUTO
                                              : HF_LENS_EQUIRECTANGULAR,
    .input_fov = input_fov,
  };
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (HfMap) map = hf_map_load (&source, &error);
  g_autoptr (GBytes) bytes = map ? find_positions (map, width, height, look, &error) : NULL;
  if (!bytes) {
    g_printerr ("%s\n", error->message);
    return 1;
  }

  g_printerr ("%.3f s\n", g_timer_elapsed (timer, NULL));
  return fwrite (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 1, stdout) != 1;
}
