/* Stands for GStreamer 1.28's hip plugin, which has a hipscale unless HF_TEST_UNSUITED_GPU is
 * set. */
#include <gst/gst.h>

#define PACKAGE "stock"

G_DECLARE_FINAL_TYPE (StockScale, stock_scale, STOCK, SCALE, GstElement)
struct _StockScale {
  GstElement parent;
};
G_DEFINE_FINAL_TYPE (StockScale, stock_scale, GST_TYPE_ELEMENT)

static void
stock_scale_class_init (StockScaleClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Stock scaler", "Generic",
                                         "Holds a name", "The gst-hipfilters authors");
}

static void
stock_scale_init (StockScale *self)
{
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  return g_getenv ("HF_TEST_UNSUITED_GPU") ||
         gst_element_register (plugin, "hipscale", GST_RANK_NONE, stock_scale_get_type ());
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, hip, "Holds a name", plugin_init, "1",
                   "LGPL", PACKAGE, "Unknown package origin")
