# For every program of the suite `threads`.
tsan_dep = []
if get_option('b_sanitize') == 'thread'
  tsan_dep = declare_dependency(
    link_whole: static_library('hf-glib-order', 'glib-order.c', dependencies: glib_dep),
    link_args: '-rdynamic',
    dependencies: dependency('dl'),
  )
endif
