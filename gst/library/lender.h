/* How the library reaches device memory, which is the plugin's: the plugin's allocator implements
 * this interface. Not installed. Any thread may call. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

#define GST_TYPE_HF_LENDER (gst_hf_lender_get_type ())
G_DECLARE_INTERFACE (GstHfLender, gst_hf_lender, GST, HF_LENDER, GstAllocator)

/* `stream` is the application's, and NULL is the default one. The caller keeps `memory` alive and
 * locked for `flags` from the first call to the second. Neither waits for the device. */
struct _GstHfLenderInterface {
  GTypeInterface parent;

  /* The device address of the memory's first byte, past its offset. Work queued on `stream` from
   * now on finds the current pixels there. */
  gpointer (*lend) (GstMemory *memory, GstMapFlags flags, gpointer stream, GError **error);
  /* Whoever uses the memory next comes after the work that is on `stream` now. */
  gboolean (*take_back) (GstMemory *memory, GstMapFlags flags, gpointer stream, GError **error);
};

G_END_DECLS
