/* Sums over the first dimension of a work-group of any size. `sums` needs one element per work-item. */
#ifndef GROUPS_H
#define GROUPS_H

/* Returns the group's sum in its first work-item. The others get partial sums. */
float sum_of_group(float own, __local float *sums) {
    uint id = get_local_id(0);
    sums[id] = own;
    for (uint left = get_local_size(0); left > 1;) {
        uint kept = (left + 1) / 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id + kept < left)
            sums[id] += sums[id + kept];
        left = kept;
    }
    return sums[id];
}

/* The sum of `own` over the work-items before this one. Afterwards sums[size - 1] holds the group's total,
 * until the caller's next barrier. */
uint sum_before(uint own, __local uint *sums, uint size) {
    uint id = get_local_id(0), through = own;
    sums[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint reach = 1; reach < size; reach *= 4) {
        for (uint k = 1; k < 4; k++)
            through += id >= k * reach ? sums[id - k * reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[id] = through;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return through - own;
}

#endif
