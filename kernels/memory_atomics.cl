/* Each of n work-items makes `repeats` atomic additions. Addition k adds k + 1 to counter (id + k) % count.
 * `in_local` adds to counters in local memory, and adds those to the global counters at the end. */

#define ADD_ALL(counters)                                                                       \
    for (uint k = 0, at = get_global_id(0) % count; get_global_id(0) < n && k < repeats; k++) { \
        atomic_add((counters) + at, k + 1);                                                     \
        at = at + 1 < count ? at + 1 : 0;                                                       \
    }

__kernel void in_global(__global uint *totals, uint n, uint count, uint repeats) {
    ADD_ALL(totals);
}

__kernel void in_local(__global uint *totals, uint n, uint count, uint repeats, __local uint *own) {
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ADD_ALL(own);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        atomic_add(totals + i, own[i]);
}
