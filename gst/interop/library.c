#include "gst/interop/library.h"

#include <gmodule.h>

static gpointer
load (gpointer data)
{
  const HfLibrary *self = data;
  GModule *module = NULL;

  for (const char *const *file = self->files; *file && !module; file++)
    module = g_module_open (*file, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (!module)
    return NULL;
  g_module_make_resident (module);

  for (const HfSymbol *symbol = self->symbols; symbol->name; symbol++)
    if (!g_module_symbol (module, symbol->name, symbol->slot) && !symbol->is_optional)
      return NULL;
  return module;
}

gboolean
hf_library_load (HfLibrary *self)
{
  return g_once (&self->once, load, self) != NULL;
}
