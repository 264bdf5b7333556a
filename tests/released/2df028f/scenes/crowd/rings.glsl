// Rings of paving about the origin, which fade out where they would shimmer.
vec4 surface(vec4 color, vec2 uv, vec3 position) {
  float ring = length(position.xz) / 2.5;
  float blur = fwidth(ring);
  float dark = smoothstep(0.25 - blur, 0.25 + blur, abs(fract(ring) - 0.5));
  return vec4(color.rgb * (1.0 - 0.12 * mix(dark, 0.5, min(2.0 * blur, 1.0))), 1.0);
}
