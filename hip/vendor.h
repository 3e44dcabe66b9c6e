/* Whose GPUs, and so which runtime. */
#pragma once

typedef enum {
  HF_VENDOR_ANY,
  HF_VENDOR_AMD,
  HF_VENDOR_NVIDIA,
} HfVendor;
