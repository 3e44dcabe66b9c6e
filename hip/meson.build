subdir('kernels')
subdir('launchers')

vendors = get_option('vendors')
amd_targets = get_option('amd_targets')
if 'amd' in vendors and amd_targets.length() == 0
  error('amd_targets is empty: name a processor such as gfx1100, or take amd out of vendors')
endif

clangs = []
foreach name : vendors.length() > 0 ? ['clang-19', 'clang-20', 'clang-21', 'clang-22', 'clang'] : []
  candidate = find_program(name, version: '>= 19', required: false)
  clangs += candidate.found() ? [candidate] : []
endforeach
if vendors.length() > 0 and clangs.length() == 0
  error('The kernels need clang 19 or later (on Debian: clang-19 lld-19 llvm-19 clang-tools-19). ',
    'For a CPU-only build, pass -Dvendors=[]')
endif

if 'amd' in vendors
  clang_paths = []
  foreach clang : clangs
    clang_paths += clang.full_path()
  endforeach
  choice = run_command('amd-targets.py', ','.join(amd_targets), clang_paths, check: false)
  if choice.returncode() != 0
    error(choice.stderr().strip())
  endif
  amd_clang = choice.stdout().split('\n')[0]
  amd_targets = choice.stdout().split('\n')[1].split(',')
  message('AMD kernels:', amd_clang, 'for', ' '.join(amd_targets))
endif

if vendors.length() > 0
  # Meson puts ccache before its own compilers in the same way.
  ccache = find_program('ccache', required: false)
  cache = ccache.found() ? [ccache] : []
  kernel_flags = [
    '-std=c++17', '-O3', '-ffp-contract=off', '-fno-strict-aliasing',
    '-Wall', get_option('werror') ? ['-Werror'] : [],
    '-I', meson.project_source_root(), '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@',
  ]
endif
if 'amd' in vendors
  # Code object version 4, uncompressed, is the one that every HIP from 5.2 on loads.
  compile_for_amd = [
    cache, amd_clang, kernel_flags,
    '-x', 'hip', '-nogpuinc', '-nogpulib', '--offload-device-only', '-mcode-object-version=4',
    '--offload-arch=' + ','.join(amd_targets), '-c',
  ]
endif
if 'nvidia' in vendors
  # The vector-combine pass splits 16-byte loads.
  compile_for_nvidia = [
    cache, clangs[0], kernel_flags,
    '-x', 'cuda', '-nocudainc', '-nocudalib', '--cuda-device-only', '--cuda-path=/nonexistent',
    '-mllvm', '-disable-vector-combine', '-S',
  ]
endif

probe_names = ['probe', 'probe-ampere']
kernel_sources = {}
foreach name : probe_names
  kernel_sources += {name: files('probe' / name + '.hip')}
endforeach
foreach name : kernel_names + ampere_kernel_names
  kernel_sources += {name: files('kernels' / name + '.hip')}
endforeach

embed = find_program('embed.py')
module_sources = []
foreach name, source : kernel_sources
  ampere = name in ampere_kernel_names + ['probe-ampere']
  code = []
  if 'amd' in vendors and not ampere
    code += custom_target(
      input: source,
      output: name + '.hipfb',
      depfile: name + '.hipfb.d',
      command: compile_for_amd + ['@INPUT@'],
    )
  endif
  if 'nvidia' in vendors
    code += custom_target(
      input: source,
      output: name + '.ptx',
      depfile: name + '.ptx.d',
      command: compile_for_nvidia + [
        '--cuda-gpu-arch=' + (ampere ? 'sm_80' : 'sm_70'),
        '--cuda-feature=' + (ampere ? '+ptx70' : '+ptx63'),
        '@INPUT@',
      ],
    )
  endif
  module_sources += custom_target(
    output: name + '-module.c',
    command: [embed, name.underscorify(), '@OUTPUT@', code],
  )
endforeach

add_languages('cpp', native: false)

gmodule_dep = dependency('gmodule-no-export-2.0')
hip_deps = [common_dep, gmodule_dep, dependency('dl')]
hip_lib = static_library(
  'hf-hip',
  files(
    'device-buffer.c',
    'device-call.c',
    'device.c',
    'event.c',
    'kernel-cache.c',
    'probe/answers.cpp',
    'probe/probe.c',
    'ptx.c',
    'runtime.c',
    'stream.c',
  ),
  launcher_sources,
  module_sources,
  c_args: '-DHF_AMD_TARGETS="@0@"'.format(', '.join(amd_targets)),
  cpp_args: ['-fno-strict-aliasing', '-ffp-contract=off', '-fno-exceptions'],
  dependencies: hip_deps,
  gnu_symbol_visibility: 'hidden',
)
hip_dep = declare_dependency(link_with: hip_lib, dependencies: hip_deps)
