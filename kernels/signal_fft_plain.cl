/* Forward transforms of 2^bits complex numbers each, by the textbook's radix 2: `reorder` once, then
 * `combine` for each doubling of `span`. roots[i] is exp(-2 pi i / 2^bits). */

__kernel void reorder(__global float2 *restrict out, __global const float2 *restrict in, uint bits,
                      uint points) {
    uint i = get_global_id(0), from = i >> bits;
    for (uint bit = 0; bit < bits; bit++)
        from = from << 1 | (i >> bit & 1);
    if (i < points)
        out[i] = in[from];
}

__kernel void combine(__global float2 *restrict out, __global const float2 *restrict roots, uint span,
                      uint root_step, uint points) {
    uint offset = get_global_id(0) & (span - 1), i = 2 * get_global_id(0) - offset;
    if (i >= points)
        return;
    float2 a = out[i], b = out[i + span], root = roots[offset * root_step];
    b = (float2)(b.x * root.x - b.y * root.y, b.x * root.y + b.y * root.x);
    out[i] = a + b;
    out[i + span] = a - b;
}
