# Each NAME.hip becomes the module hf_module_NAME.
kernel_names = []
# These use instructions that only NVIDIA has, from compute capability 8.0.
ampere_kernel_names = []
