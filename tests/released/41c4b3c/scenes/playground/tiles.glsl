// Faint lines on whichever two axes a face lies along. They show speed, and that feet do not slide.
vec4 surface(vec4 color, vec2 uv, vec3 position) {
  vec3 facing = abs(normalize(cross(dFdx(position), dFdy(position))));
  vec2 cells = facing.y > 0.6 ? position.xz : facing.x > facing.z ? position.zy : position.xy;
  vec2 pixel = fwidth(cells);
  vec2 lines = clamp(1.3 - abs(fract(cells + 0.5) - 0.5) / pixel, 0.0, 1.0);
  lines *= 1.0 - smoothstep(0.03, 0.2, pixel);
  // The edges of the squares are blurred by a pixel, so that they do not shimmer far away.
  vec2 wave = clamp((abs(fract(0.5 * cells + 0.25) - 0.5) - 0.25) * 4.0 / pixel, -1.0, 1.0);
  return vec4(color.rgb * (1.0 + 0.035 * wave.x * wave.y - 0.14 * max(lines.x, lines.y)), 1.0);
}
