/* GLib drops its first table of quarks, and GStreamer keeps the factory of each tracer. Suppressing
 * those by name needs the slow unwinder, with which pipelines take ten times as long to start, so
 * LeakSanitizer is told to pass over what is allocated until GStreamer is up. */
#include <gst/gst.h>
#include <sanitizer/lsan_interface.h>

/* This runs before the constructors of shared libraries. */
__attribute__ ((section (".preinit_array"),
                used)) static void (*const look_away) (void) = __lsan_disable;

__attribute__ ((constructor)) static void
look_again (void)
{
  gst_init (NULL, NULL);
  __lsan_enable ();
}
