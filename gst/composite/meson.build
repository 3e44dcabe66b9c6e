plugin_sources += files(
  'composite.c',
  'layer-cache.c',
  'layer-properties.c',
  'still.c',
)
