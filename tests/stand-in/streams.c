/* Streams hold their work until it is waited for, and then run no more of it than they must. */
#include "tests/stand-in/private.h"

typedef struct ihipStream_t Stream;
typedef struct ihipEvent_t Event;

/* Counted, because events and waits may point into it after it was destroyed. */
struct ihipStream_t {
  Context *context;
  GQueue work;
  guint64 finished; /* how many pieces of work */
};

typedef struct {
  void (*run) (gpointer data);
  gpointer data;
  Context *context;
} Work;

typedef struct {
  Stream *stream; /* NULL before an event's first recording */
  guint64 position;
} Point;

struct ihipEvent_t {
  Context *context;
  Point point;
};

static GList *streams;

static Stream *
stream_new (Context *context)
{
  Stream *self = g_rc_box_new0 (Stream);
  self->context = context;
  streams = g_list_prepend (streams, self);
  return self;
}

/* One default stream serves every context. */
static Stream *
resolve (HfStreamHandle handle)
{
  static Stream *default_stream;

  if (!handle && !default_stream)
    default_stream = stream_new (NULL);
  return handle ? handle : default_stream;
}

static Point
end_of (Stream *stream)
{
  return (Point) { stream, stream->finished + stream->work.length };
}

static gboolean
is_reached (Point point)
{
  return !point.stream || point.stream->finished >= point.position;
}

static void run_wait (gpointer data);

static void
run_until (Point point)
{
  while (!is_reached (point)) {
    g_autofree Work *work = g_queue_pop_head (&point.stream->work);
    expose_memory (work->context);
    if (!device_is_lost () || work->run == run_wait)
      work->run (work->data);
    g_free (work->data);
    point.stream->finished++;
  }
}

static void
run_wait (gpointer data)
{
  const Point *point = data;
  run_until (*point);
  g_rc_box_release (point->stream);
}

static void
wait_on_host (Point point)
{
  traffic ()->host_waits += !is_reached (point);
  run_until (point);
}

static void
synchronize (Point point)
{
  traffic ()->spinning_waits += !is_reached (point) && posing_as == HF_VENDOR_AMD;
  wait_on_host (point);
}

/* A thread that does nothing but ask again is waiting. */
static HfResult
query (Point point, const Call *call)
{
  if (call->repeats && g_get_monotonic_time () >= busy_until)
    wait_on_host (point);
  return is_reached (point) ? HF_RESULT_SUCCESS : HF_RESULT_NOT_READY;
}

/* HIP reads the stream that recorded an event in every wait for it, destroyed or not. */
static gboolean
can_wait_for (const Event *event)
{
  return posing_as != HF_VENDOR_AMD || !event->point.stream ||
         g_list_find (streams, event->point.stream);
}

gboolean
stream_is_current (HfStreamHandle stream)
{
  return current_context () &&
         (!stream || (g_list_find (streams, stream) && stream->context == current_context ()));
}

void
stream_queue (HfStreamHandle stream, void (*run) (gpointer data), gpointer data)
{
  Work work = { run, data, current_context () };
  g_queue_push_tail (&resolve (stream)->work, g_memdup2 (&work, sizeof work));
}

void
stream_drain (HfStreamHandle stream)
{
  run_until (end_of (resolve (stream)));
}

void
drain_all_streams (void)
{
  for (GList *link = streams; link; link = link->next)
    stream_drain (link->data);
}

HfResult
hipStreamCreateWithFlags (HfStreamHandle *stream, unsigned flags)
{
  BEGIN ();
  REQUIRE (current_context () && flags == HF_STREAM_NON_BLOCKING);
  *stream = stream_new (current_context ());
  counts.objects++;
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuStreamCreate, hipStreamCreateWithFlags);

HfResult
hipStreamDestroy (HfStreamHandle stream)
{
  BEGIN_RELEASE ();
  REQUIRE (g_list_find (streams, stream));
  stream_drain (stream);
  streams = g_list_remove (streams, stream);
  g_rc_box_release (stream);
  counts.objects--;
  return call.fault;
}
ALSO_NAMED (cuStreamDestroy_v2, hipStreamDestroy);

HfResult
hipStreamQuery (HfStreamHandle stream)
{
  BEGIN ();
  REQUIRE (stream_is_current (stream));
  return query (end_of (resolve (stream)), &call);
}
ALSO_NAMED (cuStreamQuery, hipStreamQuery);

HfResult
hipStreamSynchronize (HfStreamHandle stream)
{
  BEGIN ();
  REQUIRE (stream_is_current (stream));
  synchronize (end_of (resolve (stream)));
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuStreamSynchronize, hipStreamSynchronize);

HfResult
hipStreamWaitEvent (HfStreamHandle stream, HfEventHandle event, unsigned flags)
{
  BEGIN ();
  REQUIRE (stream_is_current (stream) && event && can_wait_for (event));
  if (!is_reached (event->point)) {
    g_rc_box_acquire (event->point.stream);
    stream_queue (stream, run_wait, g_memdup2 (&event->point, sizeof (Point)));
  }
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuStreamWaitEvent, hipStreamWaitEvent);

HfResult
hipEventCreateWithFlags (HfEventHandle *event, unsigned flags)
{
  BEGIN ();
  REQUIRE (current_context ());
  *event = g_memdup2 (&(Event) { .context = current_context () }, sizeof (Event));
  counts.objects++;
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuEventCreate, hipEventCreateWithFlags);

HfResult
hipEventDestroy (HfEventHandle event)
{
  BEGIN_RELEASE ();
  g_clear_pointer (&event->point.stream, g_rc_box_release);
  g_free (event);
  counts.objects--;
  return call.fault;
}
ALSO_NAMED (cuEventDestroy_v2, hipEventDestroy);

HfResult
hipEventRecord (HfEventHandle event, HfStreamHandle stream)
{
  BEGIN ();
  REQUIRE (stream_is_current (stream) && event->context == current_context ());
  g_clear_pointer (&event->point.stream, g_rc_box_release);
  event->point = end_of (g_rc_box_acquire (resolve (stream)));
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuEventRecord, hipEventRecord);

HfResult
hipEventQuery (HfEventHandle event)
{
  BEGIN ();
  REQUIRE (can_wait_for (event));
  return query (event->point, &call);
}
ALSO_NAMED (cuEventQuery, hipEventQuery);

HfResult
hipEventSynchronize (HfEventHandle event)
{
  BEGIN ();
  REQUIRE (can_wait_for (event));
  synchronize (event->point);
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuEventSynchronize, hipEventSynchronize);
