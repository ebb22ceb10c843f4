@tool
extends "rows.gd"
## The clips that played in a few seconds around the frame that is shown. Drag on it to scrub.

signal picked(seconds: float)

const SECONDS := 12.0

var _from := 0.0


func _ready() -> void:
	custom_minimum_size.y = 1.3 * row_height()
	mouse_default_cursor_shape = CURSOR_HSIZE


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse and mouse.button_mask & MOUSE_BUTTON_MASK_LEFT and report:
		picked.emit(clampf(_from + mouse.position.x / size.x * SECONDS, report.start, report.end))
		accept_event()


func _x(seconds: float) -> float:
	return clampf((seconds - _from) / SECONDS, 0, 1) * size.x


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Palette.faint(self, 0.07))
	if report.is_empty():
		return
	# The view stays put under the mouse, and moves only to keep the frame in sight.
	_from = maxf(clampf(_from, report.seconds - SECONDS, report.seconds), report.start)
	if not report.scrubbing:
		_from = maxf(report.end - SECONDS, report.start)
	var entries: Array = report.history
	_draw_band(report.start, entries[0].seconds if entries else report.end, "")
	for index in entries.size():
		var until: float = entries[index + 1].seconds if index + 1 < entries.size() else report.end
		_draw_band(entries[index].seconds, until, entries[index].clip)
	var now := clampf(_x(report.seconds), 1, size.x - 1)
	draw_line(Vector2(now, 0), Vector2(now, size.y), Palette.faint(self, 1), 2)


func _draw_band(from: float, to: float, clip: String) -> void:
	var band := Rect2(_x(from), 3, _x(to) - _x(from) - 1, size.y - 6)
	if band.size.x > 0:
		draw_rect(band, Palette.of_clip(clip) if clip else Palette.faint(self, 0.2))
	if band.size.x > 3 * em():
		write(clip, 0.15, band.position.x + 3, band.end.x - 1, Color(0.03, 0.05, 0.08))
