#include "gst/element/file-loader.h"

#include "gst/element/message.h"

typedef struct {
  bool is_new;
  gpointer result;
  GError *error;
} Outcome;

struct HfFileLoader {
  GstElement *element;
  const HfFileLoaderFuncs *funcs;

  /* Held while files are read, so that results arrive in the order in which they were named. */
  GMutex lock;
  GValue values[HF_FILE_LOADER_MAX_ID + 1];
  bool is_started, is_changed;

  /* Under the element's lock, since the streaming thread must not wait for the other. */
  Outcome outcome;
  bool was_taken;
};

/* Marks the element with its loader, and a property with its id. */
G_DEFINE_QUARK (hipfilters-file-loader, hf_file_loader)

static void
replace_outcome (HfFileLoader *self, Outcome outcome, GError **warning)
{
  Outcome untaken = { 0 };

  GST_OBJECT_LOCK (self->element);
  if (outcome.error && self->was_taken) {
    g_propagate_error (warning, outcome.error);
  } else {
    untaken = self->outcome;
    self->outcome = outcome;
  }
  GST_OBJECT_UNLOCK (self->element);
  g_clear_pointer (&untaken.result, self->funcs->free);
  g_clear_error (&untaken.error);
}

/* GObject notifies once a whole g_object_set is done, so the halves of a pair change together. */
static void
load_if_changed (HfFileLoader *self)
{
  g_autoptr (GError) warning = NULL;

  g_mutex_lock (&self->lock);
  if (self->is_started && self->is_changed) {
    Outcome outcome = { .is_new = true };
    outcome.result = self->funcs->load (self->values, &outcome.error);
    replace_outcome (self, outcome, &warning);
    self->is_changed = false;
  }
  g_mutex_unlock (&self->lock);

  g_prefix_error (&warning, "Keeping the old %s: ", self->funcs->noun);
  if (warning)
    hf_post_warning (self->element, warning);
}

static void
loader_free (gpointer data)
{
  g_autofree HfFileLoader *self = data;
  for (gsize i = 0; i < G_N_ELEMENTS (self->values); i++)
    g_value_unset (&self->values[i]);
  g_mutex_clear (&self->lock);
}

HfFileLoader *
hf_file_loader_new (GstElement *element, const HfFileLoaderFuncs *funcs)
{
  HfFileLoader *self = g_new0 (HfFileLoader, 1);
  self->element = element;
  self->funcs = funcs;
  g_mutex_init (&self->lock);
  g_object_set_qdata_full (G_OBJECT (element), hf_file_loader_quark (), self, loader_free);

  guint count;
  g_autofree GParamSpec **pspecs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &count);
  for (guint i = 0; i < count; i++) {
    guint id = GPOINTER_TO_UINT (g_param_spec_get_qdata (pspecs[i], hf_file_loader_quark ()));
    if (id == 0)
      continue;
    g_autofree char *signal = g_strconcat ("notify::", pspecs[i]->name, NULL);
    g_signal_connect_swapped (element, signal, G_CALLBACK (load_if_changed), self);
    g_param_value_set_default (pspecs[i], &self->values[id]);
  }
  return self;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id > HF_FILE_LOADER_MAX_ID) {
    hf_property_set (object, id, value, pspec);
    return;
  }
  HfFileLoader *self = g_object_get_qdata (object, hf_file_loader_quark ());
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_value_copy (value, &self->values[id]);
  if (self->funcs->changed)
    self->funcs->changed (self->values, id);
  self->is_changed = true;
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id > HF_FILE_LOADER_MAX_ID) {
    hf_property_get (object, id, value, pspec);
    return;
  }
  HfFileLoader *self = g_object_get_qdata (object, hf_file_loader_quark ());
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_value_copy (&self->values[id], value);
}

void
hf_file_loader_install (GObjectClass *klass, guint id, GParamSpec *pspec)
{
  klass->set_property = set_property;
  klass->get_property = get_property;
  g_param_spec_set_qdata (pspec, hf_file_loader_quark (), GUINT_TO_POINTER (id));
  g_object_class_install_property (klass, id, pspec);
}

void
hf_file_loader_start (HfFileLoader *self)
{
  g_mutex_lock (&self->lock);
  self->is_started = self->is_changed = true;
  self->was_taken = false; /* nothing streams yet */
  g_mutex_unlock (&self->lock);
  load_if_changed (self);
}

void
hf_file_loader_stop (HfFileLoader *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->is_started = false;
  replace_outcome (self, (Outcome) { 0 }, NULL);
}

gboolean
hf_file_loader_take (HfFileLoader *self, gpointer *result, GError **error)
{
  GST_OBJECT_LOCK (self->element);
  Outcome outcome = self->outcome;
  self->outcome = (Outcome) { 0 };
  self->was_taken = true;
  GST_OBJECT_UNLOCK (self->element);

  *result = outcome.result;
  if (outcome.error)
    g_propagate_error (error, outcome.error);
  return outcome.is_new;
}

gboolean
hf_file_loader_update (HfFileLoader *self, gpointer *current, GError **error)
{
  g_autoptr (GError) fault = NULL;
  gpointer result;

  if (hf_file_loader_take (self, &result, &fault)) {
    g_clear_pointer (current, self->funcs->free);
    *current = result;
  }
  if (!fault)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&fault));
  return FALSE;
}
