@tool
extends RefCounted
## The nodes that a set-up adds. It is the one undo step, however much is added to it afterwards.

const Character := preload("character.gd")
const Paths := preload("paths.gd")

var matcher: Node
## What depends on the model's place in the tree in a way that cannot be mended, if anything does.
var pinned_by := ""
var _character: Character
var _root: Node
var _height: float
var _controller: Script
var _wants_stage := false
## Made once, so that later steps of the history find the same nodes after a redo.
var _made: Dictionary[String, Node] = {}
## What takes back each change, in the order that they were made.
var _undoing: Array[Callable] = []


func _init(character: Character, database: Resource, height: float) -> void:
	_character = character
	_root = EditorInterface.get_edited_scene_root()
	_height = height
	matcher = _node("MotionMatcherNode", "MotionMatcherNode")
	matcher.database = database
	if not character.body and gets_a_body():
		pinned_by = Paths.new(character.model, "Body").obstacle


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for name in _made:
			if is_instance_valid(_made[name]) and not _made[name].get_parent():
				_made[name].free()


func is_applied() -> bool:
	return is_instance_valid(_root) and not _undoing.is_empty()


## Whether a controller would drive a CharacterBody3D. The root of a scene cannot be put in one, nor
## a model that is pinned or that a player outside it animates.
func gets_a_body() -> bool:
	return _character.body or (_character.model != _root and _holds_the_player() and not pinned_by)


## Null if a new body will take the script.
func script_holder() -> Node:
	return _character.body if gets_a_body() else _character.model


func extend(controller: Script, with_stage: bool) -> void:
	revert()
	_controller = controller
	_wants_stage = with_stage
	apply()


func apply() -> void:
	var top := _character.top()
	if _controller and gets_a_body() and not _character.body:
		top = _wrap(_character.model)
	_attach(top, matcher)
	if not _holds_the_player():
		matcher.animation_player = _character.player
	if _controller:
		top.set_script(_controller)
		_undoing.append(top.set_script.bind(null))
		if top is CharacterBody3D and not top.get_shape_owners():
			_attach(top, _collider())
	if _wants_stage:
		_add_stage(top)
	_select(matcher)


func revert() -> void:
	EditorInterface.get_selection().clear()
	while _undoing:
		_undoing.pop_back().call()
	_select(_character.top())


func _holds_the_player() -> bool:
	return not _character.player or _character.top().is_ancestor_of(_character.player)


func _select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)


func _node(kind: String, name: String) -> Node:
	if not _made.has(name):
		_made[name] = ClassDB.instantiate(kind)
		_made[name].name = name
	return _made[name]


func _attach(parent: Node, node: Node) -> Node:
	parent.add_child(node, true)
	node.owner = _root
	_undoing.append(parent.remove_child.bind(node))
	return node


func _wrap(model: Node3D) -> Node3D:
	var body: Node3D = _node("CharacterBody3D", _character.title() + "Body")
	var parent := model.get_parent()
	var index := model.get_index()
	body.position = model.position
	_attach(parent, body)
	parent.move_child(body, index)
	var changes := Paths.new(model, body.name).changes
	for change in changes:
		_undoing.append(change[0].bind(change[1], change[2]))
	_undoing.append(_place.bind(model, parent, index, model.position))
	_place(model, body, 0, Vector3.ZERO)
	for change in changes:
		change[0].call(change[1], change[3])
	return body


func _place(model: Node3D, parent: Node, index: int, position: Vector3) -> void:
	model.reparent(parent, false)
	parent.move_child(model, index)
	model.position = position


func _collider() -> CollisionShape3D:
	var collider: CollisionShape3D = _node("CollisionShape3D", "CollisionShape3D")
	if not collider.shape:
		var capsule := CapsuleShape3D.new()
		capsule.radius = snappedf(_height * 0.2, 0.001)
		capsule.height = _height
		collider.shape = capsule
		collider.position.y = _height / 2
	return collider


## A floor, a light and a camera that follows. Under a plain Node they do not move with the root.
func _add_stage(followed: Node3D) -> void:
	var stage := _attach(_root, _node("Node", "Stage"))
	var size := Vector3(60, 0.5, 60) * _height
	var ground: StaticBody3D = _attach(stage, _node("StaticBody3D", "Floor"))
	ground.position = followed.global_position + Vector3.DOWN * size.y / 2
	var solid: CollisionShape3D = _attach(ground, _node("CollisionShape3D", "Shape"))
	solid.shape = BoxShape3D.new()
	solid.shape.set("size", size)
	var looks: MeshInstance3D = _attach(ground, _node("MeshInstance3D", "Mesh"))
	looks.mesh = BoxMesh.new()
	looks.mesh.set("size", size)
	looks.material_override = _checks()
	var sun: DirectionalLight3D = _attach(stage, _node("DirectionalLight3D", "Sun"))
	sun.rotation_degrees = Vector3(-55, 25, 0)
	sun.shadow_enabled = true
	var pivot: Node3D = _attach(stage, _node("Node3D", "CameraPivot"))
	pivot.position = followed.global_position
	var camera: Camera3D = _attach(pivot, _node("Camera3D", "Camera3D"))
	camera.position = Vector3(0, 1.3, 2.4) * _height
	camera.rotation_degrees.x = -18
	camera.fov = 55
	var fill: DirectionalLight3D = _attach(stage, _node("DirectionalLight3D", "Fill"))
	fill.rotation_degrees = Vector3(-10, -30, 0)
	fill.light_energy = 0.4
	var anchor: RemoteTransform3D = _attach(followed, _node("RemoteTransform3D", "CameraAnchor"))
	anchor.update_rotation = false
	anchor.update_scale = false
	anchor.remote_path = anchor.get_path_to(pivot)


func _checks() -> Material:
	var image := Image.create_empty(2, 2, false, Image.FORMAT_RGB8)
	image.fill(Color(0.26, 0.27, 0.29))
	image.set_pixel(0, 0, Color(0.31, 0.32, 0.34))
	image.set_pixel(1, 1, Color(0.31, 0.32, 0.34))
	var material := StandardMaterial3D.new()
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	material.uv1_triplanar = true
	material.uv1_scale = Vector3.ONE / _height
	return material
