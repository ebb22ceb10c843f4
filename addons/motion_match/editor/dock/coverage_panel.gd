@tool
extends Control
## Seconds of motion by speed and direction, by speed and turn rate, and as a table. Holes are red.

const Look := preload("../widgets/look.gd")
const Profile := preload("profile.gd")
const PACES := ["standing", "walking", "running"]
const TURNS := ["turning left", "straight", "turning right"]
const TURNING := 30.0

var coverage := {}
var _loops: Array = []
var _most := 1.0


func _init() -> void:
	name = "Coverage"
	clip_contents = true


func show_profile(profile: Profile) -> void:
	coverage = profile.report.get("coverage", {})
	_loops = profile.report.get("clips", []).filter(
		func(clip: Dictionary) -> bool: return clip.loop
	)
	_most = 0.3
	for cells: Array in coverage.get("directions", []) + coverage.get("turns", []):
		_most = maxf(_most, cells.max())
	queue_redraw()


func _draw() -> void:
	draw_style_box(get_theme_stylebox("panel", "Tree"), Rect2(Vector2.ZERO, size))
	if coverage.is_empty():
		_text(size / 2, "Bake to see what the clips cover.")
		return
	var titles := [
		"Speed and direction, from above", "Speed (m/s) and turn rate (°/s)", "Seconds of motion"
	]
	for index in 3:
		_text(Vector2(_area(index).get_center().x, Look.px(14)), titles[index], Look.faded(1))
	_draw_directions()
	_draw_turns(_area(1).grow_individual(-Look.px(24), 0, -Look.px(8), -Look.px(16)))
	_draw_table(_area(2))


func _get_tooltip(point: Vector2) -> String:
	var names := PackedStringArray()
	for loop: Dictionary in _loops:
		if point.distance_to(_place_of(loop)) < Look.px(7):
			names.append("%s: %.2f m/s" % [loop.name, loop.pace])
	if names:
		return "\n".join(names)
	return "Brighter cells hold more motion, and dots are loops.\nRed is a hole: nothing to play."


func _area(index: int) -> Rect2:
	var area := Rect2(size.x * index / 3, Look.px(22), size.x / 3, size.y - Look.px(22))
	return area.grow(-Look.px(8))


func _polar(angle: float, speed: float) -> Vector2:
	var area := _area(0)
	var radius := minf(area.size.x / 2 - Look.px(30), area.size.y / 2 - Look.px(12))
	return area.get_center() + Vector2.UP.rotated(-angle) * radius * speed / coverage.top_speed


func _place_of(loop: Dictionary) -> Vector2:
	return _polar(atan2(loop.velocity[0], loop.velocity[2]), minf(loop.pace, coverage.top_speed))


func _limits() -> Array:
	return [0.0, coverage.walking_from, coverage.running_from, coverage.top_speed]


func _is_hole(pace: int, what: String) -> bool:
	return what in coverage.holes.get(PACES[pace], [])


func _heat(seconds: float) -> Color:
	var share := clampf(log(seconds / 0.02) / log(_most / 0.02), 0, 1)
	var accent := Look.color("accent_color")
	return Look.sunken().lerp(accent, 0.35 + 0.65 * share).lightened(0.3 * share)


func _hole() -> Color:
	return Color(Look.color("error_color"), 0.2)


func _sector(angle: float, width: float, low: float, high: float, color: Color) -> void:
	for step in 4:
		var from := angle + width * (step / 4.0 - 0.5)
		var to := from + width / 4
		var corners := [_polar(from, low), _polar(from, high), _polar(to, high), _polar(to, low)]
		draw_primitive(corners, [color, color, color, color], [])


func _draw_directions() -> void:
	var limits := _limits()
	var top: float = coverage.top_speed
	var names: Array = coverage.table.walking.keys().slice(0, 8)
	for pace: int in [1, 2]:
		for index in names.size():
			if _is_hole(pace, names[index]):
				_sector(index * TAU / 8, TAU / 8, limits[pace], limits[pace + 1], _hole())
	var rings: Array = coverage.directions
	for ring in rings.size():
		var cells: Array = rings[ring]
		for cell in cells.size():
			# Standing has no direction.
			var seconds: float = cells[cell] if ring else cells.max()
			if seconds > 0:
				var low := top * ring / rings.size()
				var width := TAU / cells.size()
				_sector(cell * width, width, low, low + top / rings.size(), _heat(seconds))
	var middle := _polar(0, 0)
	for speed: float in limits.slice(2):
		draw_circle(middle, middle.distance_to(_polar(0, speed)), Look.faded(0.25), false, 1, true)
		_text(_polar(PI * 0.8, speed) + Vector2(0, Look.px(6)), "%.1f m/s" % speed)
	for index in 8:
		draw_line(middle, _polar((index + 0.5) * TAU / 8, top), Look.faded(0.1), 1, true)
	for index in 4:
		var away := Vector2.UP.rotated(-index * PI / 2) * Vector2(Look.px(20), Look.px(10))
		_text(_polar(index * PI / 2, top) + away, names[index * 2])
	for loop: Dictionary in _loops:
		draw_circle(_place_of(loop), Look.px(4), Look.sunken(), true, -1, true)
		draw_circle(_place_of(loop), Look.px(2.5), Look.faded(1), true, -1, true)


func _draw_turns(area: Rect2) -> void:
	var most: float = coverage.top_turn
	var at := func(turn: float, speed: float) -> Vector2:
		return (
			area.position
			+ area.size * Vector2(0.5 + turn / most / 2, 1 - speed / coverage.top_speed)
		)
	var limits := _limits()
	var edges := [-most, -TURNING, TURNING, most]
	for pace in 3:
		for turn in 3:
			var corner: Vector2 = at.call(edges[turn], limits[pace + 1])
			var box := Rect2(corner, at.call(edges[turn + 1], limits[pace]) - corner)
			draw_rect(box, _hole() if _is_hole(pace, TURNS[turn]) else Color.TRANSPARENT)
			draw_rect(box, Look.faded(0.12), false)
	var rows: Array = coverage.turns
	var cell := area.size / Vector2(rows[0].size(), rows.size())
	for row in rows.size():
		for column: int in rows[row].size():
			if rows[row][column] > 0:
				var corner := area.position + cell * Vector2(column, rows.size() - 1 - row)
				draw_rect(Rect2(corner, cell), _heat(rows[row][column]))
	for speed: float in [0.0] + limits.slice(2):
		_text(at.call(-most, speed) - Vector2(Look.px(15), 0), "%.1f" % speed)
	var below := Vector2(0, Look.px(11))
	_text(at.call(0, 0) + below, "0")
	_text(at.call(-most * 0.75, 0) + below, "%d left" % (most * 0.75))
	_text(at.call(most * 0.75, 0) + below, "%d right" % (most * 0.75))


func _draw_table(area: Rect2) -> void:
	var names: Array = coverage.table.walking.keys()
	var heading := Look.px(86)
	var cell := Vector2((area.size.x - heading) / 3, area.size.y / (names.size() + 1))
	for pace in 3:
		_text(area.position + Vector2(heading, 0) + cell * Vector2(pace + 0.5, 0.5), PACES[pace])
	for row in names.size():
		var corner := area.position + Vector2(heading, cell.y * (row + 1))
		_text(corner + Vector2(-heading, cell.y) / 2, names[row])
		for pace in 3:
			var seconds: Variant = coverage.table[PACES[pace]].get(names[row])
			if seconds == null:
				continue
			var box := Rect2(corner + Vector2(cell.x * pace, 0), cell).grow(-1)
			var hole := _is_hole(pace, names[row])
			draw_rect(box, _hole() if hole else Color(Look.color("accent_color"), 0.25))
			var ink := Look.color("error_color") if hole else Look.faded(1)
			_text(box.get_center(), "hole" if hole else "%.1f" % seconds, ink)


func _text(middle: Vector2, text: String, ink := Look.faded(0.7)) -> void:
	var height := Look.font_size(0.85)
	var at := middle + Vector2(-Look.px(200), height * 0.36)
	draw_string(Look.font(), at, text, HORIZONTAL_ALIGNMENT_CENTER, Look.px(400), height, ink)
