// The inside of the great cone: day turns to night in cycling colours, darker with depth.

const float pi = 3.14159265;

float scatter(vec2 cell) { return fract(sin(dot(cell, vec2(41.3, 17.7))) * 2731.1); }

// One in each of some cells of a grid that is wrapped around the cone.
float stars(vec2 uv) {
  vec2 grid = vec2(uv.x * 56.0, log(uv.y + 0.02) * 34.0);
  vec2 cell = floor(grid);
  vec2 centre = 0.25 + 0.5 * vec2(scatter(cell), scatter(cell + 7.0));
  float twinkle = 0.7 + 0.3 * sin(5.0 * iTime + 40.0 * centre.x);
  return step(0.6, scatter(cell + 3.0)) * twinkle * (1.0 - smoothstep(0.02, 0.11, distance(fract(grid), centre)));
}

vec4 surface(vec4 color, vec2 wrapped, vec3 position) {
  // Folded, and wound into a spiral, so that the colours meet themselves with no seam.
  vec2 uv = vec2(3.0 * abs(2.0 * fract(2.0 * wrapped.x + 3.0 * wrapped.y) - 1.0), 9.0 * wrapped.y);
  float z = position.z;
  float brightness = sin(pi / 32.0 * (iTime - 13.0));
  vec3 colour = brightness + 0.5 * sin(iTime + uv.xyx + vec3(0, 2, 4)) + z / 28.0;

  float dark = 1.0 - smoothstep(0.0, 0.55, brightness + z / 28.0);
  return vec4(from_srgb(max(colour, vec3(0.02, 0.03, 0.10)) + dark * stars(wrapped)), 1.0);
}
