/* The middle step of a scan or a sort. Each work-group replaces one row of `count` numbers with its exclusive
 * prefix sums, and stores the row's total in `totals`. */
#include "groups.h"

__kernel void scan_rows(__global uint *table, __global uint *totals, uint count, __local uint *sums) {
    uint size = get_local_size(0), share = (count + size - 1) / size;
    uint first = min((uint)get_local_id(0) * share, count), end = min(first + share, count), own = 0;
    table += get_group_id(0) * count;
    for (uint i = first; i < end; i++)
        own += table[i];
    uint before = sum_before(own, sums, size);
    for (uint i = first; i < end; i++) {
        uint number = table[i];
        table[i] = before;
        before += number;
    }
    if (get_local_id(0) == size - 1)
        totals[get_group_id(0)] = before;
}
