// The background, by how far above the level each pixel looks.

in vec2 v_uv;

uniform vec3 u_forward;
uniform vec3 u_right;
uniform vec3 u_up;
uniform vec3 u_horizon;
uniform vec3 u_zenith;

out vec4 o_color;

void main() {
  vec2 at = 2.0 * v_uv - 1.0;
  float rise = max(normalize(u_forward + at.x * u_right + at.y * u_up).y, 0.0);
  o_color = vec4(to_srgb(mix(u_horizon, u_zenith, rise * (2.0 - rise))), 1.0);
}
