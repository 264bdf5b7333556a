// A line of text, from a texture of its coverage.

in vec2 v_uv;

uniform sampler2D u_texture;
uniform vec4 u_color;

out vec4 o_color;

void main() {
  o_color = vec4(to_srgb(u_color.rgb), u_color.a * texture(u_texture, v_uv).r);
}
