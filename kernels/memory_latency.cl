/* One work-item chases pointers around a ring with one node per cache line, so each load depends on the
 * previous one. It resumes where the last launch stopped, so that a short launch on a large ring finds no
 * line still cached. `trace` receives the first offset, the last offset and the sum of the visited offsets.
 *
 * A node holds the byte offset of the next node, so that a hop needs no multiplication.
 *
 * LINE  the size of a node in bytes */

__kernel void latency(__global uint *trace, __global uint *bookmark, __global const uint *ring, uint nodes,
                      uint hops) {
    uint at = bookmark[0] / LINE % nodes * LINE, visited = 0;
    trace[0] = at;
    for (uint hop = 0; hop < hops; hop++) {
        at = *(__global const uint *)((__global const char *)ring + at);
        visited += at;
    }
    trace[1] = bookmark[0] = at;
    trace[2] = visited;
}
