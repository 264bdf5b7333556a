// Flagstones, one metre by two, on a plane that is 64 m square.
vec4 surface(vec4 color, vec2 uv, vec3 position) {
  vec2 at = uv * vec2(64.0, 32.0);
  at.y += 0.5 * mod(floor(at.x), 2.0);
  vec2 stone = mod(floor(at), vec2(64.0, 4.0));
  float shade = 0.93 + 0.09 * fract(sin(dot(stone, vec2(12.9, 78.2))) * 437.5);
  vec2 edge = (0.5 - abs(fract(at) - 0.5)) * vec2(1.0, 2.0);
  float joint = 1.0 - smoothstep(0.008, 0.02 + fwidth(at.x), min(edge.x, edge.y));
  float carpet = 1.0 - smoothstep(0.98, 1.0, abs(position.x));
  float hem = smoothstep(0.8, 0.82, abs(position.x)) - smoothstep(0.88, 0.9, abs(position.x));
  float weave = step(0.36, abs(fract(uv.y * 64.0) - 0.5) + 0.3 * abs(position.x));
  vec3 cloth = mix(vec3(0.13, 0.3, 0.33) * (1.0 - 0.16 * weave), vec3(0.8, 0.55, 0.16), hem);
  return vec4(mix(color.rgb * shade * (1.0 - 0.25 * joint), cloth, carpet), 1.0);
}
