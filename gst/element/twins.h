/* Registers one element twice: as hipNAME on the GPU back end, and as cpuNAME on the CPU one.
 *
 * The element's type is abstract, and its instance_init calls hf_executor_new. Its class_init sets
 * the element's metadata with a bare long name such as "Blur", and adds pad templates with
 * hf_video_caps_new. The twins derive from it and add the executor's properties
 * and, on the GPU twin, device memory to the pad templates. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* A twin's `name` begins with "hip" or "cpu", which decides its back end. An element that needs no
 * executor is no twin. */
gboolean hf_register_element (GstPlugin *plugin, const char *name, GType parent, gboolean is_twin);

G_END_DECLS
