@tool
extends Node2D
## Sky, hills and trees, wide enough for any window.

const LEFT := -1500.0
const RIGHT := 2700.0
const BOTTOM := 700.0


func _draw() -> void:
	var high := Color("6db7e8")
	var low := Color("fdeccb")
	draw_rect(Rect2(LEFT, -1500, RIGHT - LEFT, 1500), high)
	draw_polygon(
		[Vector2(LEFT, 0), Vector2(RIGHT, 0), Vector2(RIGHT, 560), Vector2(LEFT, 560)],
		[high, high, low, low]
	)
	for cloud: Vector2 in [Vector2(520, 110), Vector2(790, 190), Vector2(1040, 90)]:
		for puff: Vector3 in [Vector3(-38, 8, 20), Vector3(0, 0, 30), Vector3(36, 6, 23)]:
			draw_circle(cloud + Vector2(puff.x, puff.y), puff.z, Color("f4faff"), true, -1, true)
	_hills(370, 60, 170, Color("b3d3dc"), 0)
	_hills(455, 34, 125, Color("98c9b6"), 46)
	_hills(520, 18, 210, Color("7db895"), 74)


func _hills(level: float, height: float, length: float, color: Color, tree: float) -> void:
	var outline := PackedVector2Array([Vector2(RIGHT, BOTTOM), Vector2(LEFT, BOTTOM)])
	for x: int in range(LEFT, RIGHT + 1, 12):
		var top := Vector2(x, level + height * (sin(x / length) + 0.4 * sin(x / length * 2.3 + 1)))
		outline.append(top)
		if tree and sin(x * x * level) > 0.92:
			for tier: int in 3:
				var base := top + Vector2(0, 4 - tier * tree * 0.28)
				var half := Vector2(tree * (0.34 - 0.07 * tier), 0)
				draw_colored_polygon([base - half, base + half, base + Vector2(0, -tree / 2)], color)
	draw_colored_polygon(outline, color)
