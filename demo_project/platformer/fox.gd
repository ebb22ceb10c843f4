extends CharacterBody2D
## The player. This script moves a body and sets drivers; the graph decides all that is seen.

signal struck(power: float)

const SPEED := 330.0
const ACCELERATION := 2600.0
const JUMP_SPEED := 820.0
const GRAVITY := 2200.0
const REACH := Rect2(0, -90, 100, 100)
const SAFE_SECONDS := 1.2

var _facing := 1.0
var _safe_for := 0.0

@onready var cels: Node = $Sprite2D/CelGraphNode


func _ready() -> void:
	cels.driver_written.connect(_on_driver_written)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo() or cels.get_driver(&"hurt"):
		return
	match (event as InputEventKey).physical_keycode:
		KEY_SPACE, KEY_W, KEY_UP:
			if is_on_floor():
				velocity.y = -JUMP_SPEED
		KEY_J, KEY_X:
			cels.set_driver(&"attack", 1)
		KEY_K, KEY_C:
			cels.set_driver(&"weapon", 1 - cels.get_driver(&"weapon"))


func _physics_process(delta: float) -> void:
	var is_hurt: bool = cels.get_driver(&"hurt") != 0
	var is_swinging: bool = cels.get_driver(&"attack") != 0
	var stick := _held(KEY_D, KEY_RIGHT) - _held(KEY_A, KEY_LEFT)
	if is_hurt or (is_swinging and is_on_floor()):
		stick = 0.0
	if stick and not is_swinging:
		_facing = stick
	var grip := 0.3 if is_hurt else 1.0
	velocity.x = move_toward(velocity.x, stick * SPEED, grip * ACCELERATION * delta)
	velocity.y += GRAVITY * delta
	move_and_slide()
	_safe_for -= delta

	cels.set_driver(&"left", float(_facing < 0))
	cels.set_driver(&"running", absf(stick))
	cels.set_driver(&"airborne", float(not is_on_floor()))
	cels.set_driver(&"rising", float(velocity.y < 0))


func reaches(point: Vector2) -> bool:
	return REACH.has_point(to_local(point) * Vector2(_facing, 1))


func hurt(from: Vector2) -> void:
	if _safe_for > 0:
		return
	_safe_for = SAFE_SECONDS
	_facing = 1.0 if from.x > global_position.x else -1.0
	velocity = Vector2(-_facing * 340, -380)
	cels.set_driver(&"hurt", 1)


func _held(key: Key, other: Key) -> float:
	return float(Input.is_physical_key_pressed(key) or Input.is_physical_key_pressed(other))


func _on_driver_written(driver: StringName, value: float) -> void:
	if driver == &"hit":
		struck.emit(value)
