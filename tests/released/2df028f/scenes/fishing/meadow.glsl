// Mown patches of grass that repeat every 16 m, on a plane that is 192 m square.
vec4 surface(vec4 color, vec2 uv, vec3 position) {
  vec2 at = uv * 12.0 * 6.2831853;
  float patches = sin(3.0 * at.x + 1.7 * sin(2.0 * at.y)) * sin(4.0 * at.y + 1.3 * sin(at.x));
  float mottle = sin(13.0 * at.x + 2.0 * sin(7.0 * at.y)) * sin(11.0 * at.y + 2.0 * sin(9.0 * at.x));
  return vec4(color.rgb * (1.0 + vec3(0.2, 0.1, 0.0) * patches + 0.05 * mottle), 1.0);
}
