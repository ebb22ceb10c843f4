extends CharacterBody3D
## The mannequin, with a controller that climbs and that stands on whatever `up_direction` says.

const Cast := preload("res://lab/cast.gd")

var stick := Vector3.ZERO
## Off while something else places it.
var walks := true
var model := Cast.model(Cast.FIRST)
var skeleton: Skeleton3D = model.find_child("Skeleton3D")
var player: AnimationPlayer = model.find_child("AnimationPlayer")
var matcher: Node = ClassDB.instantiate("MotionMatcherNode")
var ledges: Node = ClassDB.instantiate("LedgeFinder")


func _init() -> void:
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.set("radius", 0.25)
	collider.position.y = 1.0
	collision_layer = 0
	matcher.database = Cast.database(Cast.FIRST)
	for child: Node in [collider, model, matcher, ledges]:
		add_child(child)


func _physics_process(delta: float) -> void:
	if not walks:
		return
	matcher.desired_velocity = stick
	var step: Vector3 = matcher.get_velocity()
	if matcher.is_climbing():
		global_position += step * delta
	else:
		velocity = step.slide(up_direction) + up_direction * (velocity.dot(up_direction) - 9.8 * delta)
		move_and_slide()
	quaternion = matcher.get_orientation()
