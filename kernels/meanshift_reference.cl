/* Reference kernels for suites/meanshift.lua. They share no code with the tuned kernels. */

__kernel void nearest(__global float *out, __global const uchar4 *pixels, __global const float *points,
                      int count, int width, int pitch) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    float4 colour = convert_float4(pixels[(size_t)y * pitch + x]);
    float least = INFINITY;
    for (__global const float *point = points; point < points + 5 * count; point += 5) {
        float dx = x - point[0], dy = y - point[1];
        float red = colour.s0 - point[2], green = colour.s1 - point[3], blue = colour.s2 - point[4];
        float squared = dx * dx + dy * dy + red * red + green * green + blue * blue;
        least = squared < least ? squared : least;
    }
    out[(size_t)y * width + x] = sqrt(least);
}

__kernel void shift(__global float *out, __global const float *in, float per_pixel, float per_level,
                    int iterations, int width, int height, int pitch, int radius) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    size_t plane = (size_t)pitch * (height + 2 * radius);
    __global const float *centre = in + (size_t)(y + radius) * pitch + x + radius;
    float2 place = 0;
    float4 colour = (float4)(centre[0], centre[plane], centre[2 * plane], 0);
    for (int iteration = 0; iteration < iterations; iteration++) {
        float total = 0;
        float2 places = 0;
        float4 colours = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                __global const float *at = centre + dy * pitch + dx;
                float2 its_place = (float2)(dx, dy), away = (its_place - place) * per_pixel;
                float4 its_colour = (float4)(at[0], at[plane], at[2 * plane], 0),
                       unlike = (its_colour - colour) * per_level;
                float weight = max(1 - dot(away, away) - dot(unlike, unlike), 0.0F);
                total += weight;
                places += weight * its_place;
                colours += weight * its_colour;
            }
        }
        place = places / total;
        colour = colours / total;
    }
    size_t at = (size_t)y * width + x, pixels = (size_t)width * height;
    out[at] = colour.s0;
    out[at + pixels] = colour.s1;
    out[at + 2 * pixels] = colour.s2;
}
