plugin_sources += files(
  'composite.c',
  'layer-cache.c',
  'layer-geometry.c',
  'layer-properties.c',
  'still.c',
)
