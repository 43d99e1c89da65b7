/* The names of OpenCL's error codes. */
#pragma once

#include "opencl/loader.h"

/* Returns "CL_OUT_OF_RESOURCES" for -5, and so on. */
const char *opencl_error_name(cl_int code);
