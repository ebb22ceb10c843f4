extends Control
## A stick and buttons for a touch screen. They press the same input actions as the keys do.

const Pad := preload("res://touch/pad.gd")
const Stick := preload("res://touch/stick.gd")

## By scene: each button's action and text, from the corner outward. The others need none.
const BUTTONS: Dictionary[String, Dictionary] = {
	"versus": {},
	"lab": {"jump": "Jump", "crouch": "Crouch", "keep_facing": "Strafe", "wave": "Wave"},
	"combat": {"attack": "Attack", "dodge": "Dodge", "block": "Block", "jump": "Jump"},
	"platformer": {"jump": "Jump", "attack": "Attack", "dodge": "Weapon"},
}
## The window shows at least this much, so that text is legible on a phone.
const CLOSE_UP := Vector2i(600, 440)
const MARGIN := 20.0
const BUTTON := 84.0
const STICK := 170.0

@onready var _full_view := get_window().content_scale_size


static func is_wanted() -> bool:
	return OS.has_feature("web") and DisplayServer.is_touchscreen_available()


func _ready() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_and_offsets_preset(PRESET_FULL_RECT)


func show_for(scene: String) -> void:
	for child in get_children():
		child.queue_free()
	_make_room(false)
	if scene not in BUTTONS:
		return
	_place(Stick.new(), Vector2(0, 1), Vector2(MARGIN, -MARGIN - STICK), STICK)
	var actions := BUTTONS[scene].keys()
	for index in actions.size():
		var cell := Vector2(1 + index % 2, 1 + floori(index / 2.0))
		var pad := Pad.new(actions[index], BUTTONS[scene][actions[index]])
		_place(pad, Vector2.ONE, -cell * (BUTTON + 10) - Vector2.ONE * (MARGIN - 10), BUTTON)
	if scene != "platformer":
		var panels := Pad.new("hide_panels", "Panels")
		panels.pressed.connect(func() -> void: _make_room(get_window().content_scale_size == CLOSE_UP))
		_place(panels, Vector2(1, 0), Vector2(-MARGIN / 2 - 64, MARGIN / 2), 64)


## The panels need the whole view, and lie where the stick is.
func _make_room(for_panels: bool) -> void:
	get_window().content_scale_size = _full_view if for_panels else CLOSE_UP
	for child in get_children():
		if child is Stick:
			child.visible = not for_panels


func _place(control: Control, corner: Vector2, offset: Vector2, width: float) -> void:
	for side: Side in [SIDE_RIGHT, SIDE_BOTTOM, SIDE_LEFT, SIDE_TOP]:
		var far := width if side >= SIDE_RIGHT else 0.0
		control.set_anchor_and_offset(side, corner[side % 2], offset[side % 2] + far)
	add_child(control)
