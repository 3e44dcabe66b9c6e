plugin_sources += files(
  'allocation.c',
  'allocator.c',
  'frame-map.c',
  'layout.c',
  'mirror.c',
  'pool.c',
  'src-allocation.c',
  'staging.c',
)
