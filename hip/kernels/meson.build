# Each NAME.hip becomes the module hf_module_NAME, with underscores for dashes.
kernel_names = ['convert', 'copy', 'filter-direct', 'filter-general', 'layer', 'sample']
# These use instructions that only NVIDIA has, from compute capability 8.0.
ampere_kernel_names = []
