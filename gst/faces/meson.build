plugin_sources += files(
  'align.c',
  'crop-pad.c',
  'facecrop.c',
  'faces-meta.c',
)
