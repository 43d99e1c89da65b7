/* Reference kernels for suites/reduce.lua. They share no code with the tuned kernels. */

/* A scan in three launches: within each block, over the blocks' last numbers, and adding those to the rest.
 */
__kernel void scan_blocks(__global uint *y, __global const uint *x, uint n, uint block) {
    uint sum = 0;
    for (ulong i = (ulong)block * get_global_id(0), end = min(i + block, (ulong)n); i < end; i++)
        y[i] = sum += x[i];
}

__kernel void scan_ends(__global uint *y, uint n, uint block) {
    uint sum = 0;
    for (ulong i = block - 1; i < n; i += block)
        y[i] = sum += y[i];
}

__kernel void add_ends(__global uint *y, uint n, uint block) {
    uint i = get_global_id(0), place = i % block;
    if (i < n && i >= block && place != block - 1)
        y[i] += y[i - place - 1];
}
