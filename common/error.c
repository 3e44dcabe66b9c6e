#include "common/error.h"

G_DEFINE_QUARK (hf-error-quark, hf_error)
