if vendors.length() == 0
  subdir_done()
endif

race_deps = [hip_dep, library_dep, dependency('gstreamer-app-1.0'), libm_dep]
race_lib = static_library(
  'hf-race',
  files('line.c', 'metas.c', 'race.c', 'replay.c'),
  dependencies: race_deps,
)

executable('bench-pipelines', 'pipelines.c', link_with: race_lib, dependencies: race_deps)
executable('bench-first-frame', 'first-frame.c', link_with: race_lib, dependencies: race_deps)
executable('soak', 'soak.c', link_with: race_lib, dependencies: race_deps)
