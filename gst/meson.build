version_arg = '-DVERSION="@0@"'.format(meson.project_version())

subdir('library')

package = configuration_data()
package.set_quoted('PACKAGE', meson.project_name())
package.set_quoted('ORIGIN', get_option('package_origin').replace('\\', '\\\\'))
configure_file(output: 'package.h', configuration: package)

plugin_sources = files('plugin.c')
folders = ['composite', 'device', 'element', 'faces', 'filters', 'interop', 'memory', 'mixer', 'mux', 'tensor']
foreach folder : folders
  subdir(folder)
endforeach
plugin_deps = [
  hip_dep,
  library_dep,
  dependency('dl'),
  dependency('gdk-pixbuf-2.0'),
  dependency('gstreamer-base-1.0', version: '>= 1.22'),
]

hipfilters_plugin = shared_library(
  'gsthipfilters',
  plugin_sources,
  c_args: version_arg,
  dependencies: plugin_deps,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  install_rpath: '$ORIGIN/..',
)
meson.add_devenv({'GST_PLUGIN_PATH': meson.current_build_dir()}, method: 'prepend')
