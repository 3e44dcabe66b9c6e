/* The errors of everything below the elements. A message is a whole sentence for the user. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define HF_ERROR (g_quark_from_static_string ("hf-error-quark"))

typedef enum {
  HF_ERROR_SETTINGS,  /* a parameter cannot be used; the message names its property */
  HF_ERROR_FILE,      /* a file is damaged, of the wrong kind or past a limit */
  HF_ERROR_NO_DEVICE, /* no such GPU, or no code for it */
  HF_ERROR_NO_MEMORY,
  HF_ERROR_DEVICE, /* a runtime call failed; the message names it */
} HfError;

G_END_DECLS
