@tool
extends HBoxContainer
## A line of warning, which takes no room while it is empty.

const Look := preload("look.gd")

var text := "":
	set(value):
		text = value
		visible = not value.is_empty()
		_label.text = value
		_label.tooltip_text = value
var _label := Look.label()


func _init() -> void:
	var icon := TextureRect.new()
	icon.texture = Look.icon("NodeWarning")
	icon.stretch_mode = TextureRect.STRETCH_KEEP_CENTERED
	_label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_label.max_lines_visible = 2
	_label.text_overrun_behavior = TextServer.OVERRUN_NO_TRIMMING
	_label.add_theme_color_override("font_color", Look.color("warning_color"))
	Look.filled(self, [icon, _label])
	hide()
