#define _GNU_SOURCE
#include "gst/filters/scale-name.h"

#include <dlfcn.h>
#include <gmodule.h>

#define NAME "hipscale"
#define STOCK_PLUGIN "hip"
#define STOCK_FILE "libgsthip.so"

#define PATH_VARIABLE "GST_PLUGIN_PATH"
#define SYSTEM_PATH_VARIABLE "GST_PLUGIN_SYSTEM_PATH"

/* Takes a reference, for as long as the process runs. */
static void
keep (gpointer object)
{
  static GSList *kept;

  GST_OBJECT_FLAG_SET (object, GST_OBJECT_FLAG_MAY_BE_LEAKED);
  kept = g_slist_prepend (kept, object);
}

void
hf_scale_name_keep_factory (void)
{
  keep (gst_registry_lookup_feature (gst_registry_get (), NAME));
}

/* Where GStreamer looks unless told otherwise: in the user's folder, and beside its library. */
static char *
get_default_path (void)
{
  Dl_info core = { .dli_fname = "" };

  dladdr (gst_init, &core);
  g_autofree char *libraries = g_path_get_dirname (core.dli_fname);
  return g_strdup_printf ("%s/gstreamer-1.0/plugins:%s/gstreamer-1.0", g_get_user_data_dir (),
                          libraries);
}

static const char *
get_path (const char *variable, const char *fallback)
{
  g_autofree char *versioned = g_strconcat (variable, "_1_0", NULL);
  const char *path = g_getenv (versioned) ? g_getenv (versioned) : g_getenv (variable);
  return path ? path : fallback;
}

static char *
find_stock_file (const char *default_path)
{
  g_autofree char *path = g_strjoin (":", get_path (PATH_VARIABLE, ""),
                                     get_path (SYSTEM_PATH_VARIABLE, default_path), NULL);
  g_auto (GStrv) folders = g_strsplit (path, ":", -1);

  for (char **folder = folders; *folder; folder++) {
    g_autofree char *file = g_build_filename (*folder, STOCK_FILE, NULL);
    if (**folder && g_file_test (file, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&file);
  }
  return NULL;
}

/* The scanner does not know what is in the cache, and no plugin can be loaded from within
 * plugin_init. So the file is registered as a static plugin, just to see what it gives. */
static gboolean
file_provides_name (const char *file)
{
  GstRegistry *registry = gst_registry_get ();
  GModule *module = g_module_open (file, G_MODULE_BIND_LOCAL);
  const GstPluginDesc *(*describe) (void);

  if (!module)
    return FALSE;
  g_module_make_resident (module);
  if (!g_module_symbol (module, "gst_plugin_" STOCK_PLUGIN "_get_desc", (gpointer *) &describe))
    return FALSE;

  const GstPluginDesc *about = describe ();
  if (!gst_plugin_register_static (about->major_version, about->minor_version, about->name,
                                   about->description, about->plugin_init, about->version,
                                   about->license, about->source, about->package, about->origin))
    return FALSE;

  GstPlugin *trial = gst_registry_find_plugin (registry, STOCK_PLUGIN);
  g_autoptr (GList) features = gst_registry_get_feature_list_by_plugin (registry, STOCK_PLUGIN);
  gboolean provides = FALSE;
  for (const GList *link = features; link; link = link->next) {
    provides |= g_str_equal (GST_OBJECT_NAME (link->data), NAME);
    keep (link->data);
  }
  /* The trial's classes point to its factories for good, and those to it. */
  keep (trial);
  gst_registry_remove_plugin (registry, trial);
  return provides;
}

/* During a scan the registry still lists the cached plugins that have been removed. */
static gboolean
is_installed (GstPlugin *plugin)
{
  const char *file = plugin ? gst_plugin_get_filename (plugin) : NULL;
  return plugin && (!file || g_file_test (file, G_FILE_TEST_EXISTS));
}

gboolean
hf_scale_name_is_free (GstPlugin *plugin)
{
  GstRegistry *registry = gst_registry_get ();
  g_autofree char *default_path = get_default_path ();

  gst_plugin_add_dependency_simple (plugin,
                                    PATH_VARIABLE ":" PATH_VARIABLE "_1_0:" SYSTEM_PATH_VARIABLE
                                                  ":" SYSTEM_PATH_VARIABLE "_1_0",
                                    default_path, STOCK_FILE, GST_PLUGIN_DEPENDENCY_FLAG_NONE);

  g_autoptr (GstPluginFeature) holder = gst_registry_lookup_feature (registry, NAME);
  if (holder) {
    g_autoptr (GstPlugin) owner = gst_plugin_feature_get_plugin (holder);
    return !is_installed (owner) ||
           g_str_equal (gst_plugin_get_name (owner), gst_plugin_get_name (plugin));
  }

  g_autoptr (GstPlugin) stock = gst_registry_find_plugin (registry, STOCK_PLUGIN);
  g_autofree char *file = stock ? NULL : find_stock_file (default_path);
  return !file || !file_provides_name (file);
}
