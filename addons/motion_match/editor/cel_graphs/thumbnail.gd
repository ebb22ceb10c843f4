@tool
extends TextureRect
## A cel, small. Pixel art stays sharp, and a dot marks an event.

const Look := preload("../widgets/look.gd")
const SIDE := 48
## Anything larger is more likely painted than pixelled.
const LARGEST_PIXEL_ART := 96

var _has_event: bool


static func filter_for(picture: Texture2D) -> TextureFilter:
	var is_small := maxi(picture.get_width(), picture.get_height()) <= LARGEST_PIXEL_ART
	return TEXTURE_FILTER_NEAREST if is_small else TEXTURE_FILTER_LINEAR


## Without the margins of a trimmed sprite.
static func cropped(picture: Texture2D) -> Texture2D:
	if picture is not AtlasTexture:
		return picture
	var copy: AtlasTexture = picture.duplicate()
	copy.margin = Rect2()
	return copy


func _init(picture: Texture2D = null, has_event := false) -> void:
	_has_event = has_event
	expand_mode = EXPAND_IGNORE_SIZE
	stretch_mode = STRETCH_KEEP_ASPECT_CENTERED
	custom_minimum_size = Vector2.ONE * Look.px(SIDE)
	if picture:
		texture = cropped(picture)
		texture_filter = filter_for(texture)


func _draw() -> void:
	if _has_event:
		draw_circle(Vector2.ONE * Look.px(5), Look.px(3.5), Look.color("warning_color"))
