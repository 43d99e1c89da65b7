/* One work-item follows a ring of nodes, each in a cache line of its own. Every load needs the one before.
 * It goes on from where the last launch stopped, so that a short launch on a large ring meets no line that is
 * still cached. `trace` takes where it began, where it ended, and the sum of the places between.
 *
 * A node holds the offset of the next in bytes, so that no multiplication lengthens a hop.
 *
 * LINE  the size of a node */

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
