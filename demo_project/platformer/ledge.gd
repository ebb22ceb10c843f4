@tool
extends StaticBody2D
## A slab of turf. Its origin is its top left corner.

const INK := Color("2b1d33")

@export var size := Vector2(200, 36):
	set(value):
		size = value
		queue_redraw()


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	var collider := CollisionShape2D.new()
	var box := RectangleShape2D.new()
	box.size = size
	collider.shape = box
	collider.position = size / 2
	collider.one_way_collision = true
	add_child(collider)


func _draw() -> void:
	_slab(Rect2(Vector2.ZERO, size), Color("9a6448"))
	for pebble: int in int(size.x * (size.y - 30) / 2600):
		var across := fmod(pebble * 0.618, 1) * (size.x - 30) + 15
		var down := fmod(pebble * 0.414, 1) * (size.y - 44) + 32
		draw_circle(Vector2(across, down), 3 + pebble % 3, Color("83523f"), true, -1, true)
	_slab(Rect2(-4, 0, size.x + 8, 18), Color("74c35a"))
	draw_line(Vector2(6, 5), Vector2(size.x - 6, 5), Color("a4e077"), 3, true)


func _slab(area: Rect2, color: Color) -> void:
	var style := StyleBoxFlat.new()
	style.bg_color = color
	style.border_color = INK
	style.set_border_width_all(2)
	style.set_corner_radius_all(9)
	draw_style_box(style, area)
