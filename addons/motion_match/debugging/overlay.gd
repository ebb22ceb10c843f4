extends CanvasLayer
## The panel of the MotionDebugger that is its parent, at the right of the game's window.

const Commands := preload("commands.gd")
const ReportPanel := preload("report_panel.gd")
const WIDTH := 424
const MARGIN := 14

var _card := PanelContainer.new()
var _panel := ReportPanel.new(false)


func _ready() -> void:
	layer = 100
	_card.theme = _theme()
	_card.custom_minimum_size.x = WIDTH
	_card.add_child(_panel)
	add_child(_card)
	_panel.commanded.connect(_run)
	_card.minimum_size_changed.connect(_fit)
	get_viewport().size_changed.connect(_fit)
	visibility_changed.connect(_listen)
	_listen()
	_fit()


## In a small window it shrinks, so that its buttons stay in reach.
func _fit() -> void:
	_card.reset_size()
	var window := _card.get_viewport_rect().size
	var needed := _card.size + 2 * Vector2(MARGIN, MARGIN)
	var shrink := minf(1, minf(window.x / 2 / needed.x, window.y / needed.y))
	_card.scale = Vector2(shrink, shrink)
	_card.position = Vector2(window.x - (_card.size.x + MARGIN) * shrink, MARGIN * shrink)


## A debugger makes no reports while nothing listens.
func _listen() -> void:
	var reported: Signal = get_parent().reported
	if visible and not reported.is_connected(_panel.show_report):
		reported.connect(_panel.show_report)
	elif not visible and reported.is_connected(_panel.show_report):
		reported.disconnect(_panel.show_report)


func _run(command: String, value: Variant) -> void:
	var notice := Commands.run(get_parent(), command, value)
	if notice:
		print(notice)
		_panel.show_notice(notice)


func _theme() -> Theme:
	var theme := Theme.new()
	theme.default_font_size = 13
	theme.set_color("font_color", "Label", Color(0.93, 0.95, 0.98))
	theme.set_stylebox("panel", "PanelContainer", _box(Color(0.06, 0.09, 0.13, 0.9), 12, 10, 8))
	theme.set_stylebox("panel", "TooltipPanel", _box(Color(0.02, 0.03, 0.05), 8, 6, 4))
	theme.set_stylebox("normal", "Button", _box(Color(1, 1, 1, 0.08), 7, 2, 4))
	for state in ["hover", "pressed"]:
		theme.set_stylebox(state, "Button", _box(Color(1, 1, 1, 0.2), 7, 2, 4))
	return theme


func _box(color: Color, across: int, down: int, radius: int) -> StyleBoxFlat:
	var box := StyleBoxFlat.new()
	box.bg_color = color
	box.set_content_margin_all(down)
	box.content_margin_left = across
	box.content_margin_right = across
	box.set_corner_radius_all(radius)
	return box
