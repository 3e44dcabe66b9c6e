#include "gst/tensor/group.h"

typedef struct {
  HfGroupTerms terms;
  GPtrArray *members;
  GQueue waiting; /* HfMember, oldest first */
  bool is_busy;
  gint64 idle_since;
} Group;

struct HfMember {
  GstElement *element;
  guint signal;
  GCond changed;

  Group *group;
  HfShare *share; /* while it submits */
  gint64 waiting_since;
  bool is_running, is_flushing;
  bool is_excused; /* from the next round, since it had no slots */
  bool is_stalled; /* a round has timed out on it, so none waits until it is back */
};

/* Guards every group and member. It is never held for long. */
static GMutex lock;
static GSList *groups;

static void
round_clear (gpointer data)
{
  HfRound *self = data;

  g_array_unref (self->works);
  g_ptr_array_unref (self->ready);
  gst_clear_object (&self->speaker);
  g_clear_pointer (&self->batch, gst_hf_batch_unref);
  g_clear_pointer (&self->filled, hf_event_unref);
  g_clear_error (&self->error);
}

void
hf_round_unref (HfRound *self)
{
  g_atomic_rc_box_release_full (self, round_clear);
}

HfMember *
hf_member_new (GstElement *element, guint signal)
{
  HfMember *self = g_new0 (HfMember, 1);
  self->element = element;
  self->signal = signal;
  g_cond_init (&self->changed);
  return self;
}

void
hf_member_free (HfMember *self)
{
  hf_member_leave (self);
  g_cond_clear (&self->changed);
  g_free (self);
}

/* The static functions from here on need the lock. */

static void
wake_next_leader (Group *group)
{
  HfMember *oldest = group ? g_queue_peek_head (&group->waiting) : NULL;
  if (oldest)
    g_cond_signal (&oldest->changed);
}

static void
leave (HfMember *self)
{
  Group *group = g_steal_pointer (&self->group);
  if (!group)
    return;
  g_ptr_array_remove (group->members, self);
  wake_next_leader (group);
  if (group->members->len == 0) {
    groups = g_slist_remove (groups, group);
    g_ptr_array_unref (group->members);
    g_free (group);
  }
}

void
hf_member_leave (HfMember *self)
{
  g_mutex_lock (&lock);
  leave (self);
  g_mutex_unlock (&lock);
}

static bool
have_same_tensor (const HfGroupTerms *a, const HfGroupTerms *b)
{
  return a->shape.width == b->shape.width && a->shape.height == b->shape.height &&
         a->shape.is_interleaved == b->shape.is_interleaved && a->shape.type == b->shape.type &&
         a->shape.channels == b->shape.channels && a->max_slots == b->max_slots;
}

static Group *
find_group (const HfGroupTerms *terms)
{
  for (const GSList *link = groups; link && terms->name; link = link->next) {
    Group *group = link->data;
    if (group->terms.name == terms->name && group->terms.device == terms->device)
      return group;
  }
  Group *group = g_new0 (Group, 1);
  group->terms = *terms;
  group->members = g_ptr_array_new ();
  groups = g_slist_prepend (groups, group);
  return group;
}

gboolean
hf_member_enter (HfMember *self, const HfGroupTerms *terms, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const HfGroupTerms *old = self->group ? &self->group->terms : NULL;

  if (old && old->name == terms->name && old->device == terms->device &&
      have_same_tensor (old, terms))
    return TRUE;
  leave (self);
  Group *group = find_group (terms);
  if (!have_same_tensor (&group->terms, terms)) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "batch-group \"%s\" has %u slots of %dx%d. Its members need the same batch-size, "
                 "width, height, layout, type and channels.",
                 g_quark_to_string (terms->name), group->terms.max_slots, group->terms.shape.width,
                 group->terms.shape.height);
    return FALSE;
  }
  g_ptr_array_add (group->members, self);
  self->group = group;
  self->is_excused = self->is_stalled = false;
  return TRUE;
}

static void
set_flag (HfMember *self, bool *flag, bool value)
{
  g_mutex_lock (&lock);
  *flag = value;
  g_cond_signal (&self->changed);
  wake_next_leader (self->group);
  g_mutex_unlock (&lock);
}

void
hf_member_set_running (HfMember *self, bool is_running)
{
  set_flag (self, &self->is_running, is_running);
}

void
hf_member_set_flushing (HfMember *self, bool is_flushing)
{
  set_flag (self, &self->is_flushing, is_flushing);
}

void
hf_member_pass (HfMember *self)
{
  set_flag (self, &self->is_excused, true);
}

static bool
is_waiting (const HfMember *member)
{
  return member->share && !member->share->round;
}

static bool
is_awaited (const HfMember *member)
{
  return member->is_running && !member->is_flushing && !member->is_excused && !member->is_stalled &&
         !is_waiting (member);
}

static bool
is_complete (const Group *group)
{
  guint n_slots = 0, n_awaited = 0;

  for (guint i = 0; i < group->members->len; i++) {
    const HfMember *member = group->members->pdata[i];
    n_slots += is_waiting (member) ? member->share->n_works : 0;
    n_awaited += is_awaited (member);
  }
  return n_slots >= group->terms.max_slots || n_awaited == 0;
}

static bool
has_handler (const HfMember *member)
{
  return g_signal_has_handler_pending (member->element, member->signal, 0, FALSE);
}

/* Takes the oldest shares that fit. */
static void
begin_round (Group *group, bool has_timed_out)
{
  HfRound *round = g_atomic_rc_box_new0 (HfRound);
  const HfMember *speaker = NULL;

  for (guint i = 0; i < group->members->len; i++) {
    HfMember *member = group->members->pdata[i];
    member->is_stalled |= has_timed_out && is_awaited (member);
    member->is_excused = false;
    if (has_handler (member) && (!speaker || member == g_queue_peek_head (&group->waiting)))
      speaker = member;
  }
  round->speaker = speaker ? gst_object_ref (speaker->element) : NULL;
  round->works = hf_slot_works_new ();
  round->ready = g_ptr_array_new_with_free_func ((GDestroyNotify) hf_event_unref);

  for (HfMember *next; (next = g_queue_peek_head (&group->waiting)) &&
                       round->works->len + next->share->n_works <= group->terms.max_slots;) {
    HfShare *share = next->share;
    g_queue_pop_head (&group->waiting);
    share->first = round->works->len;
    share->round = share->first == 0 ? round : g_atomic_rc_box_acquire (round);
    g_array_append_vals (round->works, share->works, share->n_works);
    if (share->ready)
      g_ptr_array_add (round->ready, hf_event_ref (share->ready));
  }
  group->is_busy = true;
}

/* The members of the last round could not come while it lasted, so the timeout counts from its end.
 */
static HfTurnOutcome
wait_for_turn (HfMember *self)
{
  Group *group = self->group;
  const HfShare *share = self->share;

  for (;;) {
    gint64 deadline = MAX (self->waiting_since, group->idle_since) + share->timeout;
    bool is_next = !group->is_busy && g_queue_peek_head (&group->waiting) == self;

    if (self->is_flushing && (!share->round || share->round->is_filled))
      return HF_TURN_FLUSHING;
    if (share->round && share->round->is_done)
      return HF_TURN_DONE;
    if (!is_next) {
      g_cond_wait (&self->changed, &lock);
    } else if (is_complete (group) || g_get_monotonic_time () >= deadline) {
      begin_round (group, !is_complete (group));
      return HF_TURN_LEAD;
    } else {
      g_cond_wait_until (&self->changed, &lock, deadline);
    }
  }
}

HfTurnOutcome
hf_member_submit (HfMember *self, HfShare *share)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Group *group = self->group;

  self->share = share;
  self->is_stalled = false;
  self->waiting_since = g_get_monotonic_time ();
  g_queue_push_tail (&group->waiting, self);
  if (is_complete (group))
    wake_next_leader (group);

  HfTurnOutcome outcome = wait_for_turn (self);
  self->share = NULL;
  if (g_queue_remove (&group->waiting, self))
    wake_next_leader (group);
  return outcome;
}

void
hf_member_report_filled (HfMember *self, HfRound *round)
{
  g_mutex_lock (&lock);
  round->is_filled = true;
  for (guint i = 0; i < self->group->members->len; i++) {
    HfMember *member = self->group->members->pdata[i];
    if (member->is_flushing)
      g_cond_signal (&member->changed);
  }
  g_mutex_unlock (&lock);
}

void
hf_member_report_done (HfMember *self, HfRound *round)
{
  g_mutex_lock (&lock);
  round->is_done = true;
  self->group->is_busy = false;
  self->group->idle_since = g_get_monotonic_time ();
  for (guint i = 0; i < self->group->members->len; i++)
    g_cond_signal (&((HfMember *) self->group->members->pdata[i])->changed);
  g_mutex_unlock (&lock);
}
