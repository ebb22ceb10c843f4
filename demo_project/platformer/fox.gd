extends CharacterBody2D
## The player. This script moves a body and sets drivers; the graph decides all that is seen.

const SPEED := 330.0
const ACCELERATION := 2600.0
const JUMP_SPEED := 820.0
const GRAVITY := 2200.0
const SAFE_SECONDS := 1.2

## Of the last blow, as the art's event gave it.
var power := 1.0
var _safe_for := 0.0

@onready var cels: Node = $Sprite2D/CelGraphNode


func _ready() -> void:
	cels.driver_written.connect(_on_driver_written)


func _unhandled_input(event: InputEvent) -> void:
	if cels.get_branch(&"state") == "hurt":
		return
	if event.is_action_pressed("jump") or _is_press_of(event, [KEY_W, KEY_UP]):
		if is_on_floor():
			velocity.y = -JUMP_SPEED
	elif event.is_action_pressed("attack") or _is_press_of(event, [KEY_X]):
		cels.set_driver(&"state", &"attack")
	elif event.is_action_pressed("dodge") or _is_press_of(event, [KEY_C]):
		var has_sword: bool = cels.get_branch(&"weapon") == "sword"
		cels.set_driver(&"weapon", &"hammer" if has_sword else &"sword")


func _physics_process(delta: float) -> void:
	var state: String = cels.get_branch(&"state")
	var arrows := Input.get_axis("orbit_left", "orbit_right")
	var stick := signf(snappedf(Input.get_axis("move_left", "move_right") + arrows, 0.6))
	if state == "hurt" or (state == "attack" and is_on_floor()):
		stick = 0.0
	var grip := 0.3 if state == "hurt" else 1.0
	velocity.x = move_toward(velocity.x, stick * SPEED, grip * ACCELERATION * delta)
	velocity.y += GRAVITY * delta
	move_and_slide()
	_safe_for -= delta

	if state != "attack":
		cels.set_driver(&"facing", Vector2(stick, 0))
	cels.set_driver(&"running", stick != 0)
	# These loop, so they wait for an attack or a flinch to end.
	if is_on_floor():
		cels.set_driver(&"state", &"ground")
	else:
		cels.set_driver(&"state", &"jump" if velocity.y < 0 else &"fall")


func hurt(from: Vector2) -> void:
	if _safe_for > 0:
		return
	_safe_for = SAFE_SECONDS
	var towards := 1.0 if from.x > global_position.x else -1.0
	velocity = Vector2(-towards * 340, -380)
	cels.set_driver(&"facing", Vector2(towards, 0))
	cels.set_driver(&"state", &"hurt")


func _is_press_of(event: InputEvent, keys: Array[Key]) -> bool:
	var key := event as InputEventKey
	return key and key.pressed and not key.echo and key.physical_keycode in keys


func _on_driver_written(driver: StringName, value: float) -> void:
	if driver == &"hit":
		power = value
