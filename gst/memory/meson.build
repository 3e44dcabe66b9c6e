plugin_sources += files(
  'allocator.c',
  'frame-map.c',
  'layout.c',
  'mirror.c',
  'pool.c',
  'src-allocation.c',
  'staging.c',
)
