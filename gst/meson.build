subdir('library')
subdir('base')
subdir('filters')
subdir('layers')

hipfilters_plugin = shared_library(
  'gsthipfilters',
  files('plugin.c') + base_sources + filter_sources + layer_sources,
  c_args: ['-DPACKAGE="@0@"'.format(meson.project_name()), '-DVERSION="@0@"'.format(meson.project_version())],
  dependencies: [base_deps, library_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  install_rpath: '$ORIGIN/..',
)
meson.add_devenv({'GST_PLUGIN_PATH': meson.current_build_dir()}, method: 'prepend')
