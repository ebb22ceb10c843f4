@tool
extends Control
## Lanes of spans under a ruler. Drag a span or its end, or drag in an empty place to make one.

signal scrubbed(time: float)
signal edited(lane: Lanes.Lane)
signal view_changed

enum Grip { NONE, RULER, START, END, WHOLE }

const Look := preload("../widgets/look.gd")
const Lanes := preload("lanes.gd")
const SHORTEST := 0.01
const HINT := """Drag a span or its end to change it, and in an empty place to add one.
Double-click in an event's lane for an instant. Right-click or Delete removes.
Ctrl and the wheel zoom. Outlined spans are the bake's guesses."""

var lanes: Array[Lanes.Lane] = []
var duration := 1.0
var time := 0.0:
	set(value):
		time = value
		queue_redraw()
## The first second in view, and how many are.
var first := 0.0
var seconds := 1.0
## How far the lanes are scrolled under the ruler.
var scroll := 0.0
var _lane: Lanes.Lane
var _span: Lanes.Span
var _grip := Grip.NONE
var _grabbed := 0.0
var _pressed_at := Vector2.ZERO
var _moved := false


func _init() -> void:
	focus_mode = FOCUS_CLICK
	clip_contents = true
	accessibility_name = "Timeline"
	custom_minimum_size = Vector2(Look.px(220), Look.px(90))
	resized.connect(view_changed.emit)


func show_lanes(new_lanes: Array[Lanes.Lane], length: float) -> void:
	lanes = new_lanes
	_span = null
	_grip = Grip.RULER if _grip == Grip.RULER else Grip.NONE
	if maxf(length, SHORTEST) != duration:
		duration = maxf(length, SHORTEST)
		set_view(0, duration)
	view_changed.emit()
	queue_redraw()


func set_view(from: float, length: float) -> void:
	seconds = clampf(length, minf(0.2, duration), duration)
	first = clampf(from, 0, duration - seconds)
	view_changed.emit()
	queue_redraw()


func row_height() -> float:
	return Look.px(22)


## The middle of a lane, at a time.
func point_of(lane: int, at: float) -> Vector2:
	return Vector2(_x(at), (lane + 1.5) * row_height() - scroll)


func _left() -> float:
	return Look.px(104)


func _x(at: float) -> float:
	return remap(at, first, first + seconds, _left(), size.x - Look.px(10))


func _time_at(x: float) -> float:
	var at := remap(x, _left(), size.x - Look.px(10), first, first + seconds)
	return clampf(roundf(at * 100) / 100, 0, duration)


func _lane_at(y: float) -> Lanes.Lane:
	var index := floori((y + scroll) / row_height()) - 1
	return lanes[index] if y > row_height() and index < lanes.size() else null


## The span under a point, and the part of it.
func _find(point: Vector2) -> Array:
	var lane := _lane_at(point.y)
	var found := [null, Grip.NONE]
	for span: Lanes.Span in lane.spans if lane and point.x > _left() - Look.px(6) else []:
		var from := _x(span.start)
		var to := _x(span.end)
		if point.x < from - Look.px(5) or point.x > to + Look.px(5):
			continue
		var reach := minf(Look.px(6), (to - from) / 3)
		found = [span, Grip.WHOLE]
		if not span.instant and (point.x < from + reach or point.x > to - reach):
			return [span, Grip.START if point.x < from + reach else Grip.END]
	return found


func _get_tooltip(point: Vector2) -> String:
	var span: Lanes.Span = _find(point)[0]
	if not span:
		return HINT
	var label := _lane_at(point.y).label
	if span.instant:
		return "%s at %.2f s" % [label, span.start]
	return "%s, %.2f to %.2f s" % [label, span.start, span.end]


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		_on_button(event)
	elif event is InputEventMouseMotion:
		_on_motion(event)
	elif event is InputEventKey and event.pressed and event.keycode == KEY_DELETE:
		_remove()
		accept_event()


func _on_button(event: InputEventMouseButton) -> void:
	var wheel := int(event.button_index == MOUSE_BUTTON_WHEEL_DOWN)
	wheel -= int(event.button_index == MOUSE_BUTTON_WHEEL_UP)
	if wheel and event.pressed:
		_on_wheel(event, wheel)
	elif event.button_index == MOUSE_BUTTON_RIGHT and event.pressed and not _grip:
		_lane = _lane_at(event.position.y)
		_span = _find(event.position)[0]
		_remove()
	elif event.button_index == MOUSE_BUTTON_LEFT and event.pressed:
		_grab(event)
	elif event.button_index == MOUSE_BUTTON_LEFT:
		var changed := _moved and _span
		_grip = Grip.NONE
		_moved = false
		if changed:
			edited.emit(_lane)
	accept_event()
	queue_redraw()


func _on_wheel(event: InputEventMouseButton, steps: int) -> void:
	if event.is_command_or_control_pressed():
		var about := _time_at(event.position.x)
		var length := clampf(seconds * 1.25 ** steps, minf(0.2, duration), duration)
		set_view(about - (about - first) * length / seconds, length)
	elif event.shift_pressed:
		set_view(first + steps * seconds / 10, seconds)
	else:
		scroll += steps * row_height()
		view_changed.emit()


func _grab(event: InputEventMouseButton) -> void:
	var found := _find(event.position)
	_lane = _lane_at(event.position.y)
	_span = found[0]
	_grip = found[1] if _span else (Grip.END if _lane else Grip.RULER)
	_grabbed = _time_at(event.position.x)
	_pressed_at = event.position
	_moved = false
	if not _span and event.position.x < _left() - Look.px(6):
		_grip = Grip.NONE
	elif not _span:
		scrubbed.emit(_grabbed)
		if event.double_click and _lane and _lane.field == "events":
			_add_span()
			_span.instant = true
			_grip = Grip.WHOLE
			_moved = true


func _add_span() -> void:
	_span = Lanes.Span.new(_grabbed, _grabbed)
	if _lane.holds_one:
		_lane.spans.clear()
	_lane.spans.append(_span)


func _on_motion(event: InputEventMouseMotion) -> void:
	var at := _time_at(event.position.x)
	if event.button_mask & MOUSE_BUTTON_MASK_MIDDLE:
		set_view(first - event.relative.x * seconds / (size.x - _left()), seconds)
	elif _grip == Grip.NONE:
		var on_an_end: bool = _find(event.position)[1] in [Grip.START, Grip.END]
		mouse_default_cursor_shape = CURSOR_HSIZE if on_an_end else CURSOR_ARROW
	elif _grip == Grip.RULER:
		scrubbed.emit(at)
	elif _moved or absf(event.position.x - _pressed_at.x) > Look.px(3):
		_moved = true
		if not _span:
			_add_span()
			_grip = Grip.END if at > _grabbed else Grip.START
		_drag_to(at)


func _drag_to(at: float) -> void:
	match _grip:
		Grip.START:
			_span.start = maxf(minf(at, _rounded(_span.end - SHORTEST)), 0)
			_span.end = maxf(_span.end, SHORTEST)
		Grip.END:
			_span.end = maxf(at, _rounded(_span.start + SHORTEST))
		Grip.WHOLE:
			var by := clampf(at - _grabbed, -_span.start, maxf(duration - _span.end, 0))
			_grabbed += by
			_span.start = _rounded(_span.start + by)
			_span.end = _rounded(_span.end + by)
	scrubbed.emit(_span.end if _grip == Grip.END else _span.start)


func _rounded(at: float) -> float:
	return floorf(at * 1000 + 0.01) / 1000


func _remove() -> void:
	if _span:
		_lane.spans.erase(_span)
		edited.emit(_lane)


func _draw() -> void:
	var row := row_height()
	draw_style_box(get_theme_stylebox("panel", "Tree"), Rect2(Vector2.ZERO, size))
	for index in lanes.size():
		_draw_lane(lanes[index], (index + 1) * row - scroll, index % 2 == 0)
	if lanes and lanes[0].spans:
		var trim := lanes[0].spans[0]
		for ends: Vector2 in [Vector2(0, trim.start), Vector2(trim.end, duration)]:
			draw_rect(_box(ends.x, ends.y, row, size.y), Color(Look.sunken(), 0.6))
	_draw_ruler()
	if time >= first and time <= first + seconds:
		var accent := Look.color("accent_color")
		var top := Vector2(_x(time), row)
		draw_line(top, Vector2(top.x, size.y), accent, Look.px(2))
		var wing := Vector2(Look.px(5), -Look.px(7))
		draw_colored_polygon([top, top + wing, top + wing * Vector2(-1, 1)], accent)


func _box(from: float, to: float, top: float, height: float) -> Rect2:
	var left := _x(clampf(from, first, first + seconds))
	return Rect2(left, top, _x(clampf(to, first, first + seconds)) - left, height)


func _draw_lane(lane: Lanes.Lane, top: float, striped: bool) -> void:
	var row := row_height()
	if striped:
		draw_rect(Rect2(0, top, size.x, row), Look.faded(0.04))
	var at := Vector2(Look.px(6), top + row * 0.72)
	var ink := Look.faded(0.6 if lane.guessed else 1.0)
	var width := _left() - Look.px(12)
	draw_string(
		Look.font(), at, lane.label, HORIZONTAL_ALIGNMENT_LEFT, width, Look.font_size(0.9), ink
	)
	for span in lane.spans:
		if span.end < first or span.start > first + seconds:
			continue
		var color := lane.color.lightened(0.4) if span == _span else lane.color
		var box := _box(span.start, span.end, top + Look.px(4), row - Look.px(8))
		if span.instant:
			var c := box.get_center()
			var r := Look.px(7)
			var corners := [Vector2(0, -r), Vector2(r, 0), Vector2(0, r), Vector2(-r, 0)]
			draw_colored_polygon(corners.map(func(p: Vector2) -> Vector2: return c + p), color)
		else:
			draw_rect(box, Color(color, 0.2 if lane.guessed else 0.7))
			draw_rect(box, Color(color, 0.7 if lane.guessed else 1.0), false, Look.px(1))


func _draw_ruler() -> void:
	var row := row_height()
	draw_rect(Rect2(0, 0, size.x, row), Look.sunken())
	var wanted := seconds * Look.px(56) / maxf(size.x - _left(), 1)
	var step := 10.0 ** floorf(log(wanted) / log(10))
	step *= 2 if wanted < 2 * step else (5 if wanted < 5 * step else 10)
	for tick in range(ceili(first / step), floori((first + seconds) / step) + 1):
		var x := _x(tick * step)
		draw_line(Vector2(x, row * 0.25), Vector2(x, size.y), Look.faded(0.1))
		if x > size.x - Look.px(24):
			break
		var text := String.num(tick * step, 3).trim_suffix(".0")
		var at := Vector2(x + Look.px(4), row * 0.68)
		var size_of_text := Look.font_size(0.85)
		draw_string(
			Look.font(), at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size_of_text, Look.faded(0.7)
		)
