extends CharacterBody3D
## A third-person controller. It says where it wants to go, and the matcher finds the animation.

## It has a new model and matcher.
signal became

const Cast := preload("res://lab/cast.gd")

@export var walk_speed := 1.4
@export var run_speed := 4.0
@export var crouch_speed := 0.9
@export var jump_speed := 4.2
@export var standing_height := 1.75
@export var crouching_height := 1.4

var model: Node3D
## A MotionMatcherNode. A game would give it that type; the demo has to open without the add-on.
var matcher: Node
var bulk := 1.0
var can_crouch := false
var crouching := false:
	set = _set_crouching
## While this is on, the character faces as it did when it was turned on, and strafes.
var keep_facing := false:
	set(value):
		keep_facing = value
		matcher.desired_facing = model.global_basis.z.normalized() if value else Vector3.ZERO

@onready var _collider: CollisionShape3D = $Collider


## Takes a character's model and database, in place of the last.
func become(character: String) -> void:
	var yaw := model.rotation.y if model else 0.0
	if model:
		matcher.free()
		model.free()
	model = Cast.model(character)
	model.rotation.y = yaw
	add_child(model)
	var traits := Cast.traits(character)
	walk_speed = traits.walk_speed
	run_speed = traits.run_speed
	bulk = traits.bulk
	(_collider.shape as CapsuleShape3D).radius = 0.3 * bulk

	matcher = ClassDB.instantiate("MotionMatcherNode")
	matcher.database = Cast.database(character)
	# The body glides up the stairs on a ramp, and the feet look for the steps.
	matcher.ground_mask = 0b101
	add_child(matcher)
	var footprints: Node = ClassDB.instantiate("Footprints")  # From res://python/footprints.py.
	model.add_child(footprints)
	matcher.event.connect(footprints.mark)
	can_crouch = "crouch" in matcher.database.get_tags()
	crouching = false
	keep_facing = false
	became.emit()


func teleport(to: Vector3) -> void:
	global_position = to
	velocity = Vector3.ZERO
	reset_physics_interpolation()
	matcher.reset()


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	var view := get_viewport().get_camera_3d().global_rotation.y
	matcher.desired_velocity = Vector3(stick.x, 0, stick.y).rotated(Vector3.UP, view) * _speed()

	var step: Vector3 = matcher.get_velocity()
	velocity = Vector3(step.x, velocity.y, step.z)
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed("jump"):
		crouching = false
		if not crouching:
			velocity.y = jump_speed
	move_and_slide()
	model.global_rotation.y = matcher.get_yaw()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("crouch"):
		crouching = not crouching
	elif event.is_action_pressed("keep_facing"):
		keep_facing = not keep_facing


func _speed() -> float:
	var speed := run_speed if Input.is_action_pressed("run") else walk_speed
	# People take shorter steps on a climb: on the stairs, about one tread each.
	var steepness := get_floor_angle() if is_on_floor() else 0.0
	return (crouch_speed if crouching else speed) / (1 + 6 * steepness ** 2)


func _set_crouching(value: bool) -> void:
	var headroom := Vector3.UP * (standing_height - crouching_height)
	var stuck := crouching and test_move(global_transform, headroom)
	crouching = can_crouch and (value or stuck)
	matcher.required_tags = PackedStringArray(["crouch"] if crouching else [])
	var capsule: CapsuleShape3D = _collider.shape
	capsule.height = crouching_height if crouching else standing_height
	_collider.position.y = capsule.height / 2
