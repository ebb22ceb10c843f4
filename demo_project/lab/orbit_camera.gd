extends SpringArm3D
## Follows a body. Drag or use the right stick to orbit, and scroll to zoom.

@export var target: Node3D
@export var height := 1.05

## Multiplies the distance, for a bigger character.
var framing := 1.0

@onready var _distance := spring_length


func _ready() -> void:
	global_position = target.global_position + Vector3.UP * height


func _process(delta: float) -> void:
	_orbit(Input.get_vector("orbit_left", "orbit_right", "orbit_up", "orbit_down") * 2.2 * delta)
	var focus := target.get_global_transform_interpolated().origin + Vector3.UP * height
	var catch_up := 1.0 - exp(-10.0 * delta)
	global_position = global_position.lerp(focus, catch_up)
	spring_length = lerpf(spring_length, _distance * framing, catch_up)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var drag := event as InputEventScreenDrag
	if motion and motion.button_mask and motion.device != InputEvent.DEVICE_ID_EMULATION:
		_orbit(motion.screen_relative * 0.006)
	elif drag:
		_orbit(drag.relative * 0.008)
	elif event.is_action_pressed("zoom_in", true):
		_distance = maxf(_distance / 1.15, 1.2)
	elif event.is_action_pressed("zoom_out", true):
		_distance = minf(_distance * 1.15, 14.0)


func _orbit(by: Vector2) -> void:
	rotation.y -= by.x
	rotation.x = clampf(rotation.x - by.y, -1.35, 0.3)
