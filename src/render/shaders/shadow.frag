// Writes only depth, where a surface is solid enough to cast a shadow.

in vec2 v_uv;
in vec4 v_color;

uniform vec4 u_color;
uniform bool u_textured;
uniform sampler2D u_texture;
uniform vec2 u_alpha_range;

void main() {
  float alpha = u_color.a * v_color.a;
  if (u_textured && u_alpha_range.x > 0.0) alpha *= texture(u_texture, v_uv).a;
  if (alpha < u_alpha_range.x) discard;
}
