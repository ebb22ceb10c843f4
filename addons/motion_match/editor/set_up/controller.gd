@tool
## Writes the controller script that a set-up offers.

const HEAD := """extends {base}
## Says where the character wants to go; the matcher finds the animation.
## The arrow keys move it, and Shift runs. Replace the ui_ actions with your own.

@export var walk_speed := {walk}
@export var run_speed := {run}
{fields}
@onready var model: Node3D = {model}
@onready var matcher: MotionMatcherNode = $MotionMatcherNode


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	var camera := get_viewport().get_camera_3d()
	var view := camera.global_rotation.y if camera else 0.0
	var speed := run_speed if Input.is_key_pressed(KEY_SHIFT) else walk_speed
	matcher.desired_velocity = Vector3(stick.x, 0, stick.y).rotated(Vector3.UP, view) * speed

{moving}
	model.global_rotation.y = matcher.get_yaw()
"""
const SLIDING := """	var step := matcher.get_velocity()
	velocity = Vector3(step.x, velocity.y, step.z)
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed("ui_accept"):
		velocity.y = jump_speed
	move_and_slide()"""
const GLIDING := "	global_position += matcher.get_velocity() * delta"


## With no `model_name`, the script is for the model itself, which has no body.
static func source(model_name: String, walk: float, run: float) -> String:
	var text := (
		HEAD
		. format(
			{
				"base": "CharacterBody3D" if model_name else "Node3D",
				"walk": walk,
				"run": run,
				"fields": "@export var jump_speed := 4.5\n" if model_name else "",
				"moving": SLIDING if model_name else GLIDING,
			}
		)
	)
	return text.replace("{model}", '$"%s"' % model_name.c_escape() if model_name else "self")


## Uses a file that holds the same text already, and never replaces another. Null if it cannot.
static func save(stem: String, text: String) -> Script:
	var path := stem + ".gd"
	var number := 1
	while FileAccess.file_exists(path) and FileAccess.get_file_as_string(path) != text:
		number += 1
		path = "%s_%d.gd" % [stem, number]
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return null
	file.store_string(text)
	file.close()
	EditorInterface.get_resource_filesystem().update_file(path)
	return load(path)
