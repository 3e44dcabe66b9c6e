/* An element's properties that name files or hold long lists, and what was last loaded from them.
 * The thread that starts the element or sets such a property reads the files, once for a whole
 * g_object_set. The streaming thread only takes the result, so it never waits for a file. Any
 * thread may call.
 *
 * A load that fails before the first hf_file_loader_take is that call's error. A later one posts a
 * warning, and the element keeps what it has. */
#pragma once

#include "gst/element/property.h"

G_BEGIN_DECLS

enum {
  HF_FILE_LOADER_MAX_ID = 15
};

typedef struct {
  const char *noun; /* what is loaded, for "Keeping the old ..." */
  /* `values` are the properties, by id. The result may be NULL without an error. */
  gpointer (*load) (const GValue *values, GError **error);
  GDestroyNotify free;
  /* Optional: may change other values after the one of that id was set. */
  void (*changed) (GValue *values, guint id);
} HfFileLoaderFuncs;

typedef struct HfFileLoader HfFileLoader;

/* For instance_init. The element owns the loader, and `funcs` is static. */
HfFileLoader *hf_file_loader_new (GstElement *element, const HfFileLoaderFuncs *funcs);

/* Installs a property with an `id` from 1 to HF_FILE_LOADER_MAX_ID. The class's others must be
 * those of property.h. */
void hf_file_loader_install (GObjectClass *klass, guint id, GParamSpec *pspec);

/* Loads now, and after each change until the stop. */
void hf_file_loader_start (HfFileLoader *self);
void hf_file_loader_stop (HfFileLoader *self);

/* True once for the newest load, whose result or error the caller then owns. */
gboolean hf_file_loader_take (HfFileLoader *self, gpointer *result, GError **error);
/* The same for a caller that only keeps the newest result in `*current`, and frees the one before.
 */
gboolean hf_file_loader_update (HfFileLoader *self, gpointer *current, GError **error);

G_END_DECLS
