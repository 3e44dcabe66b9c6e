# Each NAME.hip becomes the module hf_module_NAME, with underscores for dashes.
kernel_names = [
  'antialias',
  'convert',
  'convert-420',
  'copy',
  'cut',
  'filter-direct',
  'filter-general',
  'filter-short',
  'filter-tiled',
  'mask',
  'paste',
  'paste-rgb',
  'recolor',
  'resample',
  'tensor',
  'transpose',
  'view',
]
# These use instructions that only NVIDIA has, from compute capability 8.0.
ampere_kernel_names = ['filter-mma']
