plugin_sources += files(
  'allocation.c',
  'allocator.c',
  'branches.c',
  'frame-map.c',
  'layout.c',
  'mirror.c',
  'pool.c',
  'src-allocation.c',
  'staging.c',
)
