/* Registers one element twice: as hipNAME on the GPU back end, and as cpuNAME on the CPU one.
 *
 * The element's type is abstract, and its instance_init calls hf_executor_new. Its class_init sets
 * the element's metadata with a bare long name such as "Blur", and adds pad templates with
 * hf_video_caps_new (formats). The twins derive from it and add the executor's properties
 * and, on the GPU twin, device memory to the pad templates. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* `name` lacks the prefix, as in "blur". */
gboolean hf_register_hip_twin (GstPlugin *plugin, const char *name, GType type);
gboolean hf_register_cpu_twin (GstPlugin *plugin, const char *name, GType type);
/* For an abstract type that needs no executor, and so has no twin. `name` is the whole name. */
gboolean hf_register_single (GstPlugin *plugin, const char *name, GType type);

G_END_DECLS
