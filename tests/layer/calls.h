/* The calls that can be logged and made to fail, with the count and types of their parameters. A call that
 * returns an object has one more parameter, for its error code. faults.c includes this file several times. */
RETURNS_CODE(clGetPlatformIDs, 3, cl_uint, cl_platform_id *, cl_uint *)
RETURNS_CODE(clGetPlatformInfo, 5, cl_platform_id, cl_platform_info, size_t, void *, size_t *)
RETURNS_CODE(clGetDeviceIDs, 5, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)
RETURNS_CODE(clGetDeviceInfo, 5, cl_device_id, cl_device_info, size_t, void *, size_t *)
RETURNS_OBJECT(cl_context, clCreateContext, 5, const cl_context_properties *, cl_uint, const cl_device_id *,
               ContextNotice, void *)
RETURNS_OBJECT(cl_command_queue, clCreateCommandQueue, 3, cl_context, cl_device_id,
               cl_command_queue_properties)
RETURNS_OBJECT(cl_mem, clCreateBuffer, 4, cl_context, cl_mem_flags, size_t, void *)
RETURNS_OBJECT(cl_mem, clCreateSubBuffer, 4, cl_mem, cl_mem_flags, cl_buffer_create_type, const void *)
RETURNS_OBJECT(cl_mem, clCreateImage2D, 7, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t,
               size_t, void *)
RETURNS_OBJECT(cl_mem, clCreateImage3D, 9, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t,
               size_t, size_t, size_t, void *)
RETURNS_CODE(clReleaseMemObject, 1, cl_mem)
RETURNS_OBJECT(cl_sampler, clCreateSampler, 4, cl_context, cl_bool, cl_addressing_mode, cl_filter_mode)
RETURNS_OBJECT(cl_program, clCreateProgramWithSource, 4, cl_context, cl_uint, const char **, const size_t *)
RETURNS_OBJECT(cl_program, clCreateProgramWithBinary, 6, cl_context, cl_uint, const cl_device_id *,
               const size_t *, const unsigned char **, cl_int *)
RETURNS_CODE(clBuildProgram, 6, cl_program, cl_uint, const cl_device_id *, const char *, BuildNotice, void *)
RETURNS_CODE(clGetProgramInfo, 5, cl_program, cl_program_info, size_t, void *, size_t *)
RETURNS_CODE(clGetProgramBuildInfo, 6, cl_program, cl_device_id, cl_program_build_info, size_t, void *,
             size_t *)
RETURNS_CODE(clReleaseProgram, 1, cl_program)
RETURNS_CODE(clCreateKernelsInProgram, 4, cl_program, cl_uint, cl_kernel *, cl_uint *)
RETURNS_CODE(clGetKernelInfo, 5, cl_kernel, cl_kernel_info, size_t, void *, size_t *)
RETURNS_CODE(clGetKernelWorkGroupInfo, 6, cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t, void *,
             size_t *)
RETURNS_CODE(clSetKernelArg, 4, cl_kernel, cl_uint, size_t, const void *)
RETURNS_CODE(clReleaseKernel, 1, cl_kernel)
RETURNS_CODE(clEnqueueNDRangeKernel, 9, cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *,
             const size_t *, cl_uint, const cl_event *, cl_event *)
RETURNS_CODE(clEnqueueReadBuffer, 9, cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *, cl_uint,
             const cl_event *, cl_event *)
RETURNS_CODE(clEnqueueWriteBuffer, 9, cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *,
             cl_uint, const cl_event *, cl_event *)
RETURNS_CODE(clEnqueueCopyBuffer, 9, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint,
             const cl_event *, cl_event *)
RETURNS_CODE(clEnqueueCopyBufferToImage, 9, cl_command_queue, cl_mem, cl_mem, size_t, const size_t *,
             const size_t *, cl_uint, const cl_event *, cl_event *)
RETURNS_CODE(clEnqueueCopyImageToBuffer, 9, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *,
             size_t, cl_uint, const cl_event *, cl_event *)
RETURNS_OBJECT(void *, clEnqueueMapBuffer, 9, cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t,
               cl_uint, const cl_event *, cl_event *)
RETURNS_CODE(clEnqueueUnmapMemObject, 6, cl_command_queue, cl_mem, void *, cl_uint, const cl_event *,
             cl_event *)
RETURNS_CODE(clWaitForEvents, 2, cl_uint, const cl_event *)
RETURNS_CODE(clGetEventInfo, 5, cl_event, cl_event_info, size_t, void *, size_t *)
RETURNS_CODE(clGetEventProfilingInfo, 5, cl_event, cl_profiling_info, size_t, void *, size_t *)
RETURNS_CODE(clReleaseEvent, 1, cl_event)
RETURNS_CODE(clFlush, 1, cl_command_queue)
RETURNS_CODE(clFinish, 1, cl_command_queue)
RETURNS_OBJECT(cl_mem, clCreateImage, 5, cl_context, cl_mem_flags, const cl_image_format *,
               const cl_image_desc *, void *)
RETURNS_CODE(clGetKernelArgInfo, 6, cl_kernel, cl_uint, cl_kernel_arg_info, size_t, void *, size_t *)
RETURNS_OBJECT(cl_kernel, clCreateKernel, 2, cl_program, const char *)
