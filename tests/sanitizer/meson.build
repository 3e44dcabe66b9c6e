# For every program of the suite `threads`.
tsan_dep = []
if get_option('b_sanitize') == 'thread'
  order_deps = [dependency('gstreamer-1.0'), dependency('dl')]
  tsan_dep = declare_dependency(
    link_whole: static_library(
      'hf-order',
      files('glib-order.c', 'gst-order.c'),
      c_args: '-D_GNU_SOURCE',
      include_directories: root_inc,
      dependencies: order_deps,
    ),
    link_args: '-rdynamic',
    dependencies: order_deps,
  )
endif

# For every program that runs with check_env.
lsan_dep = []
if get_option('b_sanitize').contains('address')
  lsan_dep = declare_dependency(
    link_whole: static_library(
      'hf-start-up-leaks',
      'start-up-leaks.c',
      dependencies: dependency('gstreamer-1.0'),
    ),
  )
endif
