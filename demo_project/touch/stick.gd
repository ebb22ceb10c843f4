extends Control
## Within the inner ring the character walks, and beyond it runs.

const WALK := 0.7

## Its length is 1 at the rim.
var _push := Vector2.ZERO


func _exit_tree() -> void:
	_tilt(Vector2.ZERO)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventScreenTouch and not event.is_pressed():
		_tilt(Vector2.ZERO)
	elif event is InputEventScreenTouch or event is InputEventScreenDrag:
		_tilt((event.position / size * 2 - Vector2.ONE).limit_length())
	accept_event()


func _draw() -> void:
	var middle := size / 2
	draw_circle(middle, middle.x, Color(0.08, 0.11, 0.15, 0.4), true, -1, true)
	draw_circle(middle, middle.x * WALK, Color(1, 1, 1, 0.5), false, 1.5, true)
	draw_circle(middle + middle * _push, middle.x * 0.3, Color(1, 1, 1, 0.75), true, -1, true)


func _tilt(push: Vector2) -> void:
	_push = push
	var way := (push / WALK).limit_length()
	var strengths := {
		&"move_left": -way.x,
		&"move_right": way.x,
		&"move_forward": -way.y,
		&"move_back": way.y,
		&"run": float(push.length() > WALK),
	}
	for action: StringName in strengths:
		if strengths[action] > 0:
			Input.action_press(action, strengths[action])
		else:
			Input.action_release(action)
	queue_redraw()
