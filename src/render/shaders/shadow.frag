// Writes only depth, where a surface is solid enough to cast a shadow.

void main() {
  if (sinew_is_cut(sinew_base_color().a)) discard;
}
