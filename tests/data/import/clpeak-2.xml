<?xml version="1.0" encoding="utf-8"?>
<clpeak format_version="2">
  <run backend="OpenCL" platform="Test Platform" device="Test&#32;GPU" driver="1.2 (Linux ARM)">
    <prop name="Compute units" value="4"/>
    <category name="all">
      <test name="single_precision_compute" unit="tflops" description="a > b &amp; it&apos;s fine">
        <metric name="float">0.0300</metric>
        <metric name="float16">0.0070</metric>
      </test>
      <test name="integer_compute" unit="gops"><metric name="int2">12.5000</metric></test>
      <test name="global_memory_bandwidth" unit="gbps">
        <metric name="float4">6.2500</metric>
        <metric name="float8" status="error" reason="clEnqueueNDRangeKernel (-5)"/>
      </test>
      <test name="transfer_bandwidth" unit="gbps">
        <metric name="enqueuewritebuffer">4.0000</metric>
        <metric name="enqueuereadbuffer_nonblocking">2.0000</metric>
      </test>
    </category>
  </run>
</clpeak>
