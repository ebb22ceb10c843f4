@tool
extends "rows.gd"
## The switches and requests up to the frame that is shown, newest first. A click goes to one.

signal picked(seconds: float)


func _ready() -> void:
	custom_minimum_size.y = 5 * row_height()
	mouse_default_cursor_shape = CURSOR_POINTING_HAND


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		var index := int(click.position.y / row_height()) - 1
		var entries := _entries()
		if index >= 0 and index < entries.size():
			picked.emit(entries[index].seconds)


func _entries() -> Array:
	var entries: Array = report.get("history", []).filter(
		func(entry: Dictionary) -> bool: return entry.seconds <= report.seconds
	)
	entries.reverse()
	return entries


func _draw() -> void:
	if report.is_empty():
		return
	var faint := Palette.faint(self)
	var left := 0.3 * em()
	write("Switches: %d" % report.switches, 0, left, size.x, faint)
	var spent := [report.frame_microseconds, report.search_microseconds]
	write("%.0f µs a frame, %.0f with a search" % spent, 0, 7 * em(), size.x - left, faint, true)
	var entries := _entries()
	for index in mini(entries.size(), int(size.y / row_height()) - 1):
		var entry: Dictionary = entries[index]
		var row := index + 1
		if entry.seconds == report.seconds and report.scrubbing:
			fill_row(row, Palette.faint(self, 0.1))
		write("%.2f" % entry.seconds, row, 0, 3.6 * em(), faint, true)
		var swatch := Rect2(4.2 * em(), (row + 0.2) * row_height(), 3, 0.6 * row_height())
		draw_rect(swatch, Palette.of_clip(entry.clip))
		var refused: bool = entry.answer not in ["", "started", "queued"]
		var color := Palette.REFUSED if refused else Palette.faint(self, 1)
		write(_wording(entry), row, 4.9 * em(), size.x - 3 * em(), color)
		if entry.kind == "switch":
			write("%.1f" % entry.cost, row, size.x - 4 * em(), size.x - left, faint, true)


func _wording(entry: Dictionary) -> String:
	var moment := "%s  %.2f" % [entry.clip, entry.time]
	if entry.kind == "switch":
		return moment
	var request := ("%s %s" % [entry.kind.replace("_", " "), entry.action]).strip_edges()
	if entry.answer in ["", "started"]:
		return "%s: %s" % [request, moment]
	return "%s: %s" % [request, entry.answer.replace("_", " ")]
