/* Libraries of GStreamer's that are used where they are installed, and so loaded at run time. Any
 * thread may call. */
#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

typedef struct {
  const char *name;
  gpointer slot;    /* the function pointer to fill in */
  bool is_optional; /* only later versions have it, and the pointer may stay NULL */
} HfSymbol;

/* For a struct `calls` whose members have the functions' names. */
#define HF_SYMBOL(calls, function) { #function, &(calls).function, false }
#define HF_OPTIONAL_SYMBOL(calls, function) { #function, &(calls).function, true }

/* A static variable. */
typedef struct {
  const char *files[3];    /* tried in order, up to a NULL */
  const HfSymbol *symbols; /* up to one with no name */
  GOnce once;
} HfLibrary;

/* Whether the library and all its required symbols are there. Only the first call looks. */
gboolean hf_library_load (HfLibrary *self);

G_END_DECLS
