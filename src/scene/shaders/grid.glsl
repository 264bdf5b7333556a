// The grid of a floor. CELL is the side of a large square, in metres.
#ifndef CELL
#define CELL 1.0
#endif

float grid_lines(vec2 cells) {
  vec2 pixel = fwidth(cells);
  vec2 gap = abs(fract(cells + 0.5) - 0.5) / pixel;
  // Lines fade out before they are dense enough to shimmer.
  vec2 lines = clamp(1.2 - gap, 0.0, 1.0) * (1.0 - smoothstep(0.05, 0.3, pixel));
  return max(lines.x, lines.y);
}

vec4 surface(vec4 color, vec2 uv, vec3 position) {
  vec2 cells = position.xz / CELL;
  return vec4(color.rgb * (1.0 - max(0.3 * grid_lines(cells), 0.12 * grid_lines(4.0 * cells))), 1.0);
}
