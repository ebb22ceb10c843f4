extends Node2D
## Fits the level to the window, and shows the path that the fox's graph is taking.

const TouchControls := preload("res://touch/controls.gd")
const SIZE := Vector2(1152, 648)

var _hits := 0

@onready var _cels: Node = $Fox/Sprite2D/CelGraphNode
@onready var _trace: RichTextLabel = %Trace
@onready var _camera: Camera2D = $Camera2D


func _ready() -> void:
	_cels.cel_changed.connect(_show_trace)
	_cels.driver_written.connect(_count_hits)
	($Overlay as CanvasLayer).visible = not TouchControls.is_wanted()
	get_viewport().size_changed.connect(_fit)
	_fit()


func _fit() -> void:
	var room := get_viewport_rect().size / SIZE
	_camera.zoom = Vector2.ONE * maxf(minf(room.x, room.y), 0.01)


func _count_hits(driver: StringName, _value: float) -> void:
	if driver == &"hit":
		_hits += 1
		_show_trace(_cels.get_cel())


func _show_trace(cel: String) -> void:
	var lines := PackedStringArray()
	for step: Dictionary in _cels.get_trace():
		if step.type != "ref":
			lines.append("  ".repeat(lines.size()) + step.text)
	var flipped := ", flipped" if _cels.is_flipped() else ""
	lines.append("[color=#ffd257]%s%s[/color]" % [cel, flipped])
	lines.append("[color=#9fb4cc]hit events: %d[/color]" % _hits)
	_trace.text = "\n".join(lines)
