/* Writes a map's positions to standard output as pairs of int32, and the time that they took to
 * standard error. */
#include "common/maps/map.h"

#include <stdio.h>

int
main (int argc, char **argv)
{
  int width = 640, height = 480;
  double zoom = 1;
  gboolean fisheye = FALSE;
  const GOptionEntry entries[] = {
    { "width", 0, 0, G_OPTION_ARG_INT, &width, "The frame's width", "N" },
    { "height", 0, 0, G_OPTION_ARG_INT, &height, "The frame's height", "N" },
    { "zoom", 0, 0, G_OPTION_ARG_DOUBLE, &zoom, "As on hipremap", "Z" },
    { "fisheye", 0, 0, G_OPTION_ARG_NONE, &fisheye, "As lens-model=fisheye", NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("FILE [Y-FILE]");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error)) {
    g_printerr ("%s\n", error->message);
    return 2;
  }

  HfMapSource source = {
    .location = argv[1],
    .location_y = argc > 2 ? argv[2] : NULL,
    .lens_model = fisheye ? HF_LENS_FISHEYE : HF_LENS_AUTO,
  };
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (HfMap) map = hf_map_load (&source, &error);
  g_autoptr (GBytes) bytes =
      map ? hf_map_get_positions (map, width, height, zoom, 0, &error) : NULL;
  if (!bytes) {
    g_printerr ("%s\n", error->message);
    return 1;
  }

  g_printerr ("%.3f s\n", g_timer_elapsed (timer, NULL));
  return fwrite (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 1, stdout) != 1;
}
