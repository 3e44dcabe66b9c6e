library_name = 'gstreamer-hipfilters-1.0'
library_sources = files('answers.c', 'batch.c', 'device-frame.c', 'face.c', 'layer.c', 'tensor.c')
cc.has_header('dlpack/dlpack.h', required: true)
library_deps = [
  dependency('gstreamer-1.0', version: '>= 1.22'),
  dependency('gstreamer-video-1.0', version: '>= 1.22'),
]

library_lib = shared_library(
  'gsthipfilters-1.0',
  library_sources,
  c_args: version_arg,
  include_directories: root_inc,
  dependencies: library_deps,
  version: meson.project_version(),
  install: true,
)

# Applications write <hipfilters.h>, against the installed library and the subproject alike.
install_headers('hipfilters.h', subdir: library_name)
import('pkgconfig').generate(
  library_lib,
  name: library_name,
  filebase: library_name,
  description: 'Layers, batches and device frames for the hipfilters GStreamer plugin',
  requires: ['gstreamer-1.0', 'gstreamer-video-1.0'],
  subdirs: library_name,
)
library_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: library_lib,
  dependencies: library_deps,
)
meson.override_dependency(library_name, library_dep)

# The scanner runs a program linked with the library, which a sanitized one does not allow.
introspection = get_option('introspection').require(
  get_option('b_sanitize') == 'none' and not meson.is_cross_build(),
  error_message: 'introspection needs a native build without sanitizers',
)
if dependency('gobject-introspection-1.0', required: introspection).found()
  library_gir = import('gnome').generate_gir(
    library_lib,
    sources: [library_sources, 'hipfilters.h'],
    namespace: 'GstHf',
    nsversion: '1.0',
    identifier_prefix: 'GstHf',
    symbol_prefix: 'gst_hf',
    header: 'hipfilters.h',
    includes: ['Gst-1.0', 'GstVideo-1.0'],
    export_packages: library_name,
    extra_args: ['--quiet'],
    install: true,
  )

  python_path = meson.current_source_dir() / 'python'
  import('python').find_installation('python3').install_sources(
    'python/gi/overrides/GstHf.py',
    subdir: 'gi/overrides',
    pure: true,
  )
  meson.add_devenv({'PYTHONPATH': python_path}, method: 'prepend')
endif
