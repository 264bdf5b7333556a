// Rings of stone tiles around the middle of the gallery.

vec4 surface(vec4 color, vec2 uv, vec3 position) {
  float radius = length(position.xz);
  float rings = sin(radius * 2.0);
  float spokes = radius < 1.6 ? 1.0 : sin(12.0 * atan(position.x, position.z + 1e-6));
  float tiles = rings * spokes;
  return vec4(color.rgb * (0.88 + 0.12 * clamp(tiles / max(fwidth(tiles), 1e-5), -1.0, 1.0)), 1.0);
}
