<?xml version="1.0" encoding="utf-8"?>
<clpeak os="Linux ARM">
  <platform name="Test Platform">
    <device name="Test GPU" driver_version="1.2 (Linux ARM)" compute_units="4">
      <global_memory_bandwidth unit="gbps"><float>1.5</float><float4>6.25</float4></global_memory_bandwidth>
      <single_precision_compute unit="gflops"><float>30</float><float16>7</float16></single_precision_compute>
      <integer_compute unit="gflops"><int2>12.5</int2></integer_compute>
      <transfer_bandwidth unit="gbps">
        <enqueuewritebuffer>4</enqueuewritebuffer>
        <enqueuereadbuffer_nonblocking>2</enqueuereadbuffer_nonblocking>
      </transfer_bandwidth>
      <kernel_launch_latency unit="us">200</kernel_launch_latency>
    </device>
  </platform>
</clpeak>
