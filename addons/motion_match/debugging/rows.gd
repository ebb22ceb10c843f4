@tool
extends Control
## A control that draws lines of text itself, since names must never be read as markup.

const Palette := preload("palette.gd")

var report := {}:
	set(value):
		report = value
		queue_redraw()


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	clip_contents = true


## The font's size. Every length is a multiple of it, so that the editor's scale applies.
func em() -> float:
	return get_theme_font_size("font_size", "Label")


func row_height() -> float:
	return roundf(em() * 1.36)


func text_width(text: String) -> float:
	return get_theme_font("font", "Label").get_string_size(text, 0, -1, int(em())).x


## Writes between two x on a row, cutting the text short if need be.
func write(text: String, row: float, from: float, to: float, color: Color, right := false) -> void:
	var line := TextLine.new()
	line.add_string(text, get_theme_font("font", "Label"), int(em()))
	line.width = maxf(to - from, 1)
	line.alignment = HORIZONTAL_ALIGNMENT_RIGHT if right else HORIZONTAL_ALIGNMENT_LEFT
	var top := (row + 0.5) * row_height() - line.get_size().y / 2
	line.draw(get_canvas_item(), Vector2(from, top).round(), color)


func fill_row(row: float, color: Color) -> void:
	draw_rect(Rect2(0, row * row_height(), size.x, row_height()), color)
