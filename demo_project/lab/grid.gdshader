// A one-metre grid in world space, to judge foot slide against.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.5);
uniform vec3 line_color : source_color = vec3(1.0);
uniform bool moves = false;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = moves ? VERTEX : (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(MODEL_NORMAL_MATRIX * NORMAL);
}

// Lines thinner than a pixel fade, so that they do not shimmer.
float lines(vec2 at, float width) {
	vec2 pixel = max(fwidth(at), 1e-5);
	vec2 drawn = max(pixel, width);
	vec2 away = abs(fract(at + 0.5) - 0.5);
	vec2 cover = clamp((drawn / 2.0 - away) / pixel + 0.5, 0.0, 1.0) * width / drawn;
	cover = mix(cover, vec2(width), clamp(pixel * 2.0 - 0.5, 0.0, 1.0));
	return max(cover.x, cover.y);
}

void fragment() {
	vec2 at = facing.y > 0.5 ? place.xz : (facing.x > facing.z ? place.zy : place.xy);
	float line = max(0.5 * lines(at, 0.016), 0.16 * lines(at * 4.0, 0.03));
	ALBEDO = mix(color, line_color, line);
	ROUGHNESS = 0.9;
	SPECULAR = 0.2;
}
